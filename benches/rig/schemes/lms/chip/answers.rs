//! Verifies the host's LMS cases with every hash, and signs again those with a seed.

use pqmote::hash::{Bits192, Hash, HashFunction, Sha256, Sha256Small, Shake256};
use pqmote::lms::{Form, KeyInfo, PrivateKey, SignatureInfo, SigningKey, VerifyingKey};
use pqmote::prelude::*;
use pqmote::sig::{FormatError, NoRng, VerifyError};
use pqmote_runtime::inputs::Verification;

use super::inputs::KnownAnswer;
use super::ram_index::RamIndex;

#[derive(defmt::Format, PartialEq)]
pub enum Refusal {
    Verify(VerifyError),
    ProfilesDisagree,
    OtherPublicKey,
    OtherSignature,
}

impl<E: Into<VerifyError>> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self::Verify(error.into())
    }
}

#[inline(never)]
fn check_with<H: Hash + Copy>(hash: H, form: Form, case: &KnownAnswer<'_>) -> Result<(), Refusal> {
    let KnownAnswer { signed: Verification { key, message, signature }, seed } = *case;
    VerifyingKey::new(hash, key, form)?.verify(message, signature)?;
    if seed.is_empty() {
        return Ok(());
    }

    let (info, identifier) =
        (SignatureInfo::parse(signature, form)?, KeyInfo::parse(key, form)?.identifier);
    let (mut cache, mut out) = ([0; 1200], [0; 5000]);
    let mut private = PrivateKey::from_seed(hash, info.params(), &identifier, seed)?;
    private.attach_cache(&mut cache)?;
    if private.public_key()?.as_bytes() != key {
        return Err(Refusal::OtherPublicKey);
    }
    let store = RamIndex(info.index().ok_or(FormatError::LeafOutOfRange)?);
    match SigningKey::new(private, store).sign(message, &mut NoRng, &mut out) {
        Ok(ours) if ours == signature => Ok(()),
        _ => Err(Refusal::OtherSignature),
    }
}

fn check_both_profiles(
    fast: impl Hash + Copy,
    small: impl Hash + Copy,
    form: Form,
    case: &KnownAnswer<'_>,
) -> Result<(), Refusal> {
    let verdict = check_with(fast, form, case);
    if verdict == check_with(small, form, case) { verdict } else { Err(Refusal::ProfilesDisagree) }
}

pub fn check(case: &KnownAnswer<'_>) -> Result<(), Refusal> {
    let form =
        if KeyInfo::parse(case.signed.key, Form::Bare).is_ok() { Form::Bare } else { Form::Hss };
    match KeyInfo::parse(case.signed.key, form)?.hash {
        HashFunction::Sha256 => check_both_profiles(Sha256, Sha256Small, form, case),
        HashFunction::Sha256_192 => {
            check_both_profiles(Bits192(Sha256), Bits192(Sha256Small), form, case)
        }
        HashFunction::Shake256 => check_with(Shake256, form, case),
        HashFunction::Shake256_192 => check_with(Bits192(Shake256), form, case),
        _ => Err(FormatError::OtherHash.into()),
    }
}
