//! Whether a private key meets the conditions of key generation (algorithm 5).
//!
//! `fn-dsa` checks a key only modulo q. With one that is not a short basis of its lattice, the
//! signer would look for a short signature for ever.

use core::f64::consts::PI;

use zeroize::Zeroizing;

use crate::ParameterSet;
use crate::codec::Quad;
use crate::ring::{self, Q, centre};

/// 1.17^2 q is 16822.4. Rounding up allows for generators that work in fixed point.
const NORM_LIMIT: f64 = 16823.0;

/// Room for either parameter set.
type Coefficients = Zeroizing<[i16; 1024]>;

/// `body` is f, g and F as encoded, and `public` is g / f.
pub(super) fn is_trapdoor<P: ParameterSet>(body: &[u8], public: &[Quad]) -> bool {
    let (f, rest) = body.split_at(P::N * P::SHORT_BITS / 8);
    let (g, big_f) = rest.split_at(f.len());
    let (f, g, big_f) = (decode(f, P::SHORT_BITS), decode(g, P::SHORT_BITS), decode(big_f, 8));
    let (f, g, big_f) = (&f[..P::N], &g[..P::N], &big_f[..P::N]);

    let (mut poly, mut big_g) = (P::ZERO, Coefficients::new([0; _]));
    poly.as_mut().as_flattened_mut().copy_from_slice(big_f);
    ring::multiply_by_key::<P>(&mut poly, public);
    for (to, from) in big_g.iter_mut().zip(poly.as_mut().as_flattened()) {
        *to = centre((*from).into()) as i16;
    }
    zeroize::Zeroize::zeroize(poly.as_mut().as_flattened_mut());

    let solves_ntru = (0..P::N).all(|at| {
        product_at(f, &big_g[..P::N], at) - product_at(g, big_f, at) == if at == 0 { Q } else { 0 }
    });
    let norm: f64 = f.iter().chain(g).map(|x| f64::from(x * x)).sum();
    solves_ntru && norm < NORM_LIMIT && orthogonal_norm(f, g) < NORM_LIMIT
}

/// Values of `bits` bits each, in two's complement.
fn decode(bytes: &[u8], bits: usize) -> Coefficients {
    let mut out = Coefficients::new([0; _]);
    for (value, at) in out.iter_mut().zip((0..8 * bytes.len()).step_by(bits)) {
        let pair = i16::from_be_bytes([bytes[at / 8], *bytes.get(at / 8 + 1).unwrap_or(&0)]);
        *value = (pair << (at % 8)) >> (16 - bits);
    }
    out
}

/// One coefficient of a b modulo x^n + 1. Bounds: below 1024 * 32 * 6145 < 2^28 here.
fn product_at(a: &[i16], b: &[i16], at: usize) -> i32 {
    let dot = |a: &[i16], b: &[i16]| -> i32 {
        a.iter().zip(b.iter().rev()).map(|(a, b)| i32::from(*a) * i32::from(*b)).sum()
    };
    dot(&a[..=at], &b[..=at]) - dot(&a[at + 1..], &b[at + 1..])
}

/// The squared norm of the second Gram-Schmidt vector: the mean of q^2 / (|f|^2 + |g|^2) over the
/// roots of x^n + 1. They come in conjugate pairs, so half of them suffice.
fn orthogonal_norm(f: &[i16], g: &[i16]) -> f64 {
    let mut root = Complex::at_angle(PI / f.len() as f64);
    let (step, mut sum) = (root.times(root), 0.0);
    for _ in 0..f.len() / 2 {
        sum += f64::from(Q * Q) / (root.squared_value_of(f) + root.squared_value_of(g));
        root = root.times(step);
    }
    sum / (f.len() / 2) as f64
}

#[derive(Clone, Copy)]
struct Complex(f64, f64);

impl Complex {
    /// By the series of e^(i angle), as `core` has no sine. Bounds: `angle` <= pi / 512.
    fn at_angle(angle: f64) -> Self {
        (1..8).rev().fold(Self(1.0, 0.0), |tail, term| {
            tail.times(Self(0.0, angle / f64::from(term))).plus(1.0)
        })
    }

    fn plus(self, real: f64) -> Self {
        Self(self.0 + real, self.1)
    }

    fn times(self, other: Self) -> Self {
        Self(self.0 * other.0 - self.1 * other.1, self.0 * other.1 + self.1 * other.0)
    }

    /// |poly(self)|^2.
    fn squared_value_of(self, poly: &[i16]) -> f64 {
        let horner = |sum: Self, coefficient: &i16| sum.times(self).plus((*coefficient).into());
        let Self(real, imaginary) = poly.iter().rev().fold(Self(0.0, 0.0), horner);
        real * real + imaginary * imaginary
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_orthogonal_norm_matches_a_closed_form() {
        // |a + b z|^2 = a^2 + b^2 + 2 a b cos t, and the mean of its inverse is 1 / (a^2 - b^2).
        let (mut f, g) = ([0; 512], [0; 512]);
        (f[0], f[1]) = (5, 3);
        let ratio = orthogonal_norm(&f, &g) * 16.0 / f64::from(Q * Q);
        assert!((ratio - 1.0).abs() < 1e-9, "{ratio}");
    }
}
