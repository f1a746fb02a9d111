//! GF(32) and GF(256). An element is an integer whose bit `k` is the coefficient of `x^k`.

use core::fmt::Debug;
use core::ops::{Add, Mul};

/// An element of a field of characteristic 2, where subtracting is adding.
pub trait Field: Copy + Debug + Eq + Add<Output = Self> + Mul<Output = Self> {
    /// The field has `2^BITS` elements.
    const BITS: usize;
    /// 0.
    const ZERO: Self;
    /// 1.
    const ONE: Self;

    /// The element with these coefficients, if `bits` is below `2^BITS`.
    fn new(bits: u8) -> Option<Self>;

    /// Its coefficients.
    fn bits(self) -> u8;

    /// `1 / self`, unless it is zero.
    fn inverse(self) -> Option<Self> {
        // The exponent 2^BITS - 2 is 2 + 4 + ... + 2^(BITS - 1).
        let (mut square, mut product) = (self, Self::ONE);
        for _ in 1..Self::BITS {
            square = square * square;
            product = product * square;
        }
        (self != Self::ZERO).then_some(product)
    }
}

/// `a * b` modulo `modulus`. Bounds: `a` is of lower degree than `modulus`.
pub(crate) const fn multiply(a: u8, mut b: u8, modulus: u16) -> u8 {
    let (mut multiple, mut product) = (a as u16, 0);
    while b != 0 {
        product ^= multiple * (b & 1) as u16;
        multiple <<= 1;
        multiple ^= modulus * (multiple >> modulus.ilog2());
        b >>= 1;
    }
    product as u8
}

macro_rules! binary_field {
    ($(#[$doc:meta])* $name:ident, $modulus:literal) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "defmt", derive(defmt::Format))]
        pub struct $name(u8);

        impl $name {
            pub(crate) const MODULUS: u16 = $modulus;
        }

        impl Field for $name {
            const BITS: usize = Self::MODULUS.ilog2() as usize;
            const ZERO: Self = Self(0);
            const ONE: Self = Self(1);

            fn new(bits: u8) -> Option<Self> {
                (u16::from(bits) >> Self::BITS == 0).then_some(Self(bits))
            }

            fn bits(self) -> u8 {
                self.0
            }
        }

        impl Add for $name {
            type Output = Self;

            #[expect(clippy::suspicious_arithmetic_impl, reason = "coefficients add modulo 2")]
            fn add(self, other: Self) -> Self {
                Self(self.0 ^ other.0)
            }
        }

        impl Mul for $name {
            type Output = Self;

            fn mul(self, other: Self) -> Self {
                Self(multiply(self.0, other.0, Self::MODULUS))
            }
        }
    };
}

binary_field! {
    /// GF(32), modulo `x^5 + x^2 + 1`.
    Gf32, 0x25
}

binary_field! {
    /// GF(256), modulo `x^8 + x^4 + x^3 + x + 1`.
    Gf256, 0x11B
}
