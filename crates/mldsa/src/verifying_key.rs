use core::marker::PhantomData;

use pqmote_core::keccak::Shake256;
use pqmote_sig::{FormatError, VerifyError};

use crate::codec::unpack_minus_t1;
use crate::params::ParameterSet;
use crate::verify::{Signature, verifier};
use crate::{KeyHash, Mu, ntt, sample};

/// A public key in the encoding of FIPS 204, read where it lies.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct VerifyingKey<'a, P> {
    bytes: &'a [u8],
    set: PhantomData<P>,
}

impl<'a, P: ParameterSet> VerifyingKey<'a, P> {
    /// Checks the length, and refuses a slot that was zeroed or erased. FIPS 204 counts such bytes
    /// as a key, but anyone can sign for it.
    pub fn new(bytes: &'a [u8]) -> Result<Self, FormatError> {
        FormatError::expect_len(bytes.len(), P::PUBLIC_KEY_LEN)?;
        // Then t1 2^d is 0 or -1, whatever ρ is.
        let is_filled_with = |filling: u8| bytes.iter().skip(32).all(|&byte| byte == filling);
        if is_filled_with(0) || is_filled_with(0xFF) {
            return Err(FormatError::InvalidKey);
        }
        Ok(Self::trusted(bytes))
    }

    pub(crate) fn trusted(bytes: &'a [u8]) -> Self {
        Self { bytes, set: PhantomData }
    }

    /// The encoded key.
    pub fn as_bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// Hashes the key.
    #[inline(never)]
    pub fn key_hash(&self) -> KeyHash {
        let mut hash = KeyHash([0; 64]);
        Shake256::new().absorb(self.bytes).finish(&mut hash.0);
        hash
    }

    #[inline(never)]
    fn check(bytes: &[u8], mu: &Mu, signature: &Signature<'_>) -> Result<(), VerifyError> {
        let (rho, t1) = bytes.split_at_checked(32).ok_or(FormatError::Truncated)?;
        signature.check::<P>(mu, |row, z, c, sum| {
            ntt::forward(sum, |poly| unpack_minus_t1(t1, row, poly));
            ntt::scale(sum, c);
            for (column, z) in z.iter().enumerate() {
                sample::multiply_add_entry(sum, rho, (row, column), z);
            }
        })
    }
}

impl<P: ParameterSet> AsRef<[u8]> for VerifyingKey<'_, P> {
    fn as_ref(&self) -> &[u8] {
        self.as_bytes()
    }
}

verifier!(VerifyingKey);
