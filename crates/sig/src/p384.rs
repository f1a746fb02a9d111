//! Verifying ECDSA on P-384 (FIPS 186-5). **A quantum computer breaks it:** it is here for the
//! certificates of today's servers.

use pqmote_bignum::nist::{P384, Point, ecdsa};

use crate::{FormatError, Sha2, VerifyError};

/// The bytes in a signature: r and then s, 48 bytes each.
pub const SIGNATURE_LEN: usize = 96;

/// A checked public key.
#[derive(Debug, Clone, Copy)]
pub struct VerifyingKey(Point<P384, 12>);

impl VerifyingKey {
    /// Decodes a point in the uncompressed or the compressed form of SEC 1.
    pub fn new(bytes: &[u8]) -> Result<Self, FormatError> {
        let len = match bytes.first().ok_or(FormatError::Truncated)? {
            2 | 3 => 49,
            4 => 97,
            _ => return Err(FormatError::UnknownType),
        };
        FormatError::expect_len(bytes.len(), len)?;
        Point::decode(bytes).map(Self).ok_or(FormatError::InvalidKey)
    }

    /// Verifies a signature of `message` that was made with `hash`.
    pub fn verify(&self, hash: Sha2, message: &[u8], signature: &[u8]) -> Result<(), VerifyError> {
        FormatError::expect_len(signature.len(), SIGNATURE_LEN)?;
        let signature = ecdsa::decode(signature).ok_or(FormatError::ValueOutOfRange)?;
        let is_valid = ecdsa::verify(&self.0, &hash.digest(&[message]), &signature);
        is_valid.then_some(()).ok_or(VerifyError::Mismatch)
    }
}
