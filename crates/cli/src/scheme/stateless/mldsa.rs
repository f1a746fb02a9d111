//! ML-DSA, with the private keys of RFC 9881, section 6.

use std::marker::PhantomData;

use anyhow::{Context as _, Result};
use getrandom::SysRng;
use pkcs8::der::Decode;
use pkcs8::der::asn1::OctetStringRef;
use pqmote::mldsa::{ExpandedKey, ParameterSet, PreparedKey, SEED_LEN, SeedKey, VerifyingKey};
use pqmote::sig::{Context, FormatError};

use super::{Operations, Secret, sign_streaming};
use crate::message::{Message, Verdict};

/// `[0] IMPLICIT OCTET STRING (SIZE (32))`.
const SEED_HEADER: [u8; 2] = [0x80, SEED_LEN as u8];

pub struct MlDsa<P>(pub PhantomData<fn(P)>);

/// The expanded key, from a seed, an expanded key, or both.
fn expand<P: ParameterSet>(secret: &[u8]) -> Result<Secret> {
    let seed = |bytes: &[u8]| {
        <[u8; SEED_LEN]>::try_from(bytes)
            .map(zeroize::Zeroizing::new)
            .context("its seed is not 32 bytes")
    };
    if let Some(bytes) = secret.strip_prefix(&SEED_HEADER) {
        let key = SeedKey::<P>::from_seed(&*seed(bytes)?);
        return Ok(Secret::new(key.expanded_key().expose().into()));
    }
    let expanded = match Vec::<&OctetStringRef>::from_der(secret).as_deref() {
        Ok(&[bytes, expanded]) => {
            ExpandedKey::<P>::new(expanded.as_bytes())?.check_seed(&*seed(bytes.as_bytes())?)?;
            expanded
        }
        _ => Decode::from_der(secret).ok().context("it has none of the forms of RFC 9881")?,
    };
    Ok(Secret::new(expanded.as_bytes().into()))
}

impl<P: ParameterSet> Operations for MlDsa<P> {
    fn signature_len(&self) -> usize {
        P::SIGNATURE_LEN
    }

    fn fits_signature(&self, raw: &[u8]) -> bool {
        raw.len() == P::SIGNATURE_LEN
    }

    fn public_key_lens(&self) -> &[usize] {
        &[P::PUBLIC_KEY_LEN]
    }

    fn check_public_key(&self, raw: &[u8]) -> Result<(), FormatError> {
        VerifyingKey::<P>::new(raw).map(drop)
    }

    fn generate(&self) -> Result<Secret> {
        let key = SeedKey::<P>::generate(&mut SysRng)?;
        Ok(Secret::new([&SEED_HEADER[..], key.expose_seed()].concat()))
    }

    fn public_key(&self, secret: &[u8]) -> Result<Vec<u8>> {
        let mut public = vec![0; P::PUBLIC_KEY_LEN];
        ExpandedKey::<P>::new(&expand::<P>(secret)?)?.public_key(&mut public)?;
        Ok(public)
    }

    fn sign(&self, secret: &[u8], message: &mut Message, context: Context<'_>) -> Result<Vec<u8>> {
        sign_streaming(ExpandedKey::<P>::new(&expand::<P>(secret)?)?, message, context)
    }

    fn verify(
        &self,
        key: &[u8],
        message: &mut Message,
        signature: &[u8],
        context: Context<'_>,
    ) -> Result<Verdict> {
        message.verify(&VerifyingKey::<P>::new(key)?, signature, context)
    }

    fn has_context(&self) -> bool {
        true
    }

    fn prepare(&self, key: &[u8]) -> Result<Vec<u8>> {
        let mut prepared = vec![0; P::PREPARED_KEY_LEN];
        PreparedKey::prepare(VerifyingKey::<P>::new(key)?, &mut prepared)?;
        Ok(prepared)
    }
}
