//! ECDSA on P-256 with SHA-256 (FIPS 186-5). **A quantum computer breaks it:** it is here as a
//! baseline, and as one half of a [`hybrid`](crate::hybrid).
//!
//! A signature is r and then s, 32 bytes each, as in COSE's ES256. Anyone can negate s and get
//! another valid signature of the same message, so never identify a message by its signature.

use core::sync::atomic::AtomicU8;
use core::sync::atomic::Ordering::{Acquire, Release};

use pqmote_bignum::nist::{self, P256, ecdsa};
use pqmote_core::hash::{Digest, Hash, Hasher, Sha256};
use pqmote_core::stack::{GENERATOR, GLUE, wipe_to_marks};
use pqmote_core::{Secret, wiping};

pub use crate::classical::{PRIVATE_KEY_LEN, SIGNATURE_LEN, SignError};
use crate::classical::{exactly, reserve, verify_in_one_piece};
use crate::nonce::Nonces;
use crate::{
    Context, FormatError, KeyPair, Signer, StatelessSigner, StreamingSigner, StreamingVerifier,
    TryCryptoRng, Verifier, VerifyError,
};

/// The bytes in an uncompressed public key.
pub const PUBLIC_KEY_LEN: usize = 65;

/// The bytes in a compressed public key.
pub const COMPRESSED_PUBLIC_KEY_LEN: usize = 33;

type Point = nist::Point<P256, 8>;
type Scalar = nist::Scalar<P256, 8>;
type Signature = ecdsa::Signature<P256, 8>;

/// A checked public key. It verifies through [`Verifier`] and [`StreamingVerifier`].
#[derive(Debug, Clone, Copy)]
pub struct VerifyingKey(Point);

impl VerifyingKey {
    /// Decodes a point in the uncompressed or the compressed form of SEC 1.
    pub fn new(bytes: &[u8]) -> Result<Self, FormatError> {
        let len = match bytes.first().ok_or(FormatError::Truncated)? {
            2 | 3 => COMPRESSED_PUBLIC_KEY_LEN,
            4 => PUBLIC_KEY_LEN,
            _ => return Err(FormatError::UnknownType),
        };
        FormatError::expect_len(bytes.len(), len)?;
        Point::decode(bytes).map(Self).ok_or(FormatError::InvalidKey)
    }

    /// Verifies given the message's SHA-256 digest, as from a hash unit. Compute the digest
    /// yourself: anyone can make a signature for some digest of their own choice.
    pub fn verify_digest(&self, digest: &Digest, signature: &[u8]) -> Result<(), VerifyError> {
        self.judge(digest, &parse(signature)?)
    }

    fn judge(&self, digest: &Digest, signature: &Signature) -> Result<(), VerifyError> {
        ecdsa::verify(&self.0, digest, signature).then_some(()).ok_or(VerifyError::Mismatch)
    }
}

fn parse(signature: &[u8]) -> Result<Signature, FormatError> {
    ecdsa::decode(exactly::<SIGNATURE_LEN>(signature)?).ok_or(FormatError::ValueOutOfRange)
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
pub struct SigningKey {
    scalar: Secret<PRIVATE_KEY_LEN>,
    /// Derived when it is first asked for, which a first byte of 0 still awaits. A cell would not be `Sync`.
    public: [AtomicU8; PUBLIC_KEY_LEN],
}

impl SigningKey {
    /// Makes a key.
    pub fn generate<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Self, R::Error> {
        wiping!(GENERATOR, {
            let mut candidate = Secret::zeroed();
            rng.try_fill_bytes(candidate.expose_mut())?;
            // One in 2^32 is out of range. It is hashed, as a stuck generator would give it again.
            while Scalar::decode(candidate.expose()).is_none() {
                let mut hasher = Sha256.hasher();
                _ = hasher.update(candidate.expose());
                _ = hasher.finish(candidate.expose_mut());
            }
            Ok(Self::of(candidate))
        })
    }

    /// Loads a big-endian scalar of 32 bytes.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        wiping!(GENERATOR, {
            let bytes = exactly::<PRIVATE_KEY_LEN>(bytes)?;
            Scalar::decode(bytes).ok_or(FormatError::ValueOutOfRange)?;
            Ok(Self::of(copy_of(bytes)))
        })
    }

    #[inline(always)]
    fn of(scalar: Secret<PRIVATE_KEY_LEN>) -> Self {
        Self { scalar, public: [const { AtomicU8::new(0) }; _] }
    }

    /// The encoded private key, for storing.
    pub fn expose(&self) -> &[u8; PRIVATE_KEY_LEN] {
        self.scalar.expose()
    }

    /// A copy of the encoded private key, which can outlive the key.
    pub fn to_bytes(&self) -> Secret<PRIVATE_KEY_LEN> {
        wiping!(GLUE, copy_of(self.expose()))
    }

    /// The encoded public key, uncompressed. The first call takes nearly as long as signing.
    pub fn public_key(&self) -> [u8; PUBLIC_KEY_LEN] {
        let mut bytes = core::array::from_fn(|at| self.public[at].load(Acquire));
        if bytes[0] == 0 {
            wipe_to_marks(|marks| {
                if let Some(scalar) = &Scalar::decode(self.expose()) {
                    Point::GENERATOR.times(scalar, marks).encode(&mut bytes);
                }
            });
            self.public.iter().zip(bytes).rev().for_each(|(kept, byte)| kept.store(byte, Release));
        }
        bytes
    }

    /// Only a fault in memory can put the key out of range. The signature is then all zeros.
    fn sign_digest(&self, digest: &Digest, out: &mut [u8; SIGNATURE_LEN]) {
        *out = [0; _];
        let mut reduced = Digest::default();
        ecdsa::reduce_digest::<P256, 8>(digest).write_be_bytes(&mut reduced);
        wipe_to_marks(|marks| {
            if let Some(key) = &Scalar::decode(self.expose()) {
                Nonces::new(self.expose(), &reduced).find(|nonce| {
                    Scalar::decode(nonce)
                        .is_some_and(|nonce| ecdsa::sign(key, digest, &nonce, out, marks))
                });
            }
        });
    }
}

#[inline(always)]
fn copy_of(bytes: &[u8; PRIVATE_KEY_LEN]) -> Secret<PRIVATE_KEY_LEN> {
    let mut copy = Secret::zeroed();
    pqmote_core::bytes::copy(copy.expose_mut(), bytes);
    copy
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
        Ok(Signing { key: self, hasher: Sha256.hasher() })
    }
}

pqmote_core::opaque_debug!(SigningKey);

/// A signature that waits for the rest of its message.
#[must_use = "only `finish` signs"]
pub struct Signing<'a> {
    key: &'a SigningKey,
    hasher: <Sha256 as Hash>::Hasher,
}

pqmote_core::opaque_debug!(Signing<'_>);

impl crate::Signing for Signing<'_> {
    type Error = SignError;

    fn update(&mut self, chunk: &[u8]) {
        // Only a hardware hasher can fail.
        _ = self.hasher.update(chunk);
    }

    fn finish(mut self, out: &mut [u8]) -> Result<&[u8], SignError> {
        let (out, mut digest) = (reserve(out)?, Digest::default());
        _ = self.hasher.finish(&mut digest);
        self.key.sign_digest(&digest, out);
        Ok(out)
    }
}
