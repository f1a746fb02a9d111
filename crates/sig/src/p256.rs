//! ECDSA on P-256 with SHA-256 (FIPS 186-5), by the `p256` crate. **A quantum computer breaks it:**
//! it is here as a baseline, and as one half of a [`hybrid`](crate::hybrid).
//!
//! A signature is r and then s, 32 bytes each, as in COSE's ES256. Anyone can negate s and get
//! another valid signature of the same message, so never identify a message by its signature.

use ::p256::ecdsa::signature::hazmat::PrehashVerifier;
use ::p256::ecdsa::{self, Signature};
use pqmote_core::hash::{Digest, Hash, Hasher, Sha256};
use pqmote_core::stack::GLUE;
use pqmote_core::{Secret, wiping};
use sha2::Digest as _;
use zeroize::Zeroizing;

pub use crate::classical::{PRIVATE_KEY_LEN, SIGNATURE_LEN, SignError};
use crate::classical::{exactly, reserve, verify_in_one_piece};
use crate::{
    Context, FormatError, KeyPair, Signer, StatelessSigner, StreamingSigner, StreamingVerifier,
    TryCryptoRng, Verifier, VerifyError,
};

/// The bytes in an uncompressed public key.
pub const PUBLIC_KEY_LEN: usize = 65;

/// The bytes in a compressed public key.
pub const COMPRESSED_PUBLIC_KEY_LEN: usize = 33;

/// The stack that `p256` takes to derive a public key or to sign, and to encode a scalar.
const STACK: usize = 6144;
const ENCODE_STACK: usize = 512;

/// A checked public key. It verifies through [`Verifier`] and [`StreamingVerifier`].
#[derive(Debug, Clone, Copy)]
pub struct VerifyingKey(ecdsa::VerifyingKey);

impl VerifyingKey {
    /// Decodes a point in the uncompressed or the compressed form of SEC 1.
    pub fn new(bytes: &[u8]) -> Result<Self, FormatError> {
        let len = match bytes.first().ok_or(FormatError::Truncated)? {
            2 | 3 => COMPRESSED_PUBLIC_KEY_LEN,
            4 => PUBLIC_KEY_LEN,
            _ => return Err(FormatError::UnknownType),
        };
        FormatError::expect_len(bytes.len(), len)?;
        ecdsa::VerifyingKey::from_sec1_bytes(bytes).map(Self).or(Err(FormatError::InvalidKey))
    }

    /// Verifies given the message's SHA-256 digest, as from a hash unit. Compute the digest
    /// yourself: anyone can make a signature for some digest of their own choice.
    pub fn verify_digest(&self, digest: &Digest, signature: &[u8]) -> Result<(), VerifyError> {
        self.judge(digest, &parse(signature)?)
    }

    fn judge(&self, digest: &Digest, signature: &Signature) -> Result<(), VerifyError> {
        self.0.verify_prehash(digest, signature).or(Err(VerifyError::Mismatch))
    }
}

fn parse(signature: &[u8]) -> Result<Signature, FormatError> {
    Signature::from_slice(exactly::<SIGNATURE_LEN>(signature)?)
        .or(Err(FormatError::ValueOutOfRange))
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
    type Verification<'a> = Verification<'a>;

    fn begin_with_context<'a>(
        &'a self,
        signature: &[u8],
        context: Context<'_>,
    ) -> Result<Verification<'a>, VerifyError> {
        context.require_empty(VerifyError::ContextUnsupported)?;
        Ok(Verification { key: self, signature: parse(signature)?, hasher: Ok(Sha256.hasher()) })
    }
}

/// A verification that waits for its message.
#[must_use = "only `finish` gives a verdict"]
pub struct Verification<'a> {
    key: &'a VerifyingKey,
    signature: Signature,
    /// Or what `finish` will say.
    hasher: Result<<Sha256 as Hash>::Hasher, VerifyError>,
}

pqmote_core::opaque_debug!(Verification<'_>);

impl crate::Verification for Verification<'_> {
    type Error = VerifyError;

    fn update(&mut self, chunk: &[u8]) {
        if self.hasher.as_mut().is_ok_and(|hasher| hasher.update(chunk).is_err()) {
            self.hasher = Err(VerifyError::HashFailed);
        }
    }

    fn finish(&mut self) -> Result<(), VerifyError> {
        let mut digest = Digest::default();
        core::mem::replace(&mut self.hasher, Err(VerifyError::AlreadyFinished))?
            .finish(&mut digest)?;
        self.key.judge(&digest, &self.signature)
    }
}

/// A private key, wiped on drop. It signs through [`Signer`] and [`StreamingSigner`], and draws no
/// randomness: the nonce follows RFC 6979.
pub struct SigningKey(ecdsa::SigningKey);

impl SigningKey {
    /// Makes a key.
    pub fn generate<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Self, R::Error> {
        wiping!(STACK, {
            let mut candidate = Secret::<PRIVATE_KEY_LEN>::zeroed();
            rng.try_fill_bytes(candidate.expose_mut())?;
            // One in 2^32 is out of range. It is hashed, as a stuck generator would give it again.
            loop {
                if let Ok(key) = Self::decode(candidate.expose()) {
                    return Ok(key);
                }
                let hasher = sha2::Sha256::new_with_prefix(candidate.expose());
                hasher.finalize_into(candidate.expose_mut().into());
            }
        })
    }

    /// Loads a big-endian scalar of 32 bytes.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        wiping!(STACK, Self::decode(bytes))
    }

    fn decode(bytes: &[u8]) -> Result<Self, FormatError> {
        let key = ecdsa::SigningKey::from_bytes(exactly::<PRIVATE_KEY_LEN>(bytes)?.into());
        key.map(Self).or(Err(FormatError::ValueOutOfRange))
    }

    /// The encoded private key, for storing. It is a copy, which is wiped on drop.
    #[inline(always)]
    pub fn expose(&self) -> impl AsRef<[u8]> {
        wiping!(GLUE, Exposed(self.to_bytes()))
    }

    /// A copy of the encoded private key, which can outlive the key.
    pub fn to_bytes(&self) -> Secret<PRIVATE_KEY_LEN> {
        wiping!(ENCODE_STACK, {
            let mut bytes = Secret::zeroed();
            bytes.expose_mut().copy_from_slice(&Zeroizing::new(self.0.to_bytes()));
            bytes
        })
    }

    /// The encoded public key, uncompressed.
    pub fn public_key(&self) -> [u8; PUBLIC_KEY_LEN] {
        let mut bytes = [0; PUBLIC_KEY_LEN];
        pqmote_core::bytes::copy(&mut bytes, self.0.verifying_key().to_sec1_point(false).as_ref());
        bytes
    }
}

/// What `expose` lends from, as the `p256` crate does not keep the scalar in its encoding.
struct Exposed(Secret<PRIVATE_KEY_LEN>);

impl AsRef<[u8]> for Exposed {
    fn as_ref(&self) -> &[u8] {
        self.0.expose()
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
        rng: &mut R,
        out: &'o mut [u8],
    ) -> Result<&'o [u8], SignError> {
        crate::scheme::sign_in_one_piece(self, message, context, rng, out)
    }
}

impl StatelessSigner for SigningKey {}

impl StreamingSigner for SigningKey {
    type Signing<'a> = Signing<'a>;

    fn begin_with_context<R: TryCryptoRng + ?Sized>(
        &mut self,
        context: Context<'_>,
        _: &mut R,
    ) -> Result<Signing<'_>, SignError> {
        context.require_empty(SignError::ContextUnsupported)?;
        Ok(Signing { key: self, hasher: sha2::Sha256::new() })
    }
}

pqmote_core::opaque_debug!(SigningKey);

/// A signature that waits for the rest of its message.
#[must_use = "only `finish` signs"]
pub struct Signing<'a> {
    key: &'a SigningKey,
    hasher: sha2::Sha256,
}

pqmote_core::opaque_debug!(Signing<'_>);

impl crate::Signing for Signing<'_> {
    type Error = SignError;

    fn update(&mut self, chunk: &[u8]) {
        self.hasher.update(chunk);
    }

    fn finish(self, out: &mut [u8]) -> Result<&[u8], SignError> {
        let out = reserve(out)?;
        wiping!(STACK, {
            let (signature, _) = self.key.0.sign_digest_recoverable(self.hasher);
            *out = signature.to_bytes().into();
        });
        Ok(out)
    }
}
