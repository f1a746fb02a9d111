//! The operation of the WalnutDSA verification benchmarks, which differ in their version alone.

use pqmote::braid::walnut::{ParameterSet, VerifyingKey};
use pqmote::sig::VerifyError;

/// Checks the encoded key, and verifies from a digest.
#[inline(always)]
pub fn verify<V: ParameterSet>([key, digest, signature]: &[&[u8]; 3]) -> Result<(), VerifyError>
where
    for<'a> &'a V::Digest: TryFrom<&'a [u8]>,
{
    let digest = (*digest).try_into().map_err(|_| VerifyError::Mismatch)?;
    VerifyingKey::<V>::new(key)?.verify_digest(digest, signature)
}
