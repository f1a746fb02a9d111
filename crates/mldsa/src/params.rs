//! The parameter sets (section 4).

use core::fmt::Debug;

use pqmote_core::keccak;

use crate::codec::{T0_BITS, T1_BITS, packed_len};
use crate::ntt::Transform;
use crate::poly::Poly;
use crate::prepared_key;
use crate::sample::Entry;

/// [`MlDsa44`], [`MlDsa65`] or [`MlDsa87`].
pub trait ParameterSet: Internals + Copy + Debug + 'static {
    /// The name in FIPS 204, such as `ML-DSA-44`.
    const NAME: &'static str;
    /// The bytes in a public key.
    const PUBLIC_KEY_LEN: usize = 32 + Self::K * packed_len(T1_BITS);
    /// The bytes in a prepared public key.
    const PREPARED_KEY_LEN: usize = prepared_key::len(Self::K, Self::L);
    /// The bytes in an expanded private key.
    const EXPANDED_KEY_LEN: usize = 128 + Self::SECRETS_LEN + Self::K * packed_len(T0_BITS);
    /// The bytes that [`with_workspace`](crate::ExpandedKey::with_workspace) takes.
    const WORKSPACE_LEN: usize = Self::K * Self::L * size_of::<Entry>();
    /// The bytes in a signature.
    const SIGNATURE_LEN: usize = Self::COMMITMENT_LEN + Self::Z_LEN + Self::OMEGA + Self::K;
}

/// Users cannot name this trait, so they cannot add a set.
pub trait Internals {
    const K: usize;
    const L: usize;
    const ETA: i32;
    const TAU: usize;
    const GAMMA1: i32;
    const GAMMA2: i32;
    const OMEGA: usize;
    /// The bytes in c̃.
    const COMMITMENT_LEN: usize;

    const BETA: i32 = Self::TAU as i32 * Self::ETA;
    /// The number of values that a coefficient of w1 can have.
    #[expect(clippy::integer_division_remainder_used, reason = "evaluated at compile time")]
    const STEPS: i32 = (crate::field::Q - 1) / (2 * Self::GAMMA2);
    const S_BITS: usize = bit_len(2 * Self::ETA);
    const Z_BITS: usize = bit_len(2 * Self::GAMMA1 - 1);
    const W1_BITS: usize = bit_len(Self::STEPS - 1);
    /// The bytes in s1 and s2 together.
    const SECRETS_LEN: usize = (Self::L + Self::K) * packed_len(Self::S_BITS);
    const Z_LEN: usize = Self::L * packed_len(Self::Z_BITS);

    /// The stack of generating or checking a key, and that of signing.
    const KEY_STACK: usize = (Self::K + 1) * size_of::<Poly>() + 1280 + keccak::STACK_LEN;
    const SIGN_STACK: usize = (Self::K + 2) * size_of::<Poly>() + 1200 + keccak::STACK_LEN;

    type VectorK: AsMut<[Poly]>;
    const ZERO_K: Self::VectorK;
    type VectorL: AsMut<[Transform]>;
    const ZERO_L: Self::VectorL;

    /// An expanded private key, and then its public key.
    type KeyPair: AsRef<[u8]> + AsMut<[u8]>;
    const BLANK_PAIR: Self::KeyPair;
}

const fn bit_len(largest: i32) -> usize {
    largest.ilog2() as usize + 1
}

macro_rules! parameter_set {
    ($(#[$doc:meta])* $set:ident, $name:literal, $($constant:ident: $type:ty = $value:expr),*) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
        pub struct $set;

        impl ParameterSet for $set {
            const NAME: &'static str = $name;
        }

        impl Internals for $set {
            $(const $constant: $type = $value;)*

            type VectorK = [Poly; Self::K];
            const ZERO_K: Self::VectorK = [Poly::ZERO; _];
            type VectorL = [Transform; Self::L];
            const ZERO_L: Self::VectorL = [Transform::ZERO; _];

            type KeyPair = [u8; Self::EXPANDED_KEY_LEN + Self::PUBLIC_KEY_LEN];
            const BLANK_PAIR: Self::KeyPair = [0; _];
        }
    };
}

parameter_set!(
    /// ML-DSA-44, in NIST's security category 2.
    MlDsa44, "ML-DSA-44",
    K: usize = 4, L: usize = 4, ETA: i32 = 2, TAU: usize = 39, OMEGA: usize = 80,
    GAMMA1: i32 = 1 << 17, GAMMA2: i32 = 95_232, COMMITMENT_LEN: usize = 32
);
parameter_set!(
    /// ML-DSA-65, in category 3.
    MlDsa65, "ML-DSA-65",
    K: usize = 6, L: usize = 5, ETA: i32 = 4, TAU: usize = 49, OMEGA: usize = 55,
    GAMMA1: i32 = 1 << 19, GAMMA2: i32 = 261_888, COMMITMENT_LEN: usize = 48
);
parameter_set!(
    /// ML-DSA-87, in category 5.
    MlDsa87, "ML-DSA-87",
    K: usize = 8, L: usize = 7, ETA: i32 = 2, TAU: usize = 60, OMEGA: usize = 75,
    GAMMA1: i32 = 1 << 19, GAMMA2: i32 = 261_888, COMMITMENT_LEN: usize = 64
);

#[cfg(feature = "self-test")]
parameter_set!(
    /// ML-DSA-44 with no margin for z and w. Some of its signatures fail only the check of z's size.
    WithoutMargin, "ML-DSA-44 without β",
    K: usize = 4, L: usize = 4, ETA: i32 = 2, TAU: usize = 39, OMEGA: usize = 80,
    GAMMA1: i32 = 1 << 17, GAMMA2: i32 = 95_232, COMMITMENT_LEN: usize = 32, BETA: i32 = 0
);

/// The largest `K`, `COMMITMENT_LEN` and `Z_BITS` of any set, for sizing buffers.
pub(crate) const MAX_K: usize = MlDsa87::K;
pub(crate) const MAX_COMMITMENT_LEN: usize = MlDsa87::COMMITMENT_LEN;
pub(crate) const MAX_Z_BITS: usize = MlDsa87::Z_BITS;
