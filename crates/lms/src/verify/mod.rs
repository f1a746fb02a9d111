//! The public face of verifying.
//!
//! The `#[inline(always)]` here is for the stack: it lets a verification be built in its caller's
//! frame instead of being copied there.

mod cursor;
mod reader;
mod source;
mod stream;
mod walk;

use pqmote_core::hash::{Digest, Hash, Hasher};
use pqmote_sig::{Context, FormatError, StreamingVerifier, Verifier, VerifyError};

pub use self::reader::ReaderVerification;
use self::{cursor::Cursor, stream::Stream, walk::Walk};
use crate::codes::Codes;
use crate::inspect::split_level_count;
use crate::params::{Form, Level, tree_key_len};

/// A checked public key, read where it lies.
///
/// It verifies through [`Verifier`] and [`StreamingVerifier`], or with
/// [`begin_from_reader`](Self::begin_from_reader) when the signature is not in memory either.
#[derive(Debug, Clone, Copy)]
pub struct VerifyingKey<'k, H> {
    hash: H,
    /// The top tree's LMS public key.
    tree_key: &'k [u8],
    top: Level,
    level_count: u8,
    form: Form,
}

impl<'k, H: Hash> VerifyingKey<'k, H> {
    /// An HSS public key, the form that `pqmote keygen`, COSE and X.509 use.
    #[inline]
    pub fn hss(hash: H, bytes: &'k [u8]) -> Result<Self, FormatError> {
        Self::new(hash, bytes, Form::Hss)
    }

    /// A public key in the given form. Its signatures must have that form too.
    #[inline]
    pub fn new(hash: H, bytes: &'k [u8], form: Form) -> Result<Self, FormatError> {
        let (level_count, tree_key) = split_level_count(bytes, form, 0)?;
        let top = Codes::of::<H>().level(tree_key)?;
        FormatError::expect_len(tree_key.len(), tree_key_len(H::FUNCTION.output_len()))?;
        Ok(Self { hash, tree_key, top, level_count: level_count as u8, form })
    }

    /// Verifies a message in parts, in less code than a [`Verification`].
    #[doc(hidden)]
    #[inline(always)]
    pub fn verify_parts(&self, message: &[&[u8]], signature: &[u8]) -> Result<(), VerifyError> {
        let mut walk = Walk::new(self, signature);
        walk.start()?;
        message.iter().try_for_each(|part| walk.hasher.update(part))?;
        walk.finish()
    }

    /// As `begin`, in less code: only `finish` reports a malformed signature.
    #[doc(hidden)]
    #[inline(always)]
    pub fn begin_lazily<'a>(&'a self, signature: &'a [u8]) -> Verification<'a, H> {
        Verification(Stream::new(self, signature))
    }

    /// Verifies a bare LMS signature, given the digest of its randomiser and message.
    pub(crate) fn verify_digest(
        hash: &H,
        key: &[u8],
        signature: &[u8],
        digest: &Digest,
    ) -> Result<(), VerifyError> {
        Walk::new(&VerifyingKey::new(hash, key, Form::Bare)?, signature).verify_with_digest(digest)
    }
}

impl<H: Hash> Verifier for VerifyingKey<'_, H> {
    #[inline]
    fn verify_with_context(
        &self,
        message: &[u8],
        signature: &[u8],
        context: Context<'_>,
    ) -> Result<(), VerifyError> {
        context.require_empty(VerifyError::ContextUnsupported)?;
        let mut walk = Walk::new(self, signature);
        walk.start()?;
        walk.hasher.update(message)?;
        walk.finish()
    }
}

impl<H: Hash> StreamingVerifier for VerifyingKey<'_, H> {
    type Verification<'a>
        = Verification<'a, H>
    where
        Self: 'a;

    /// Checks the signature's form, so that a malformed one is refused before the message comes.
    #[inline(always)]
    fn begin_with_context<'a>(
        &'a self,
        signature: &'a [u8],
        context: Context<'_>,
    ) -> Result<Verification<'a, H>, VerifyError> {
        context.require_empty(VerifyError::ContextUnsupported)?;
        Cursor::new(self, signature).check_form::<H>()?;
        Ok(Verification(Stream::new(self, signature)))
    }
}

/// A verification of a signature in memory, waiting for its message.
#[must_use = "only `finish` gives a verdict"]
pub struct Verification<'a, H: Hash>(Stream<'a, H, &'a [u8]>);

pqmote_core::opaque_debug!([H: Hash] Verification<'_, H>);

impl<H: Hash> pqmote_sig::Verification for Verification<'_, H> {
    type Error = VerifyError;

    #[inline(always)]
    fn update(&mut self, chunk: &[u8]) {
        self.0.update(chunk);
    }

    #[inline(always)]
    fn finish(&mut self) -> Result<(), VerifyError> {
        self.0.finish()
    }
}
