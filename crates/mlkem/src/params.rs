//! The parameter sets (section 8).

use core::fmt::Debug;

use pqmote_core::keccak;
use pqmote_kex::Error;
use pqmote_kex::scheme::as_array;

use crate::codec::POLY_LEN;
use crate::ntt::Transform;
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

    /// The stack of `pke::encrypt`, which no decryption exceeds, and that of `pke::generate`.
    const STACK: usize = (Self::K + 1) * size_of::<Poly>() + 736 + keccak::STACK_LEN;
    const KEY_STACK: usize = Self::STACK + 112;

    /// K transforms.
    type Vector: AsMut<[Transform]>;
    const ZERO_VECTOR: Self::Vector;

    type KeyBytes: Bytes;
    type CiphertextBytes: Bytes;
    type ExpandedBytes: Bytes;
}

/// A byte array of a set's length. With the length in the type, no bounds check is left to panic.
pub trait Bytes: AsRef<[u8]> + AsMut<[u8]> + Copy + Debug + Eq + 'static {
    const ZERO: Self;

    fn exactly(input: &[u8]) -> Result<&Self, Error>;

    fn front_of(out: &mut [u8]) -> Result<&mut Self, Error>;

    /// For a part of a longer array, whose length the compiler sees.
    #[inline(always)]
    fn part(part: &[u8]) -> &Self {
        Self::exactly(part).expect("the part has this length")
    }

    /// As `part`.
    #[inline(always)]
    fn part_mut(part: &mut [u8]) -> &mut Self {
        Self::front_of(part).expect("the part has this length")
    }
}

impl<const N: usize> Bytes for [u8; N] {
    const ZERO: Self = [0; N];

    #[inline(always)]
    fn exactly(input: &[u8]) -> Result<&Self, Error> {
        as_array(input)
    }

    #[inline(always)]
    fn front_of(out: &mut [u8]) -> Result<&mut Self, Error> {
        out.first_chunk_mut().ok_or(Error::BufferTooSmall { needed: N })
    }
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

            type Vector = [Transform; $k];
            const ZERO_VECTOR: Self::Vector = [Transform::ZERO; $k];

            type KeyBytes = [u8; Self::ENCAPSULATION_KEY_LEN];
            type CiphertextBytes = [u8; Self::CIPHERTEXT_LEN];
            type ExpandedBytes = [u8; Self::EXPANDED_KEY_LEN];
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
