//! Ed25519 (RFC 8032). **A quantum computer breaks it:** it is here as a baseline, and as one half of
//! a [`hybrid`](crate::hybrid). Signing is by the `ed25519-dalek` crate.

use ed25519_dalek::Signer as _;
use pqmote_bignum::{Number, edwards};
use pqmote_core::stack::GLUE;
use pqmote_core::{Secret, wiping};

pub use crate::classical::{PRIVATE_KEY_LEN, SIGNATURE_LEN, SignError};
use crate::classical::{exactly, reserve, verify_in_one_piece};
use crate::sha512::Sha512;
use crate::{
    Context, FormatError, KeyPair, Signer, StatelessSigner, StreamingVerifier, TryCryptoRng,
    Verifier, VerifyError,
};

/// The bytes in a public key.
pub const PUBLIC_KEY_LEN: usize = 32;

/// The stack that `ed25519-dalek` takes to derive a public key or to sign. It takes half as
/// much with LTO.
const STACK: usize = 6656;

/// A checked public key. It verifies through [`Verifier`] and [`StreamingVerifier`].
#[derive(Debug, Clone, Copy)]
pub struct VerifyingKey {
    bytes: [u8; PUBLIC_KEY_LEN],
    point: edwards::Point,
}

impl VerifyingKey {
    /// Decodes a public key (section 5.1.3). A point of small order is refused, because anyone can
    /// sign for it.
    pub fn new(bytes: &[u8]) -> Result<Self, FormatError> {
        let bytes @ [low, middle @ .., high] = exactly::<PUBLIC_KEY_LEN>(bytes)?;
        // A y of 2^255 - 19 or more.
        if *low >= 0xED && *middle == [0xFF; 30] && high & 0x7F == 0x7F {
            return Err(FormatError::NotCanonical);
        }
        Ok(Self {
            bytes: *bytes,
            point: edwards::Point::decode(bytes).ok_or(FormatError::InvalidKey)?,
        })
    }
}

impl Verifier for VerifyingKey {
    fn verify_with_context(
        &self,
        message: &[u8],
        signature: &[u8],
        context: Context<'_>,
    ) -> Result<(), VerifyError> {
        verify_in_one_piece(self, message, signature, context)
    }
}

impl StreamingVerifier for VerifyingKey {
    type Verification<'a> = Verification;

    fn begin_with_context(
        &self,
        signature: &[u8],
        context: Context<'_>,
    ) -> Result<Verification, VerifyError> {
        context.require_empty(VerifyError::ContextUnsupported)?;
        let (r, s) = exactly::<SIGNATURE_LEN>(signature)?
            .split_first_chunk()
            .ok_or(FormatError::Truncated)?;
        let s = edwards::decode_scalar(s).ok_or(FormatError::ValueOutOfRange)?;
        let mut verification =
            Verification { point: self.point, r: *r, s, hasher: Sha512::NEW, is_finished: false };
        verification.hasher.update(r);
        verification.hasher.update(&self.bytes);
        Ok(verification)
    }
}

/// A verification that waits for its message.
#[must_use = "only `finish` gives a verdict"]
pub struct Verification {
    point: edwards::Point,
    r: [u8; 32],
    s: Number<8>,
    hasher: Sha512,
    is_finished: bool,
}

pqmote_core::opaque_debug!(Verification);

impl crate::Verification for Verification {
    type Error = VerifyError;

    fn update(&mut self, chunk: &[u8]) {
        self.hasher.update(chunk);
    }

    /// Section 5.1.7, in the form without the cofactor.
    fn finish(&mut self) -> Result<(), VerifyError> {
        if core::mem::replace(&mut self.is_finished, true) {
            return Err(VerifyError::AlreadyFinished);
        }
        let mut digest = [0; 64];
        self.hasher.finish(&mut digest);
        self.point
            .commitment(&self.s, &digest)
            .iter()
            .eq(&self.r)
            .then_some(())
            .ok_or(VerifyError::Mismatch)
    }
}

/// A private key, wiped on drop. It signs through [`Signer`], and draws no randomness. Ed25519
/// reads the message twice, so it cannot stream.
pub struct SigningKey(ed25519_dalek::SigningKey);

impl SigningKey {
    /// Makes a key.
    pub fn generate<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Self, R::Error> {
        wiping!(STACK, {
            let mut seed = Secret::zeroed();
            rng.try_fill_bytes(seed.expose_mut())?;
            Ok(Self(ed25519_dalek::SigningKey::from_bytes(seed.expose())))
        })
    }

    /// Loads the 32 bytes of section 5.1.5.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        wiping!(STACK, Ok(Self(ed25519_dalek::SigningKey::from_bytes(exactly(bytes)?))))
    }

    /// The encoded private key, for storing.
    pub fn expose(&self) -> &[u8; PRIVATE_KEY_LEN] {
        self.0.as_bytes()
    }

    /// A copy of the encoded private key, which can outlive the key.
    pub fn to_bytes(&self) -> Secret<PRIVATE_KEY_LEN> {
        wiping!(GLUE, {
            let mut bytes = Secret::zeroed();
            bytes.expose_mut().copy_from_slice(self.0.as_bytes());
            bytes
        })
    }

    /// The encoded public key.
    pub fn public_key(&self) -> [u8; PUBLIC_KEY_LEN] {
        self.0.verifying_key().to_bytes()
    }
}

impl KeyPair for SigningKey {
    const PUBLIC_KEY_LEN: usize = PUBLIC_KEY_LEN;

    type VerifyingKey<'k> = VerifyingKey;
    type LoadError = FormatError;

    #[inline(always)]
    fn generate<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Self, R::Error> {
        Self::generate(rng)
    }

    #[inline(always)]
    fn from_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        Self::from_bytes(bytes)
    }

    #[inline(always)]
    fn expose(&self) -> impl AsRef<[u8]> {
        self.expose()
    }

    fn public_key(&self) -> impl AsRef<[u8]> {
        self.public_key()
    }

    fn verifying_key(bytes: &[u8]) -> Result<VerifyingKey, FormatError> {
        VerifyingKey::new(bytes)
    }
}

impl Signer for SigningKey {
    type Error = SignError;

    fn max_signature_len(&self) -> usize {
        SIGNATURE_LEN
    }

    fn sign_with_context<'o, R: TryCryptoRng + ?Sized>(
        &mut self,
        message: &[u8],
        context: Context<'_>,
        _: &mut R,
        out: &'o mut [u8],
    ) -> Result<&'o [u8], SignError> {
        context.require_empty(SignError::ContextUnsupported)?;
        let out = reserve(out)?;
        wiping!(STACK, *out = self.0.sign(message).to_bytes());
        Ok(out)
    }
}

impl StatelessSigner for SigningKey {}

pqmote_core::opaque_debug!(SigningKey);
