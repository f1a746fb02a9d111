use core::fmt;

use rand_core::{TryCryptoRng, TryRng};

use crate::Context;

/// A private key that signs. It takes `&mut self`, so that a stateful scheme fits too.
///
/// LMS, ML-DSA, SLH-DSA, Falcon, Ed25519 and P-256 wipe the stack that they use. The research schemes do not:
/// wrap their calls in `wipe_stack_after`.
pub trait Signer {
    /// Why nothing was signed.
    type Error: core::error::Error;

    /// The size of a buffer that holds any signature by this key.
    fn max_signature_len(&self) -> usize;

    /// Signs `message` with `context`, and returns the part of `out` that is the signature.
    ///
    /// A scheme that needs no randomness leaves `rng` alone, and may be given [`NoRng`].
    fn sign_with_context<'o, R: TryCryptoRng + ?Sized>(
        &mut self,
        message: &[u8],
        context: Context<'_>,
        rng: &mut R,
        out: &'o mut [u8],
    ) -> Result<&'o [u8], Self::Error>;

    /// Signs `message` with no context.
    fn sign<'o, R: TryCryptoRng + ?Sized>(
        &mut self,
        message: &[u8],
        rng: &mut R,
        out: &'o mut [u8],
    ) -> Result<&'o [u8], Self::Error> {
        self.sign_with_context(message, Context::EMPTY, rng, out)
    }
}

/// A private key that may have to wait before it signs. Every [`Signer`] is one.
#[allow(async_fn_in_trait, reason = "a key stays on one executor")]
pub trait AsyncSigner {
    /// Why nothing was signed.
    type Error: core::error::Error;

    /// The size of a buffer that holds any signature by this key.
    fn signature_room(&self) -> usize;

    /// Signs `message` with no context, and returns the part of `out` that is the signature.
    async fn sign_async<'o, R: TryCryptoRng + ?Sized>(
        &mut self,
        message: &[u8],
        rng: &mut R,
        out: &'o mut [u8],
    ) -> Result<&'o [u8], Self::Error>;
}

impl<S: Signer + ?Sized> AsyncSigner for S {
    type Error = S::Error;

    fn signature_room(&self) -> usize {
        self.max_signature_len()
    }

    async fn sign_async<'o, R: TryCryptoRng + ?Sized>(
        &mut self,
        message: &[u8],
        rng: &mut R,
        out: &'o mut [u8],
    ) -> Result<&'o [u8], S::Error> {
        self.sign(message, rng, out)
    }
}

/// Marks a key that signing does not use up.
///
/// Code that signs whenever a stranger asks, such as a handshake, requires this bound.
pub trait StatelessSigner: Signer {}

/// A private key that signs a message given in pieces: `begin`, `update`, `finish`.
///
/// It is apart from [`Signer`] because some schemes read the message twice.
pub trait StreamingSigner: Signer {
    /// A signature under way, which borrows the key.
    type Signing<'a>: Signing<Error = Self::Error>
    where
        Self: 'a;

    /// Starts a signature with `context`, and draws all the randomness that it needs.
    fn begin_with_context<R: TryCryptoRng + ?Sized>(
        &mut self,
        context: Context<'_>,
        rng: &mut R,
    ) -> Result<Self::Signing<'_>, Self::Error>;

    /// Starts a signature with no context.
    fn begin<R: TryCryptoRng + ?Sized>(
        &mut self,
        rng: &mut R,
    ) -> Result<Self::Signing<'_>, Self::Error> {
        self.begin_with_context(Context::EMPTY, rng)
    }
}

/// A signature that waits for the rest of its message. Dropping it uses up nothing.
pub trait Signing {
    /// Why nothing was signed.
    type Error: core::error::Error;

    /// Appends `chunk` to the message. A failure is kept for `finish`, so it cannot be overlooked.
    fn update(&mut self, chunk: &[u8]);

    /// Signs, and returns the part of `out` that is the signature.
    fn finish(self, out: &mut [u8]) -> Result<&[u8], Self::Error>;
}

/// The generator for a scheme that draws nothing. Every draw fails, so a scheme that does need
/// randomness returns an error instead of a weak signature.
#[derive(Debug, Clone, Copy, Default)]
pub struct NoRng;

/// Randomness was drawn from [`NoRng`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct NoRngError;

impl fmt::Display for NoRngError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("no random number generator was given")
    }
}

impl core::error::Error for NoRngError {}

impl TryRng for NoRng {
    type Error = NoRngError;

    fn try_next_u32(&mut self) -> Result<u32, NoRngError> {
        Err(NoRngError)
    }

    fn try_next_u64(&mut self) -> Result<u64, NoRngError> {
        Err(NoRngError)
    }

    fn try_fill_bytes(&mut self, _: &mut [u8]) -> Result<(), NoRngError> {
        Err(NoRngError)
    }
}

impl TryCryptoRng for NoRng {}
