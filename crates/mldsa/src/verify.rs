//! Verification (algorithm 8), a row of w at a time, and what every form of public key shares.

use pqmote_core::keccak::Shake256;
use pqmote_sig::{FormatError, VerifyError};

use crate::challenge::{self, CHALLENGE_BITS};
use crate::codec::{absorb_high_bits, nth, unpack, unpack_response};
use crate::hint::Hint;
use crate::ntt::Transform;
use crate::params::{MAX_COMMITMENT_LEN, ParameterSet};
use crate::poly::Poly;
use crate::rounding::use_hint;
use crate::{Mu, MuHasher, ntt};

/// A signature of the right length, with a well-formed hint (algorithm 27).
#[derive(Clone, Copy)]
pub(crate) struct Signature<'a> {
    pub commitment: &'a [u8],
    pub z: &'a [u8],
    pub hint: Hint<'a>,
}

impl<'a> Signature<'a> {
    pub fn new<P: ParameterSet>(bytes: &'a [u8]) -> Result<Self, FormatError> {
        FormatError::expect_len(bytes.len(), P::SIGNATURE_LEN)?;
        let (commitment, rest) = bytes.split_at(P::COMMITMENT_LEN);
        let (z, hint) = rest.split_at(P::Z_LEN);
        let (positions, ends) = hint.split_at(P::OMEGA);
        Ok(Self { commitment, z, hint: Hint::new(positions, ends)? })
    }

    /// The verdict. Given a row's number and the transforms of z and c, `row_of` sets its last
    /// argument to that row of the transform of `(A z - c t1 2^d) / R`.
    #[inline(always)]
    pub fn check<P: ParameterSet>(
        &self,
        mu: &Mu,
        row_of: impl Fn(usize, &[Transform], &Transform, &mut Transform),
    ) -> Result<(), VerifyError> {
        let (mut z, mut c, mut w) = (P::ZERO_L, Transform::ZERO, Poly::ZERO);
        for (column, z) in z.as_mut().iter_mut().enumerate() {
            let is_short = ntt::try_forward(z, |z| {
                unpack_response::<P>(nth(self.z, P::Z_BITS, column), &mut z.0);
                // Public, like all that a verifier sees.
                !z.reaches(P::GAMMA1 - P::BETA).declassify()
            });
            if !is_short {
                return Err(VerifyError::Mismatch);
            }
        }
        ntt::forward(&mut c, |c| unpack_challenge(&challenge::packed(self.commitment, P::TAU), c));

        let mut hash = Shake256::new();
        hash.absorb(mu.as_bytes());
        for (row, positions) in self.hint.rows().enumerate() {
            ntt::inverse(&mut w, |w| row_of(row, z.as_mut(), &c, w));
            apply_hint::<P>(&mut w, positions);
            absorb_high_bits::<P>(&mut hash, &w);
        }
        self.matches::<P>(&mut hash)
    }

    /// The verdict, from the hash of μ and w1.
    #[inline(never)]
    pub fn matches<P: ParameterSet>(&self, hash: &mut Shake256) -> Result<(), VerifyError> {
        let commitment = &mut [0; MAX_COMMITMENT_LEN][..P::COMMITMENT_LEN];
        hash.finish(commitment);
        if commitment == self.commitment { Ok(()) } else { Err(VerifyError::Mismatch) }
    }
}

/// Corrects the high bits of a row of w at these positions. Bounds: input and output in `0..Q`.
#[inline(always)]
pub(crate) fn apply_hint<P: ParameterSet>(w: &mut Poly, positions: &[u8]) {
    for position in positions {
        let r = &mut w.0[usize::from(*position)];
        *r = use_hint::<P>(*r) * 2 * P::GAMMA2;
    }
}

#[inline(always)]
fn unpack_challenge(fields: &[u8], out: &mut Poly) {
    unpack(fields, CHALLENGE_BITS, &mut out.0, |field| 1 - field);
}

/// Gives the verdict, from the bytes of a key.
pub(crate) type Check = fn(&[u8], &Mu, &Signature<'_>) -> Result<(), VerifyError>;

/// A verification that waits for the rest of its message. All the arithmetic is in `finish`.
#[must_use = "only `finish` gives a verdict"]
pub struct Verification<'a> {
    pub(crate) hasher: MuHasher,
    pub(crate) key: &'a [u8],
    pub(crate) signature: Signature<'a>,
    /// `finish` takes it.
    pub(crate) check: Option<Check>,
}

pqmote_core::opaque_debug!(Verification<'_>);

impl pqmote_sig::Verification for Verification<'_> {
    type Error = VerifyError;

    fn update(&mut self, chunk: &[u8]) {
        self.hasher.update(chunk);
    }

    fn finish(&mut self) -> Result<(), VerifyError> {
        let check = self.check.take().ok_or(VerifyError::AlreadyFinished)?;
        check(self.key, &self.hasher.finish_in_place(), &self.signature)
    }
}

/// Implements verifying for a key that has `as_bytes()`, `key_hash()` and a [`Check`] named `check`.
macro_rules! verifier {
    ($key:ident) => {
        const _: () = {
            use pqmote_sig::{Context, StreamingVerifier, Verifier};
            use $crate::Verification;

            impl<P: ParameterSet> $key<'_, P> {
                /// Checks that `signature` is this key's signature of `mu`, which must come from
                /// this key's [`key_hash`](Self::key_hash).
                pub fn verify_mu(&self, mu: &Mu, signature: &[u8]) -> Result<(), VerifyError> {
                    Self::check(self.as_bytes(), mu, &Signature::new::<P>(signature)?)
                }

                /// The key's hash is off the stack again before the polynomials come.
                #[inline(never)]
                fn mu(&self, message: &[u8], context: Context<'_>) -> Mu {
                    self.key_hash().mu(message, context)
                }
            }

            impl<P: ParameterSet> Verifier for $key<'_, P> {
                fn verify_with_context(
                    &self,
                    message: &[u8],
                    signature: &[u8],
                    context: Context<'_>,
                ) -> Result<(), VerifyError> {
                    self.verify_mu(&self.mu(message, context), signature)
                }
            }

            impl<P: ParameterSet> StreamingVerifier for $key<'_, P> {
                type Verification<'a>
                    = Verification<'a>
                where
                    Self: 'a;

                #[inline(always)]
                fn begin_with_context<'a>(
                    &'a self,
                    signature: &'a [u8],
                    context: Context<'_>,
                ) -> Result<Verification<'a>, VerifyError> {
                    Ok(Verification {
                        signature: Signature::new::<P>(signature)?,
                        hasher: self.key_hash().mu_hasher(context),
                        key: self.as_bytes(),
                        check: Some(Self::check),
                    })
                }
            }
        };
    };
}
pub(crate) use verifier;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::codec::{pack, packed_len};
    use crate::{MlDsa44, MlDsa65, MlDsa87};

    /// With rows that are all zero, any z matches the commitment, so only its size can fail.
    fn verdict<P: ParameterSet>(last_of_z: i32) -> Result<(), VerifyError> {
        let (mu, mut buffer) = (Mu::from_bytes([1; 64]), [0; MlDsa87::SIGNATURE_LEN]);
        let mut hash = Shake256::new();
        hash.absorb(mu.as_bytes()).absorb(&buffer[..P::K * packed_len(P::W1_BITS)]);
        let (commitment, rest) = buffer.split_at_mut(P::COMMITMENT_LEN);
        hash.finish(commitment);
        let mut z = [0; 7 * 256];
        z[P::L * 256 - 1] = last_of_z;
        pack(&z[..P::L * 256], P::Z_BITS, rest, |z| P::GAMMA1 - z);
        Signature::new::<P>(&buffer[..P::SIGNATURE_LEN])?.check::<P>(&mu, |_, _, _, w| w.clear())
    }

    fn check_bound<P: ParameterSet>(bound: i32) {
        for sign in [1, -1] {
            assert_eq!(verdict::<P>(sign * (bound - 1)), Ok(()));
            assert_eq!(verdict::<P>(sign * bound), Err(VerifyError::Mismatch));
        }
    }

    #[test]
    fn z_must_be_below_gamma1_minus_beta() {
        check_bound::<MlDsa44>((1 << 17) - 78);
        check_bound::<MlDsa65>((1 << 19) - 196);
        check_bound::<MlDsa87>((1 << 19) - 120);
    }
}
