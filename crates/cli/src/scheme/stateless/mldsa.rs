//! ML-DSA, with the private keys of RFC 9881, section 6.

use std::marker::PhantomData;

use anyhow::{Context as _, Result, ensure};
use pkcs8::der::asn1::OctetStringRef;
use pkcs8::der::{Decode, Encode};
use pqmote::mldsa::{ExpandedKey, ParameterSet, PreparedKey, SEED_LEN, SeedKey, VerifyingKey};
use pqmote::sig::Context;

use super::{Particulars, Secret, Stored, sign_streaming};
use crate::message::Message;

/// `[0] IMPLICIT OCTET STRING (SIZE (32))`.
const SEED_HEADER: [u8; 2] = [0x80, SEED_LEN as u8];

pub struct MlDsa<P>(pub PhantomData<fn(P)>);

fn seed(bytes: &[u8]) -> Result<&[u8; SEED_LEN]> {
    bytes.try_into().context("its seed is not 32 bytes")
}

/// The expanded key, from a seed, an expanded key, or both.
pub fn expand<P: ParameterSet>(secret: &[u8]) -> Result<Secret> {
    if secret.starts_with(&SEED_HEADER) {
        return Ok(Secret::new(MlDsa::<P>::decode(secret)?.expanded_key().expose().into()));
    }
    let expanded = match Vec::<&OctetStringRef>::from_der(secret).as_deref() {
        Ok(&[bytes, expanded]) => {
            ExpandedKey::<P>::new(expanded.as_bytes())?.check_seed(seed(bytes.as_bytes())?)?;
            expanded
        }
        _ => Decode::from_der(secret).ok().context("it has none of the forms of RFC 9881")?,
    };
    Ok(Secret::new(expanded.as_bytes().into()))
}

/// The command writes the seed alone. A file from elsewhere may lack it, so keys are used expanded.
impl<P: ParameterSet> Stored for MlDsa<P> {
    type Key = SeedKey<P>;

    fn encode(key: &SeedKey<P>) -> Result<Secret> {
        Ok(Secret::new([&SEED_HEADER[..], key.expose()].concat()))
    }

    fn decode(secret: &[u8]) -> Result<SeedKey<P>> {
        Ok(SeedKey::from_seed(seed(secret.strip_prefix(&SEED_HEADER).unwrap_or_default())?))
    }

    fn public_key_of(secret: &[u8]) -> Result<Vec<u8>> {
        let mut public = vec![0; P::PUBLIC_KEY_LEN];
        ExpandedKey::<P>::new(&expand::<P>(secret)?)?.public_key(&mut public)?;
        Ok(public)
    }
}

impl<P: ParameterSet> Particulars for MlDsa<P> {
    fn signature_len(&self) -> usize {
        P::SIGNATURE_LEN
    }

    fn sign(&self, secret: &[u8], message: &mut Message, context: Context<'_>) -> Result<Vec<u8>> {
        let (expanded, mut workspace) = (expand::<P>(secret)?, vec![0; P::WORKSPACE_LEN]);
        let key = ExpandedKey::<P>::new(&expanded)?.with_workspace(&mut workspace)?;
        sign_streaming(key, message, context)
    }

    /// Before RFC 9881, tools stored a bare seed, or a bare expanded key. liboqs put the public key
    /// after the latter.
    fn standard_secret(&self, secret: Secret) -> Result<Secret> {
        let is_bare = |len| {
            [SEED_LEN, P::EXPANDED_KEY_LEN, P::EXPANDED_KEY_LEN + P::PUBLIC_KEY_LEN].contains(&len)
        };
        let wrapped = <&OctetStringRef>::from_der(&secret).ok().filter(|_| !is_bare(secret.len()));
        let bare = wrapped.map_or(&secret[..], OctetStringRef::as_bytes);
        match bare.split_at_checked(P::EXPANDED_KEY_LEN) {
            _ if !is_bare(bare.len()) => Ok(secret),
            None => Ok([&SEED_HEADER, bare].concat().into()),
            Some((expanded, public)) => {
                let standard = Secret::new(OctetStringRef::new(expanded)?.to_der()?);
                ensure!(
                    public.is_empty() || Self::public_key_of(&standard)? == public,
                    "its two halves do not belong together"
                );
                Ok(standard)
            }
        }
    }

    fn mu(&self, key: &[u8], message: &mut Message, context: Context<'_>) -> Result<Vec<u8>> {
        let mut hasher = VerifyingKey::<P>::new(key)?.key_hash().mu_hasher(context);
        message.stream(|chunk| hasher.update(chunk))?;
        Ok(hasher.finish().as_bytes().into())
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
