use core::fmt;

/// Why a step of a key exchange was refused. No cause tells which check of a secret failed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Error {
    /// The random number generator failed. No message was made.
    RngFailed,
    /// The buffer for the output is too short.
    BufferTooSmall {
        /// The length that will do.
        needed: usize,
    },
    /// A message or a key is too short or too long.
    WrongLength {
        /// The only length that the scheme takes.
        expected: usize,
        /// The length that was given.
        actual: usize,
    },
    /// A coefficient in a message or a key is not below the modulus.
    Unreduced,
    /// A key has another header than the scheme's, or values that key generation cannot give.
    Malformed,
    /// The peer's point has a low order, so the shared secret would be all zeros.
    LowOrderPoint,
    /// The parts of a private key do not belong together.
    InconsistentKey,
    /// The reply does not decrypt. Only a scheme without implicit rejection says so.
    Rejected,
    /// The peer's message is not an uncompressed point of the curve.
    NotOnCurve,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::RngFailed => f.write_str("the random number generator failed"),
            Self::BufferTooSmall { needed } => write!(f, "the buffer must hold {needed} bytes"),
            Self::WrongLength { expected, actual } => {
                write!(f, "the input has {actual} bytes instead of {expected}")
            }
            Self::Unreduced => f.write_str("a coefficient is not below the modulus"),
            Self::Malformed => f.write_str("the key is not one of this scheme"),
            Self::LowOrderPoint => f.write_str("the peer's point has a low order"),
            Self::InconsistentKey => f.write_str("the parts of the private key do not match"),
            Self::Rejected => f.write_str("the reply does not decrypt"),
            Self::NotOnCurve => f.write_str("the peer's point is not on the curve"),
        }
    }
}

impl core::error::Error for Error {}
