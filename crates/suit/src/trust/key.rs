use core::fmt;

use pqmote_core::hash::Digest;
use pqmote_sig::{StreamingVerifier, Verification};

use super::scheme::{Scheme, Verify};
use crate::digest::Hashes;
use crate::{Algorithm, Error, limits};

/// The default key id is this many bytes of the SHA-256 of the raw public key.
const DEFAULT_ID_LEN: usize = 8;
const COMPRESSED_P256_LEN: usize = 33;

/// A [`StreamingVerifier`] behind `dyn`, or a key of the C library.
#[doc(hidden)]
pub trait VerifyParts {
    fn verify_parts(&self, message: &[&[u8]], signature: &[u8]) -> Result<(), Error>;
}

impl<V: StreamingVerifier> VerifyParts for V {
    #[inline(always)]
    fn verify_parts(&self, message: &[&[u8]], signature: &[u8]) -> Result<(), Error> {
        // Borrowed where it was built: moving it out of the `Result` would double the stack.
        let mut begun = self.begin(signature);
        let verification = begun.as_mut().map_err(|cause| Error::Signature(*cause))?;
        message.iter().for_each(|part| verification.update(part));
        verification.finish().map_err(Error::Signature)
    }
}

#[derive(Clone, Copy)]
enum Code<'a> {
    Scheme(Verify),
    Verifier(&'a dyn VerifyParts),
}

/// A public key that may sign updates. It is not `Sync`: declare it `const`, not `static`.
#[derive(Clone, Copy)]
pub struct TrustedKey<'a> {
    algorithm: Algorithm,
    bytes: &'a [u8],
    id: Option<&'a [u8]>,
    pub(super) generation: u8,
    code: Code<'a>,
}

impl<'a> TrustedKey<'a> {
    /// A raw public key of `scheme`. Its id is the first 8 bytes of its SHA-256. That of a
    /// P-256 key is of its uncompressed form, so a compressed one is tried under every id.
    ///
    /// The bytes are checked when a signature names them, so that a store can be a `const`.
    pub const fn new(scheme: Scheme, bytes: &'a [u8]) -> Self {
        Self {
            algorithm: scheme.algorithm,
            bytes,
            id: None,
            generation: 0,
            code: Code::Scheme(scheme.verify),
        }
    }

    /// A key with code of your own, such as LMS on a hash unit, or a prepared ML-DSA key.
    ///
    /// `bytes` is the raw public key of `verifier`. It gives the id, and tells keys apart.
    pub const fn from_verifier(
        algorithm: Algorithm,
        bytes: &'a [u8],
        verifier: &'a impl StreamingVerifier,
    ) -> Self {
        Self::from_parts(algorithm, bytes, verifier)
    }

    #[doc(hidden)]
    pub const fn from_parts(
        algorithm: Algorithm,
        bytes: &'a [u8],
        verifier: &'a dyn VerifyParts,
    ) -> Self {
        Self { algorithm, bytes, id: None, generation: 0, code: Code::Verifier(verifier) }
    }

    /// Replaces the default id.
    #[must_use]
    pub const fn with_id(self, id: &'a [u8]) -> Self {
        Self { id: Some(id), ..self }
    }

    /// Puts it in a generation other than 0. A policy must be met within one generation. Once an image
    /// that a later generation signed is confirmed, the earlier ones are refused for good.
    ///
    /// # Panics
    ///
    /// Above [`limits::GENERATION`]. In a `const`, that stops the build.
    #[must_use]
    pub const fn in_generation(self, generation: u8) -> Self {
        assert!(generation <= limits::GENERATION, "the last generation is 7");
        Self { generation, ..self }
    }

    /// The one algorithm that it verifies.
    pub const fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    pub(crate) fn verify(&self, message: &[&[u8]], signature: &[u8]) -> Result<(), Error> {
        match self.code {
            Code::Scheme(verify) => verify(self.bytes, message, signature),
            Code::Verifier(verifier) => verifier.verify_parts(message, signature),
        }
    }

    /// A signature with no key id names every key of its algorithm.
    #[inline(never)]
    pub(crate) fn is_named_by(
        &self,
        algorithm: Option<Algorithm>,
        id: Option<&[u8]>,
        hashes: &Hashes<'_>,
    ) -> Result<bool, Error> {
        Ok(match (id, self.id) {
            _ if algorithm != Some(self.algorithm) => false,
            (None, _) => true,
            (Some(named), Some(id)) => named == id,
            // The id is that of the uncompressed point, and is only a hint.
            _ if self.algorithm == Algorithm::P256 && self.bytes.len() == COMPRESSED_P256_LEN => {
                true
            }
            (Some(named), None) => {
                let mut digest = Digest::default();
                hashes.sha256.digest(&mut |hasher| Ok(hasher.update(self.bytes)?), &mut digest)?;
                *named == digest[..DEFAULT_ID_LEN]
            }
        })
    }

    /// Whether one private key signs for both.
    pub(super) fn is_same_key(&self, other: &Self) -> bool {
        self.algorithm == other.algorithm && self.essence() == other.essence()
    }

    fn essence(&self) -> &[u8] {
        let part = match self.algorithm {
            // The top tree, whatever the level count.
            Algorithm::Lms => self.bytes.get(4..),
            // The x coordinate, whether the point is compressed or not.
            Algorithm::P256 => self.bytes.get(1..33),
            _ => None,
        };
        part.unwrap_or(self.bytes)
    }
}

impl fmt::Debug for TrustedKey<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TrustedKey")
            .field("algorithm", &self.algorithm)
            .field("id", &self.id)
            .finish_non_exhaustive()
    }
}
