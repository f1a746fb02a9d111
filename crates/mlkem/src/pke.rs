//! K-PKE (section 5). One vector and one more polynomial are all that is ever in memory.
//!
//! A transform's product comes divided by R (see `field`).

use pqmote_core::Secret;
use pqmote_core::ct::declassify;
use pqmote_core::keccak::Sha3_512;
use zeroize::Zeroizing;

use crate::codec::{self, Encoded, POLY_LEN};
use crate::field::{Factor, R};
use crate::ntt::{self, PART, Transform};
use crate::params::ParameterSet;
use crate::poly::Poly;
use crate::sample::{Noise, multiply_add_entry};

/// Calls a codec function with the widths that parameter sets have. The other arms compile away.
macro_rules! with_bits {
    ($bits:expr, $function:ident $arguments:tt) => {
        match $bits {
            4 => codec::$function::<4> $arguments,
            5 => codec::$function::<5> $arguments,
            10 => codec::$function::<10> $arguments,
            _ => codec::$function::<11> $arguments,
        }
    };
}

/// The two halves of an output of G.
pub(crate) struct Seeds(Secret<64>);

impl Seeds {
    pub const fn zeroed() -> Self {
        Self(Secret::zeroed())
    }

    /// Becomes G of `first || second` (equation 4.5).
    #[inline(never)]
    pub fn derive(&mut self, first: &[u8; 32], second: &[u8]) {
        Sha3_512::new().absorb(first).absorb(second).finish(self.0.expose_mut());
    }

    #[inline(always)]
    pub fn halves(&self) -> (&[u8; 32], &[u8; 32]) {
        halves(self.0.expose())
    }
}

#[inline(always)]
pub(crate) fn halves(bytes: &[u8; 64]) -> (&[u8; 32], &[u8; 32]) {
    let halves = bytes.as_chunks().0;
    (&halves[0], &halves[1])
}

/// The encoded polynomials at the start of a key, and the bytes after them.
#[inline(always)]
pub(crate) fn split_vector<P: ParameterSet>(key: &[u8]) -> (&[Encoded], &[u8]) {
    let (vector, rest) = key.split_at(P::K * POLY_LEN);
    (vector.as_chunks().0, rest)
}

/// Algorithm 13. It gives each polynomial of the transformed secret to `keep`, in order.
#[inline(never)]
pub(crate) fn generate<P: ParameterSet>(
    d: &[u8; 32],
    public_key: &mut P::KeyBytes,
    keep: &mut dyn FnMut(&Transform),
) {
    let (mut seeds, mut s, mut t) = (Seeds::zeroed(), P::ZERO_VECTOR, Transform::ZERO);
    seeds.derive(d, &[P::K as u8]);
    let (rho, sigma) = seeds.halves();
    // It is the end of the public key.
    declassify(rho);
    let (s, mut noise) = (s.as_mut(), Noise::new(sigma));
    for s in &mut *s {
        ntt::forward(s, |s| noise.add_to(s, P::ETA1));
        keep(s);
    }

    let (encoded, end) = public_key.as_mut().split_at_mut(P::K * POLY_LEN);
    for (i, encoded) in (0..).zip(encoded.as_chunks_mut().0) {
        t.clear();
        ntt::forward(&mut t, |error| noise.add_to(error, P::ETA1));
        // The error is divided by R as the products are. Encoding multiplies both back.
        t.divide_by_r();
        for (j, s) in (0..).zip(&*s) {
            multiply_add_entry(&mut t, rho, [j, i], s);
        }
        codec::encode(&t, const { Factor::new(R) }, encoded);
    }
    end.copy_from_slice(rho);
}

/// Where the polynomials of a ciphertext go. Each is dealt with as soon as it is made.
pub(crate) enum Ciphertext<'a, P: ParameterSet> {
    /// Into a buffer.
    Write(&'a mut P::CiphertextBytes),
    /// Against one that was received. Any difference sets bits of the number.
    Compare(&'a P::CiphertextBytes, &'a mut u32),
}

impl<P: ParameterSet> Ciphertext<'_, P> {
    #[inline(always)]
    fn put(&mut self, poly: &mut Poly, offset: usize, bits: usize) {
        match self {
            Self::Write(out) => with_bits!(bits, compress_to(poly, &mut out.as_mut()[offset..])),
            Self::Compare(received, difference) => {
                let received = &received.as_ref()[offset..];
                **difference |= with_bits!(bits, compressed_difference(poly, received));
            }
        }
    }
}

/// Algorithm 14.
#[inline(never)]
pub(crate) fn encrypt<P: ParameterSet>(
    public_key: &P::KeyBytes,
    message: &[u8; 32],
    randomness: &[u8; 32],
    mut ciphertext: Ciphertext<'_, P>,
) {
    let (t, rest) = split_vector::<P>(public_key.as_ref());
    let rho = &rest.as_chunks().0[0];
    let (mut y, mut sum, mut noise) = (P::ZERO_VECTOR, Poly::ZERO, Noise::new(randomness));
    let y = y.as_mut();
    for y in &mut *y {
        ntt::forward(y, |y| noise.add_to(y, P::ETA1));
    }

    for i in 0..P::K {
        // If the closure borrowed `i`, the compiler would lose the bounds of the offset below.
        let row = i as u8;
        ntt::inverse(&mut sum, |sum| {
            for (j, y) in (0..).zip(&*y) {
                multiply_add_entry(sum, rho, [row, j], y);
            }
        });
        noise.add_to(&mut sum, P::ETA2);
        ciphertext.put(&mut sum, 32 * P::DU * i, P::DU);
        sum.clear();
    }

    ntt::inverse(&mut sum, |sum| {
        for (t, y) in t.iter().zip(&*y) {
            multiply_add_encoded(sum, t, y);
        }
    });
    noise.add_to(&mut sum, P::ETA2);
    codec::add_message(&mut sum, message);
    ciphertext.put(&mut sum, 32 * P::DU * P::K, P::DV);
}

/// Algorithm 15. `multiply_add_secret(sum, u)` adds the secret's next polynomial, times `u`.
#[inline(never)]
pub(crate) fn decrypt<P: ParameterSet>(
    ciphertext: &P::CiphertextBytes,
    message: &mut [u8; 32],
    mut multiply_add_secret: impl FnMut(&mut Transform, &Transform),
) {
    let (mut sum, mut u) = (Poly::ZERO, Transform::ZERO);
    ntt::inverse(
        &mut sum,
        // Inlined late, this closure compiles to other code than a plain loop.
        #[inline(always)]
        |sum| {
            for i in 0..P::K {
                let bytes = &ciphertext.as_ref()[32 * P::DU * i..];
                ntt::forward(&mut u, |u| with_bits!(P::DU, decompress_from(u, bytes)));
                multiply_add_secret(sum, &u);
            }
        },
    );
    let v = &ciphertext.as_ref()[32 * P::DU * P::K..];
    with_bits!(P::DV, subtract_from_decompressed(&mut sum, v));
    codec::compress_to::<1>(&sum, message);
}

/// Adds `encoded * factor / R` to `sum`. Bounds: as [`ntt::multiply_add`].
#[inline(never)]
pub(crate) fn multiply_add_encoded(sum: &mut Transform, encoded: &Encoded, factor: &Transform) {
    let mut part = Zeroizing::new([0; PART]);
    for (index, bytes) in encoded.as_chunks().0.iter().enumerate() {
        codec::decode_part(&mut part, bytes);
        ntt::multiply_add(sum, index, &part, factor);
    }
}
