use core::fmt;

/// The function that hashed a message for HashML-DSA or HashSLH-DSA.
// Its discriminant is the last arc of its OID.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum PreHash {
    /// SHA-256.
    Sha256 = 1,
    /// SHA-384.
    Sha384 = 2,
    /// SHA-512.
    Sha512 = 3,
    /// SHA-224.
    Sha224 = 4,
    /// SHA-512/224.
    Sha512_224 = 5,
    /// SHA-512/256.
    Sha512_256 = 6,
    /// SHA3-224.
    Sha3_224 = 7,
    /// SHA3-256.
    Sha3_256 = 8,
    /// SHA3-384.
    Sha3_384 = 9,
    /// SHA3-512.
    Sha3_512 = 10,
    /// SHAKE128, with 32 bytes of output.
    Shake128 = 11,
    /// SHAKE256, with 64 bytes of output.
    Shake256 = 12,
}

impl PreHash {
    /// The DER of its OID, under 2.16.840.1.101.3.4.2, if `digest` has its length.
    #[doc(hidden)]
    #[inline]
    pub fn identifier_for(self, digest: &[u8]) -> Result<[u8; 11], DigestLengthError> {
        if digest.len() != self.digest_len() {
            return Err(DigestLengthError { expected: self.digest_len() });
        }
        Ok([0x06, 0x09, 0x60, 0x86, 0x48, 0x01, 0x65, 0x03, 0x04, 0x02, self as u8])
    }

    /// The bytes in its digest.
    pub const fn digest_len(self) -> usize {
        match self {
            Self::Sha224 | Self::Sha512_224 | Self::Sha3_224 => 28,
            Self::Sha256 | Self::Sha512_256 | Self::Sha3_256 | Self::Shake128 => 32,
            Self::Sha384 | Self::Sha3_384 => 48,
            Self::Sha512 | Self::Sha3_512 | Self::Shake256 => 64,
        }
    }
}

/// A digest does not have the length of the function that it was said to come from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct DigestLengthError {
    /// The bytes in that function's digest.
    pub expected: usize,
}

impl fmt::Display for DigestLengthError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a digest of this hash function has {} bytes", self.expected)
    }
}

impl core::error::Error for DigestLengthError {}
