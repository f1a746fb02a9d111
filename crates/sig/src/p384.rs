//! Verifying ECDSA on P-384 (FIPS 186-5), by the `p384` crate. **A quantum computer breaks it:** it
//! is here for the certificates of today's servers.

use ::p384::ecdsa::signature::hazmat::PrehashVerifier;
use ::p384::ecdsa::{self, Signature};

use crate::{FormatError, Sha2, VerifyError};

/// The bytes in a signature: r and then s, 48 bytes each.
pub const SIGNATURE_LEN: usize = 96;

/// A checked public key.
#[derive(Debug, Clone, Copy)]
pub struct VerifyingKey(ecdsa::VerifyingKey);

impl VerifyingKey {
    /// Decodes a point in the uncompressed or the compressed form of SEC 1.
    pub fn new(bytes: &[u8]) -> Result<Self, FormatError> {
        let len = match bytes.first().ok_or(FormatError::Truncated)? {
            2 | 3 => 49,
            4 => 97,
            _ => return Err(FormatError::UnknownType),
        };
        FormatError::expect_len(bytes.len(), len)?;
        ecdsa::VerifyingKey::from_sec1_bytes(bytes).map(Self).or(Err(FormatError::InvalidKey))
    }

    /// Verifies a signature of `message` that was made with `hash`.
    pub fn verify(&self, hash: Sha2, message: &[u8], signature: &[u8]) -> Result<(), VerifyError> {
        FormatError::expect_len(signature.len(), SIGNATURE_LEN)?;
        let signature = Signature::from_slice(signature).or(Err(FormatError::ValueOutOfRange))?;
        self.0.verify_prehash(&hash.digest(&[message]), &signature).or(Err(VerifyError::Mismatch))
    }
}
