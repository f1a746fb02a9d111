//! What Ed25519 and P-256 share.

use core::fmt;

use crate::{Context, FormatError, StreamingVerifier, Verification, VerifyError};

/// The bytes in a signature.
pub const SIGNATURE_LEN: usize = 64;

/// The bytes in a private key.
pub const PRIVATE_KEY_LEN: usize = 32;

/// Why nothing was signed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum SignError {
    /// The output buffer is too short.
    BufferTooSmall {
        /// The bytes that it must have.
        needed: usize,
    },
    /// The scheme has no context string, and one was given.
    ContextUnsupported,
}

impl fmt::Display for SignError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BufferTooSmall { needed } => write!(f, "the signature needs {needed} bytes"),
            Self::ContextUnsupported => VerifyError::ContextUnsupported.fmt(f),
        }
    }
}

impl core::error::Error for SignError {}

pub(crate) fn exactly<const N: usize>(bytes: &[u8]) -> Result<&[u8; N], FormatError> {
    FormatError::expect_len(bytes.len(), N)?;
    bytes.first_chunk().ok_or(FormatError::Truncated)
}

pub(crate) fn reserve(out: &mut [u8]) -> Result<&mut [u8; SIGNATURE_LEN], SignError> {
    out.first_chunk_mut().ok_or(SignError::BufferTooSmall { needed: SIGNATURE_LEN })
}

pub(crate) fn verify_in_one_piece(
    key: &impl StreamingVerifier,
    message: &[u8],
    signature: &[u8],
    context: Context<'_>,
) -> Result<(), VerifyError> {
    let mut verification = key.begin_with_context(signature, context)?;
    verification.update(message);
    verification.finish()
}
