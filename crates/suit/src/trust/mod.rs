//! Who may sign, and the authentication of an envelope (section 8.3).

mod key;
mod policy;
mod scheme;

use core::{fmt, ptr};

use pqmote_core::hash::Hash;

pub use self::{key::TrustedKey, key::VerifyParts, policy::Policy, scheme::Scheme};
use crate::cbor::{BYTES, Item, TAG};
use crate::digest::Hashes;
use crate::envelope::Envelope;
use crate::{Error, Malformed, Manifest, Sign1, limits};

/// The keys that may sign an update, and how many of them must.
///
/// It may borrow a hash unit, so it is not `Sync`: declare it `const`, not `static`.
#[derive(Clone, Copy)]
pub struct TrustStore<'a> {
    keys: &'a [TrustedKey<'a>],
    policy: Policy,
    pub(crate) hashes: Hashes<'a>,
}

impl<'a> TrustStore<'a> {
    /// A store that takes SHA-256 digests. With no key, or an empty policy, it accepts nothing.
    pub const fn new(keys: &'a [TrustedKey<'a>], policy: Policy) -> Self {
        Self { keys, policy, hashes: Hashes::DEFAULT }
    }

    /// Adds SHA3-256 digests, or replaces the code for SHA-256, as by a hardware unit. Any other
    /// function does not compile.
    #[must_use]
    pub const fn with_hash<H: Hash>(self, hash: &'a H) -> Self {
        Self { hashes: self.hashes.with(hash), ..self }
    }

    /// Verifies the signatures of `envelope`, and only then reads and checks its manifest.
    ///
    /// A signature that no trusted key verifies counts for nothing, and does no harm if it is
    /// strict CBOR. The bytes must not change while the manifest is in use.
    #[inline(always)]
    pub fn authenticate<'e>(&self, envelope: &'e [u8]) -> Result<Manifest<'e>, Error>
    where
        'a: 'e,
    {
        let envelope = Envelope(envelope);
        let generation = self.verify(envelope)?;
        Manifest::unchecked(envelope, self.hashes, generation).check()?;
        // Built again in place, since moving it into the `Result` would link `memcpy`.
        Ok(Manifest::unchecked(envelope, self.hashes, generation))
    }

    #[inline(always)]
    pub(crate) fn check_not_empty(&self) -> Result<(), Error> {
        if self.keys.is_empty() || self.policy.is_empty() {
            Err(Error::NothingTrusted)
        } else {
            Ok(())
        }
    }

    #[inline(never)]
    fn verify(&self, envelope: Envelope<'_>) -> Result<u8, Error> {
        self.check_not_empty()?;
        envelope.check()?;
        let list = envelope.authentication().inner();
        if list.count() > 1 + limits::SIGNATURES {
            return Err(Malformed::TooManySignatures.into());
        }
        let mut blocks = list.items();
        let signed = blocks.pop();
        signed.expect(BYTES)?;
        self.hashes.check(signed.inner())?;
        // Only a signature that names a trusted key is held to more than strict CBOR.
        blocks.try_for_each(|block| block.check_inner(TAG))?;
        if list.count() == 1 {
            return Err(Error::Unsigned);
        }
        let generation = self.latest_generation(|key| self.has_signed(key, list))?;
        let manifest = envelope.manifest().0;
        self.hashes.compare_bytes(signed.inner(), manifest, Error::ManifestMismatch)?;
        Ok(generation)
    }

    /// The latest generation whose keys meet the policy.
    #[inline(always)]
    pub(crate) fn latest_generation(
        &self,
        has_signed: impl Fn(&TrustedKey<'_>) -> Result<(), Error>,
    ) -> Result<u8, Error> {
        let mut refusal = Error::UnknownSigner;
        for generation in (0..limits::GENERATION + 1).rev() {
            let mut owed = self.policy;
            for (index, key) in self.keys.iter().enumerate() {
                let is_it = |it: &&TrustedKey<'_>| {
                    it.generation == generation && (ptr::eq(*it, key) || it.is_same_key(key))
                };
                // A key that is listed twice counts once: its first entry speaks for all of them.
                if key.generation != generation || self.keys.iter().take(index).any(|it| is_it(&it))
                {
                    continue;
                }
                for entry in self.keys.iter().filter(is_it) {
                    match has_signed(entry) {
                        Ok(()) => {
                            owed = owed.less_one(key.algorithm());
                            if owed.is_empty() {
                                return Ok(generation);
                            }
                            if matches!(refusal, Error::UnknownSigner) {
                                refusal = Error::PolicyNotMet;
                            }
                            break;
                        }
                        Err(Error::UnknownSigner) => {}
                        // A fault says nothing about the envelope, so no later refusal may hide it.
                        Err(_) if refusal.is_fault() => {}
                        Err(cause) => refusal = cause,
                    }
                }
            }
            // Nor may an earlier generation stand in for one that could not be checked.
            if refusal.is_fault() {
                break;
            }
        }
        Err(refusal)
    }

    /// `list` is the signed digest, and then the blocks.
    #[inline(never)]
    fn has_signed(&self, key: &TrustedKey<'_>, list: Item<'_>) -> Result<(), Error> {
        let (mut blocks, mut verdict) = (list.items(), Err(Error::UnknownSigner));
        let signed = blocks.pop();
        for signature in blocks.filter_map(|block| Sign1::within(block.inner())) {
            if verdict.is_err_and(|cause| !cause.is_fault())
                && key.is_named_by(signature.algorithm(), signature.key_id(), &self.hashes)?
            {
                verdict = match signature.check_detached() {
                    Ok(()) => signature.verify_detached(key, signed),
                    Err(cause) => Err(cause.into()),
                };
            }
        }
        verdict
    }
}

impl fmt::Debug for TrustStore<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TrustStore")
            .field("keys", &self.keys)
            .field("policy", &self.policy)
            .finish_non_exhaustive()
    }
}
