//! The schemes whose private key never changes, behind one interface for the commands.

pub mod classical;
pub mod ecdsa;
pub mod falcon;
pub mod mldsa;
pub mod slhdsa;
#[cfg(feature = "research")]
pub mod walnut;

use anyhow::{Result, bail};
use getrandom::SysRng;
use pqmote::prelude::*;
use pqmote::sig::{Context, FormatError, KeyPair, Signer, StreamingSigner};
use zeroize::Zeroizing;

use crate::message::{Message, Verdict};
use crate::report;

pub const NOT_PREPARABLE: &str = "only an ML-DSA key has a prepared form";

pub const NO_MU: &str = "only an ML-DSA key has a μ";

/// A private key as its file holds it.
pub type Secret = Zeroizing<Vec<u8>>;

/// What the commands do with a scheme. It follows from [`Stored`] and [`Particulars`].
pub trait Operations: Particulars {
    /// The sizes that a raw public key can have.
    fn public_key_lens(&self) -> &[usize];

    /// Whether those are enough to tell its scheme.
    fn is_known_by_length(&self) -> bool;

    fn check_public_key(&self, raw: &[u8]) -> Result<(), FormatError>;

    fn generate(&self) -> Result<Secret>;

    /// Checks `secret`, and computes its public key.
    fn public_key(&self, secret: &[u8]) -> Result<Vec<u8>>;

    /// The verdict, unless the message cannot be read.
    fn verify(
        &self,
        key: &[u8],
        message: &mut Message,
        signature: &[u8],
        context: Context<'_>,
    ) -> Result<Verdict>;
}

impl<S: Stored + Particulars> Operations for S {
    fn public_key_lens(&self) -> &[usize] {
        S::PUBLIC_KEY_LENS
    }

    fn is_known_by_length(&self) -> bool {
        S::IS_KNOWN_BY_LENGTH
    }

    fn check_public_key(&self, raw: &[u8]) -> Result<(), FormatError> {
        S::Key::verifying_key(raw).map(drop)
    }

    fn generate(&self) -> Result<Secret> {
        S::encode(&S::Key::generate(&mut SysRng)?)
    }

    fn public_key(&self, secret: &[u8]) -> Result<Vec<u8>> {
        S::public_key_of(secret)
    }

    fn verify(
        &self,
        key: &[u8],
        message: &mut Message,
        signature: &[u8],
        context: Context<'_>,
    ) -> Result<Verdict> {
        message.verify(&S::verifier_of(signature, key)?, signature, context)
    }
}

/// A scheme's keys as files hold them: by default, in the library's own encoding.
pub trait Stored {
    type Key: KeyPair;

    const PUBLIC_KEY_LENS: &[usize] = &[Self::Key::PUBLIC_KEY_LEN];
    const IS_KNOWN_BY_LENGTH: bool = true;

    fn encode(key: &Self::Key) -> Result<Secret> {
        Ok(Secret::new(key.expose().as_ref().into()))
    }

    fn decode(secret: &[u8]) -> Result<Self::Key> {
        Ok(Self::Key::from_bytes(secret)?)
    }

    fn public_key_of(secret: &[u8]) -> Result<Vec<u8>> {
        Ok(Self::decode(secret)?.public_key().as_ref().into())
    }

    /// `key` as a verifier of the form that the signature has.
    fn verifier_of<'k>(
        _signature: &[u8],
        key: &'k [u8],
    ) -> Result<<Self::Key as KeyPair>::VerifyingKey<'k>, FormatError> {
        Self::Key::verifying_key(key)
    }
}

/// What a [`KeyPair`] does not say about its scheme.
pub trait Particulars: Sync {
    /// The most bytes in a signature that the command makes.
    fn signature_len(&self) -> usize;

    /// Whether the bytes have the form of a signature.
    fn fits_signature(&self, raw: &[u8]) -> bool {
        raw.len() == self.signature_len()
    }

    fn sign(&self, secret: &[u8], message: &mut Message, context: Context<'_>) -> Result<Vec<u8>>;

    /// A private key as the scheme's standard stores it, from another form that is in use.
    fn standard_secret(&self, secret: Secret) -> Result<Secret> {
        Ok(secret)
    }

    /// A public key as the library takes it, from another form that is in use.
    fn standard_public_key(&self, raw: &[u8]) -> Vec<u8> {
        raw.into()
    }

    /// The form of a checked key that `keygen` writes, for a scheme that has several.
    fn canonical_public_key(&self, raw: &[u8]) -> Vec<u8> {
        raw.into()
    }

    fn has_context(&self) -> bool {
        false
    }

    /// The limit on a message, for a signer that needs it in memory.
    fn longest_message(&self) -> Option<usize> {
        None
    }

    fn prepare(&self, _key: &[u8]) -> Result<Vec<u8>> {
        bail!(NOT_PREPARABLE)
    }

    fn mu(&self, _key: &[u8], _message: &mut Message, _context: Context<'_>) -> Result<Vec<u8>> {
        bail!(NO_MU)
    }

    /// What every use must say.
    fn warning(&self) -> Option<&'static str> {
        None
    }

    fn warn_if_broken(&self) {
        self.warning().into_iter().for_each(report::warn);
    }
}

fn sign_streaming<S>(mut key: S, message: &mut Message, context: Context<'_>) -> Result<Vec<u8>>
where
    S: StreamingSigner<Error: Send + Sync + 'static>,
{
    let mut out = vec![0; key.max_signature_len()];
    let mut signing = key.begin_with_context(context, &mut SysRng)?;
    message.stream(|chunk| signing.update(chunk))?;
    Ok(signing.finish(&mut out)?.into())
}

/// As much as Falcon's signer takes.
pub const LONGEST_IN_MEMORY: usize = pqmote::falcon::MAX_MESSAGE_LEN;

fn sign_in_memory<S>(mut key: S, message: &mut Message, context: Context<'_>) -> Result<Vec<u8>>
where
    S: Signer<Error: Send + Sync + 'static>,
{
    let (whole, mut out) = (message.read_all(LONGEST_IN_MEMORY)?, vec![0; key.max_signature_len()]);
    Ok(key.sign_with_context(&whole, context, &mut SysRng, &mut out)?.into())
}
