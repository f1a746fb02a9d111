//! Verdicts on an envelope, from the code that runs on the chip.

use std::cell::RefCell;
use std::path::Path;

use anyhow::{Context as _, Result, bail, ensure};
use pqmote::hash::Sha3_256;
use pqmote::sig::{Context, StreamingVerifier, Verification, Verifier, VerifyError};
use pqmote::suit::{
    Algorithm, Component, ComponentId, Error, Identifier, Identify, Malformed, Manifest,
    MappedSlot, Policy, Slot, Storage, TrustStore, TrustedKey, limits,
};
use uuid::Uuid;

use super::cose::{Claim, Header};
use super::{Envelope, EnvelopeFile};
use crate::message::{Message, Verdict};
use crate::scheme::PublicKey;

/// Checks that `key` has signed the envelope, and returns the key id under which it did: the
/// default one if that will do.
pub fn authenticate(
    file: &EnvelopeFile<'_>,
    key: &PublicKey,
    name: &Path,
) -> Result<Option<Vec<u8>>> {
    let (header, envelope) = (Header::of(key, None)?, file.parse()?);
    let blocks = envelope.blocks.iter().take(limits::SIGNATURES);
    let claims: Vec<_> = blocks.filter_map(|block| Claim::decode(block).ok()?).collect();

    let outcome = RefCell::new(Ok(Vec::new()));
    let judge = Judge(&|message, signature| {
        let verdict =
            key.verify(&mut Message::in_memory(message.into()), signature, Context::EMPTY);
        let passed = verdict.as_ref().map_or(Err(VerifyError::Mismatch), |verdict| *verdict);
        *outcome.borrow_mut() = verdict.map(|_| signature.into());
        passed
    });
    let bytes = key.canonical();
    let trusted = TrustedKey::from_verifier(algorithm(&header)?, &bytes, &judge);
    let aliases = claims.iter().filter_map(|claim| Some(trusted.with_id(claim.key_id?)));
    let keys: Vec<_> = [trusted].into_iter().chain(aliases).collect();
    let verdict = accepts(&keys, &file.bytes, &Ids::ANY);

    let last_judged = outcome.into_inner()?;
    verdict.map_err(|cause| match cause {
        Error::UnknownSigner | Error::Signature(_) => {
            file.invalid(format!("it has no valid signature by {}", name.display()))
        }
        other => explain(file, other),
    })?;
    let claim = claims.iter().find(|claim| claim.signature == last_judged);
    Ok(claim.and_then(|claim| claim.key_id).map(Vec::from))
}

/// Fails if `key` has signed the envelope: a device counts each key once.
pub fn check_not_signed(file: &EnvelopeFile<'_>, key: &PublicKey, name: &Path) -> Result<()> {
    ensure!(
        authenticate(file, key, name).is_err(),
        "{} is already signed by {}",
        file.path.display(),
        name.display()
    );
    Ok(())
}

/// Fails unless a device would take the envelope with `count` more signatures, if they were valid.
pub fn check_signable(file: &EnvelopeFile<'_>, count: usize) -> Result<()> {
    match accepts_if_signed(&file.parse()?, count, &Ids::ANY)? {
        Err(Error::Malformed(Malformed::TooManySignatures)) => bail!(
            "{} would have more than {} signatures, which no device would take",
            file.path.display(),
            limits::SIGNATURES
        ),
        verdict => verdict.map_err(|cause| explain(file, cause))?,
    }
    file.check_payloads().map(drop)
}

/// Whether the manifest's conditions let a device with these ids go on. It may set others too.
pub fn is_for(file: &EnvelopeFile<'_>, ids: &Ids) -> Result<bool> {
    let mut unsigned = file.parse()?;
    unsigned.blocks.clear();
    Ok(accepts_if_signed(&unsigned, 1, ids)?.is_ok())
}

/// Shows `act` the manifest of a signed envelope, as a device would read it if a signature is valid.
pub fn with_manifest<T>(
    file: &EnvelopeFile<'_>,
    act: impl FnOnce(&Manifest<'_>) -> Result<T>,
) -> Result<T> {
    let envelope = file.parse()?;
    let claims = envelope.blocks.iter().filter_map(|block| Claim::decode(block).ok()?);
    let judge = Judge(&|_, _| Ok(()));
    let signer = |claim: Claim<'_>| {
        let algorithm = Algorithm::from_cose(claim.algorithm.try_into().ok()?)?;
        Some((algorithm, claim.key_id.unwrap_or_default().to_vec()))
    };
    let signers: Vec<_> = claims.filter_map(signer).collect();
    let trusted = |algorithm, id| TrustedKey::from_verifier(algorithm, &[], &judge).with_id(id);
    let keys: Vec<_> = signers.iter().map(|(algorithm, id)| trusted(*algorithm, id)).collect();
    if keys.is_empty() {
        return Err(explain(file, Error::Unsigned));
    }
    let trust = TrustStore::new(&keys, Policy::ANY).with_hash(&Sha3_256);
    act(&trust.authenticate(&file.bytes).map_err(|cause| explain(file, cause))?)
}

/// Whether a boot loader would start `image` from the first bank, and how many bytes of it.
pub fn boot(manifest: &Manifest<'_>, image: &[u8]) -> Result<u32, Error> {
    Ok(manifest.boot(&Ids::ANY, &mut Component::main(MappedSlot(image)))?.len)
}

fn accepts_if_signed(
    envelope: &Envelope<'_>,
    count: usize,
    ids: &Ids,
) -> Result<Result<(), Error>> {
    let header = Header::stand_in();
    let bytes = envelope.with_added(&vec![header.block(&[]); count]);
    let key = TrustedKey::from_verifier(algorithm(&header)?, &[], &Judge(&|_, _| Ok(())));
    Ok(accepts(&[key.with_id(&header.key_id)], &bytes, ids))
}

fn algorithm(header: &Header) -> Result<Algorithm> {
    Algorithm::from_cose(header.algorithm).context("no device has this algorithm")
}

/// All that does not depend on which bank the device uses, or on what its slots hold.
fn accepts(keys: &[TrustedKey<'_>], envelope: &[u8], ids: &Ids) -> Result<(), Error> {
    let manifest =
        TrustStore::new(keys, Policy::ANY).with_hash(&Sha3_256).authenticate(envelope)?;
    match manifest.applies_to(ids, &mut EmptySlots(MappedSlot(&[]))) {
        Err(
            Error::WrongSlot | Error::ImageMismatch | Error::ContentMismatch | Error::Storage(_),
        ) => Ok(()),
        verdict => verdict,
    }
}

fn explain(file: &EnvelopeFile<'_>, cause: Error) -> anyhow::Error {
    match cause {
        Error::Malformed(cause) => file.invalid(cause),
        Error::Unsigned => file.invalid("it has no signature"),
        other => file.invalid(other),
    }
}

/// A device, which has every id of a kind that is not given.
pub struct Ids {
    pub vendor: Option<Uuid>,
    pub class: Option<Uuid>,
}

impl Ids {
    const ANY: Self = Self { vendor: None, class: None };
}

impl Identify for Ids {
    fn has(&self, _: ComponentId<'_>, id: Identifier<'_>) -> bool {
        match id {
            Identifier::Vendor(id) => self.vendor.is_none_or(|own| own.as_bytes() == id),
            Identifier::Class(id) => self.class.is_none_or(|own| own.as_bytes() == id),
            Identifier::EnterpriseNumber(_) => self.vendor.is_none(),
            _ => true,
        }
    }
}

/// It has every component.
struct EmptySlots(MappedSlot<'static>);

impl Storage for EmptySlots {
    fn slot(&mut self, _: ComponentId<'_>) -> Option<&mut dyn Slot> {
        Some(&mut self.0)
    }
}

/// A verifier whose scheme is known only at run time. It takes a message and a signature.
struct Judge<'f>(&'f dyn Fn(&[u8], &[u8]) -> Verdict);

struct Hearing<'a> {
    judge: &'a Judge<'a>,
    signature: &'a [u8],
    message: Option<Vec<u8>>,
}

impl Verifier for Judge<'_> {
    fn verify_with_context(
        &self,
        message: &[u8],
        signature: &[u8],
        context: Context<'_>,
    ) -> Verdict {
        context.require_empty(VerifyError::ContextUnsupported)?;
        self.0(message, signature)
    }
}

impl StreamingVerifier for Judge<'_> {
    type Verification<'a>
        = Hearing<'a>
    where
        Self: 'a;

    fn begin_with_context<'a>(
        &'a self,
        signature: &'a [u8],
        context: Context<'_>,
    ) -> Result<Hearing<'a>, VerifyError> {
        context.require_empty(VerifyError::ContextUnsupported)?;
        Ok(Hearing { judge: self, signature, message: Some(Vec::new()) })
    }
}

impl Verification for Hearing<'_> {
    type Error = VerifyError;

    fn update(&mut self, chunk: &[u8]) {
        self.message.iter_mut().for_each(|message| message.extend(chunk));
    }

    fn finish(&mut self) -> Verdict {
        self.judge.verify(&self.message.take().ok_or(VerifyError::AlreadyFinished)?, self.signature)
    }
}
