//! The parameter sets (section 8).

use core::fmt::Debug;

use crate::codec::POLY_LEN;
use crate::poly::Poly;

/// [`MlKem512`], [`MlKem768`] or [`MlKem1024`].
pub trait ParameterSet: Internals + Copy + Debug {
    /// The bytes in an encapsulation key.
    const ENCAPSULATION_KEY_LEN: usize = POLY_LEN * Self::K + 32;
    /// The bytes in an expanded decapsulation key.
    const EXPANDED_KEY_LEN: usize = 2 * POLY_LEN * Self::K + 96;
    /// The bytes in a ciphertext.
    const CIPHERTEXT_LEN: usize = 32 * (Self::DU * Self::K + Self::DV);
}

/// Users cannot name this trait, so they cannot add a set.
pub trait Internals {
    const K: usize;
    const ETA1: usize;
    const ETA2: usize = 2;
    const DU: usize;
    const DV: usize;

    /// K polynomials.
    type Vector: AsMut<[Poly]>;
    const ZERO_VECTOR: Self::Vector;

    /// An encapsulation key.
    type KeyBytes: AsRef<[u8]> + AsMut<[u8]>;
    const BLANK_KEY: Self::KeyBytes;
}

macro_rules! parameter_set {
    ($(#[$doc:meta])* $name:ident: $k:literal, $eta1:literal, $du:literal, $dv:literal) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
        pub struct $name;

        impl ParameterSet for $name {}

        impl Internals for $name {
            const K: usize = $k;
            const ETA1: usize = $eta1;
            const DU: usize = $du;
            const DV: usize = $dv;

            type Vector = [Poly; $k];
            const ZERO_VECTOR: Self::Vector = [Poly::ZERO; $k];

            type KeyBytes = [u8; Self::ENCAPSULATION_KEY_LEN];
            const BLANK_KEY: Self::KeyBytes = [0; Self::ENCAPSULATION_KEY_LEN];
        }
    };
}

parameter_set!(
    /// ML-KEM-512, in NIST's security category 1.
    MlKem512: 2, 3, 10, 4
);
parameter_set!(
    /// ML-KEM-768, in category 3, which FIPS 203 recommends as the default.
    MlKem768: 3, 2, 10, 4
);
parameter_set!(
    /// ML-KEM-1024, in category 5.
    MlKem1024: 4, 2, 11, 5
);
