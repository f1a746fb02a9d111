//! The curves P-256 and P-384 (SP 800-186, section 3.2.1), and ECDSA on them.
//!
//! Both are y^2 = x^3 - 3 x + b, and have a prime order. Coordinates are in Montgomery form, and
//! always below the prime.

mod affine;
pub mod ecdsa;
mod jacobian;
mod p256;
mod p384;

pub use self::affine::{Point, Scalar};
pub use self::p256::P256;
pub use self::p384::P384;
use crate::Number;
use crate::montgomery::Modulus;

/// A curve whose numbers have `N` words.
pub trait Curve<const N: usize>: Copy {
    const FIELD: &'static Modulus<N>;
    const ORDER: &'static Modulus<N>;
    const B: &'static Number<N>;
    /// x and y of 1, 3 and so on to 15 times the generator.
    const MULTIPLES: &'static [[Number<N>; 2]; 8];

    fn mul(a: &Number<N>, b: &Number<N>) -> Number<N>;
    fn square(a: &Number<N>) -> Number<N>;
    fn add(a: &Number<N>, b: &Number<N>) -> Number<N>;
    fn sub(a: &Number<N>, b: &Number<N>) -> Number<N>;
}

const fn multiples<const N: usize>(field: &Modulus<N>, hex: [&str; 16]) -> [[Number<N>; 2]; 8] {
    let (mut table, mut at) = ([[Number::ZERO; 2]; 8], 0);
    while at < hex.len() {
        table[at >> 1][at & 1] = field.constant(Number::from_hex(hex[at]));
        at += 1;
    }
    table
}
