use rand_core::TryCryptoRng;

use crate::{FormatError, StreamingVerifier};

/// A private key that owns its bytes and has no state, with its public key.
///
/// It is for code that is generic over the scheme, so it is not in the prelude: the keys have
/// methods of the same names. Each method wipes the stack if the scheme's own does. To sign, also
/// ask for a [`Signer`](crate::Signer).
///
/// An LMS key is left out, because a copy that signs reuses one-time keys. So are keys that borrow
/// their storage, such as those of Rainbow and TTS.
pub trait KeyPair: Sized {
    /// The bytes in what [`public_key`](Self::public_key) gives.
    const PUBLIC_KEY_LEN: usize;

    /// The key that verifies this key's signatures. It may borrow its encoding.
    type VerifyingKey<'k>: StreamingVerifier;

    /// Why bytes are not a private key.
    type LoadError: core::error::Error + Send + Sync + 'static;

    /// Draws a new key from `rng`.
    fn generate<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Self, R::Error>;

    /// Checks and copies what [`expose`](Self::expose) gave.
    fn from_bytes(bytes: &[u8]) -> Result<Self, Self::LoadError>;

    /// The encoded private key, for storing. It is a borrow, or a copy that is wiped on drop.
    fn expose(&self) -> impl AsRef<[u8]>;

    /// The encoded public key.
    fn public_key(&self) -> impl AsRef<[u8]>;

    /// Checks an encoded public key of this scheme.
    fn verifying_key(bytes: &[u8]) -> Result<Self::VerifyingKey<'_>, FormatError>;
}
