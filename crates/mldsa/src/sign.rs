//! Signing (algorithm 7), with only w, c and one more polynomial in memory.
//!
//! Without a workspace, A is sampled again for each attempt. y is sampled a second time for z.
//! The caller's buffer is written only once an attempt is accepted, because a rejected z would give
//! away the key.

use pqmote_core::Secret;
use pqmote_core::ct::Mask;
use pqmote_core::keccak::Shake256;

use crate::codec::{absorb_high_bits, nth_mut, pack, unpack_secret, unpack_t0};
use crate::field::canonical_sum;
use crate::hint::HintBits;
use crate::keygen::Fields;
use crate::ntt::Transform;
use crate::params::{MAX_COMMITMENT_LEN, ParameterSet};
use crate::poly::Poly;
use crate::rounding::decompose;
use crate::sample::{Entry, Matrix};
use crate::{Mu, SignError, ntt, sample};

/// A good key fails this often with odds below 2^-256, and the 16-bit counter κ does not wrap.
const MAX_ATTEMPTS: usize = 1000;

#[inline(never)]
pub(crate) fn sign<'o, P: ParameterSet>(
    key: &[u8],
    stored: &[Entry],
    mu: &Mu,
    randomness: &[u8; 32],
    out: &'o mut [u8],
) -> Result<&'o [u8], SignError> {
    let needed = P::SIGNATURE_LEN;
    let out = out.get_mut(..needed).ok_or(SignError::BufferTooSmall { needed })?;
    // Every key has this length. Saying so here leaves no bounds check.
    let key = key.get(..P::EXPANDED_KEY_LEN).ok_or(SignError::TooManyRejections)?;
    let (key, mut mask_seed) = (Fields::of::<P>(key, <[u8]>::split_at), Secret::zeroed());
    derive_mask_seed([key.signing_seed, randomness, mu.as_bytes()], mask_seed.expose_mut());

    let (mut w, mut c, mut scratch) = (P::ZERO_K, Transform::ZERO, Poly::ZERO);
    let mut buffer = Secret::<MAX_COMMITMENT_LEN>::zeroed();
    let (w, commitment) = (w.as_mut(), &mut buffer.expose_mut()[..P::COMMITMENT_LEN]);
    for number in 0..MAX_ATTEMPTS {
        let (mask_seed, kappa) = (mask_seed.expose(), number * P::L);
        sample::multiply_by_matrix::<P>(
            w,
            Matrix { rho: key.rho, stored },
            &mut scratch,
            |column, y| {
                sample::mask::<P>(mask_seed, kappa + column, y);
            },
        );
        commit::<P>(mu, w, commitment);
        ntt::forward(&mut c, |c| sample::challenge(commitment, P::TAU, c));

        let attempt = Attempt { key: &key, mask_seed, kappa, c: &c };
        if attempt.respond::<P>(w, &mut scratch, &mut out[P::COMMITMENT_LEN..]).is_ok() {
            out[..P::COMMITMENT_LEN].copy_from_slice(commitment);
            return Ok(out);
        }
    }
    Err(SignError::TooManyRejections)
}

/// ρ″.
#[inline(never)]
fn derive_mask_seed([signing_seed, randomness, mu]: [&[u8]; 3], out: &mut [u8; 64]) {
    Shake256::new().absorb(signing_seed).absorb(randomness).absorb(mu).finish(out);
}

/// c̃.
#[inline(never)]
fn commit<P: ParameterSet>(mu: &Mu, w: &[Poly], commitment: &mut [u8]) {
    let mut hash = Shake256::new();
    hash.absorb(mu.as_bytes());
    for w in w {
        absorb_high_bits::<P>(&mut hash, w);
    }
    hash.finish(commitment);
}

struct Rejected;

/// The only way in which a secret steers signing. It shows which test ended an attempt, and for
/// which polynomial, but not the coefficient or its sign.
#[inline(always)]
fn reject_if(fails: Mask) -> Result<(), Rejected> {
    if fails.declassify() { Err(Rejected) } else { Ok(()) }
}

/// An attempt that has its challenge.
struct Attempt<'a> {
    key: &'a Fields<&'a [u8]>,
    mask_seed: &'a [u8; 64],
    kappa: usize,
    c: &'a Transform,
}

impl Attempt<'_> {
    /// Writes z and h to `out` if they pass every test. It uses up `w`.
    #[inline(always)]
    fn respond<P: ParameterSet>(
        &self,
        w: &mut [Poly],
        scratch: &mut Poly,
        out: &mut [u8],
    ) -> Result<(), Rejected> {
        // The test that needs no hashing comes first, and ends most of the attempts that fail.
        for (row, w) in w.iter_mut().enumerate() {
            self.subtract_c_s2::<P>(row, w, scratch);
            reject_if(scratch.reaches(P::GAMMA2 - P::BETA))?;
        }
        let mut hint = HintBits::default();
        let (mut ones, mut is_too_large) = (0, Mask::from_bit(0));
        for (row, r) in w.iter().enumerate() {
            unpack_t0(self.key.t0, row, scratch);
            ntt::convolve(scratch, self.c);
            is_too_large = is_too_large | scratch.reaches(P::GAMMA2);
            ones += hint.set_row::<P>(row, r, scratch);
        }

        // From here on, w is free.
        let z = &mut w[..P::L];
        for (column, z) in z.iter_mut().enumerate() {
            self.response::<P>(column, z, scratch);
            reject_if(z.reaches(P::GAMMA1 - P::BETA))?;
        }
        reject_if(is_too_large | Mask::is_negative(P::OMEGA as i32 - ones as i32))?;

        let (packed, rest) = out.split_at_mut(P::Z_LEN);
        for (column, z) in z.iter().enumerate() {
            pack_response::<P>(z, nth_mut(packed, P::Z_BITS, column));
        }
        let (positions, ends) = rest.split_at_mut(P::OMEGA);
        hint.publish(positions, ends);
        Ok(())
    }

    /// Turns a row of w into that of `w - c s2`, and leaves its low bits in `low`.
    #[inline(never)]
    fn subtract_c_s2<P: ParameterSet>(&self, row: usize, w: &mut Poly, low: &mut Poly) {
        unpack_secret::<P>(self.key.secrets, P::L + row, low);
        ntt::convolve(low, self.c);
        for (w, x) in w.0.iter_mut().zip(&mut low.0) {
            *w = canonical_sum(*w, -*x);
            *x = decompose::<P>(*w).1;
        }
    }

    /// A polynomial of `z = y + c s1`.
    #[inline(never)]
    fn response<P: ParameterSet>(&self, column: usize, z: &mut Poly, scratch: &mut Poly) {
        sample::mask::<P>(self.mask_seed, self.kappa + column, z);
        unpack_secret::<P>(self.key.secrets, column, scratch);
        ntt::convolve(scratch, self.c);
        z.0.iter_mut().zip(&scratch.0).for_each(|(y, product)| *y += product);
    }
}

#[inline(never)]
fn pack_response<P: ParameterSet>(z: &Poly, out: &mut [u8]) {
    pack(&z.0, P::Z_BITS, out, |z| P::GAMMA1 - z);
}
