//! Verification (algorithm 8) in the least memory: one row of w, and half a polynomial more.
//!
//! No transform is kept, so those of z and c are computed again for every row.

use pqmote_core::bytes::keep_loop;
use pqmote_core::keccak::{Shake128, Shake256};
use pqmote_sig::{FormatError, VerifyError};

use crate::challenge::{self, CHALLENGE_BITS};
use crate::codec::{T1_BITS, nth};
use crate::field::{Q, multiply};
use crate::ntt::small::{HALF, Packed, inverse};
use crate::params::ParameterSet;
use crate::poly::{N, Poly};
use crate::rounding::{D, decompose};
use crate::verify::{Signature, apply_hint, verifier};
use crate::{KeyHash, Mu, VerifyingKey};

/// A public key that verifies in the least stack and flash, for boot loaders. It has the encoding of
/// a [`VerifyingKey`] and accepts the same signatures, more slowly.
///
/// ```
/// use pqmote_mldsa::{MlDsa87, ParameterSet, SeedKey, SmallKey};
/// # use pqmote_sig::{NoRng, Signer, Verifier};
/// # let key = SeedKey::<MlDsa87>::from_seed(&[0; 32]);
/// # let (trusted, mut out) = (key.public_key().as_bytes(), [0; MlDsa87::SIGNATURE_LEN]);
/// # let signature = key.expanded_key().deterministic().sign(b"image", &mut NoRng, &mut out)?;
///
/// SmallKey::<MlDsa87>::new(trusted)?.verify(b"image", signature)?;
/// # Ok::<(), Box<dyn core::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SmallKey<'a, P>(VerifyingKey<'a, P>);

impl<'a, P: ParameterSet> SmallKey<'a, P> {
    /// Makes the checks of [`VerifyingKey::new`].
    pub fn new(bytes: &'a [u8]) -> Result<Self, FormatError> {
        VerifyingKey::new(bytes).map(Self)
    }

    /// The encoded key.
    pub fn as_bytes(&self) -> &'a [u8] {
        self.0.as_bytes()
    }

    /// Hashes the key.
    pub fn key_hash(&self) -> KeyHash {
        self.0.key_hash()
    }

    #[inline(never)]
    fn check(bytes: &[u8], mu: &Mu, signature: &Signature<'_>) -> Result<(), VerifyError> {
        let (rho, t1) = bytes.split_at_checked(32).ok_or(FormatError::Truncated)?;
        let z = response::<P>(signature.z);
        if (0..P::L * N).any(|index| z.get(index).abs() >= P::GAMMA1 - P::BETA) {
            return Err(VerifyError::Mismatch);
        }
        let (mut hash, mut w) = (Shake256::new(), Poly::ZERO);
        hash.absorb(mu.as_bytes());
        for (row, positions) in signature.hint.rows().enumerate() {
            minus_c_t1(&mut w, signature.commitment, P::TAU, nth(t1, T1_BITS, row));
            for column in 0..P::L {
                let z = response::<P>(nth(signature.z, P::Z_BITS, column));
                multiply_add_entry(&mut w, rho, [column as u8, row as u8], &z);
            }
            inverse(&mut w);
            apply_hint::<P>(&mut w, positions);
            absorb_high_bits::<P>(&mut hash, &w);
        }
        signature.matches::<P>(&mut hash)
    }
}

verifier!(SmallKey);

#[inline(always)]
fn response<P: ParameterSet>(bytes: &[u8]) -> Packed<'_> {
    Packed { bytes, bits: P::Z_BITS as u8, shift: 0, offset: P::GAMMA1 }
}

/// Sets `out` to the transform of `-c t1 2^d / R`, for one row of t1. Bounds: output within ±0.7 Q.
#[inline(never)]
fn minus_c_t1(out: &mut Poly, commitment: &[u8], weight: usize, t1: &[u8]) {
    #[inline(never)]
    fn product(out: &mut Poly, factors: [&Packed<'_>; 2]) {
        let mut other = [0; HALF];
        for (half, out) in out.0.as_chunks_mut().0.iter_mut().enumerate() {
            factors[0].transform_half(half, out);
            factors[1].transform_half(half, &mut other);
            for (x, other) in out.iter_mut().zip(&other) {
                *x = multiply(*x, *other);
                keep_loop();
            }
        }
    }

    let bytes = &challenge::packed(commitment, weight);
    let c = Packed { bytes, bits: CHALLENGE_BITS as u8, shift: 0, offset: 1 };
    product(out, [&c, &Packed { bytes: t1, bits: T1_BITS as u8, shift: D as u8, offset: 0 }]);
}

/// Adds the entry of Â at `place` (algorithm 30), times the transform of `z`, over R.
/// Bounds: adds up to ±0.6 Q.
#[inline(never)]
fn multiply_add_entry(sum: &mut Poly, rho: &[u8], place: [u8; 2], z: &Packed<'_>) {
    let (mut xof, mut factors, mut candidates) = (Shake128::new(), [0; HALF], [[0; 3]; 8]);
    let (mut reader, mut done) = (xof.absorb(rho).absorb(&place).reader(), 0);
    while done < N {
        reader.squeeze(candidates.as_flattened_mut());
        for &[low, middle, high] in &candidates {
            let candidate = i32::from_le_bytes([low, middle, high & 0x7F, 0]);
            if let (Some(x), ..Q) = (sum.0.get_mut(done), candidate) {
                if done & (HALF - 1) == 0 {
                    z.transform_half(usize::from(done > 0), &mut factors);
                }
                *x += multiply(candidate, factors[done & (HALF - 1)]);
                done += 1;
            }
        }
    }
}

/// Algorithm 28 for one row, four coefficients at a time. Bounds: input in `0..Q`.
#[inline(never)]
fn absorb_high_bits<P: ParameterSet>(hash: &mut Shake256, w: &Poly) {
    for four in w.0.as_chunks::<4>().0 {
        let fields = four.iter().rev().fold(0, |fields, r| {
            keep_loop();
            fields << P::W1_BITS | decompose::<P>(*r).0
        });
        hash.absorb(&fields.to_le_bytes()[..P::W1_BITS >> 1]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::codec::pack;
    use crate::{MlDsa44, MlDsa65, MlDsa87};

    /// With t1 = 0, the hash of A z is a matching commitment, so only the size of z can fail.
    fn verdict<P: ParameterSet>(index: usize, value: i32) -> Result<(), VerifyError> {
        let (mu, key) = (Mu::from_bytes([1; 64]), &[0; MlDsa87::PUBLIC_KEY_LEN]);
        let (signature, z) = (&mut [0; MlDsa87::SIGNATURE_LEN], &mut [0; 7 * N]);
        let (commitment, rest) = signature.split_at_mut(P::COMMITMENT_LEN);
        z[index] = value;
        pack(&z[..P::L * N], P::Z_BITS, rest, |z| P::GAMMA1 - z);
        let mut hash = Shake256::new();
        hash.absorb(mu.as_bytes());
        for row in 0..P::K {
            let (mut w, column) = (Poly::ZERO, index >> 8);
            let z = response::<P>(nth(rest, P::Z_BITS, column));
            multiply_add_entry(&mut w, &key[..32], [column as u8, row as u8], &z);
            inverse(&mut w);
            absorb_high_bits::<P>(&mut hash, &w);
        }
        hash.finish(commitment);
        SmallKey::<P>::check(key, &mu, &Signature::new::<P>(&signature[..P::SIGNATURE_LEN])?)
    }

    fn check_bound<P: ParameterSet>(bound: i32) {
        for (index, sign) in [(0, 1), (0, -1), (P::L * N - 1, 1), (P::L * N - 1, -1)] {
            assert_eq!(verdict::<P>(index, sign * (bound - 1)), Ok(()));
            assert_eq!(verdict::<P>(index, sign * bound), Err(VerifyError::Mismatch));
        }
    }

    #[test]
    fn z_must_be_below_gamma1_minus_beta() {
        check_bound::<MlDsa44>((1 << 17) - 78);
        check_bound::<MlDsa65>((1 << 19) - 196);
        check_bound::<MlDsa87>((1 << 19) - 120);
    }
}
