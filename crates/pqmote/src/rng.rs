//! Wrappers for the generators of HALs, most of which implement an older `rand_core`.
//!
//! They take only a generator that is marked as cryptographic, and pass its failures on.

use core::fmt;

use rand_core::{TryCryptoRng, TryRng, utils};

/// A generator of `rand_core` 0.6, as one that pqmote takes: `Rand06(hal_rng)`.
#[cfg(feature = "rand-core-06")]
pub struct Rand06<R>(pub R);

/// A generator of `rand_core` 0.9, as one that pqmote takes: `Rand09(hal_rng)`.
#[cfg(feature = "rand-core-09")]
pub struct Rand09<R>(pub R);

/// The error of a wrapped generator.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Failed<E>(pub E);

impl<E: fmt::Display> fmt::Display for Failed<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the generator failed: {}", self.0)
    }
}

impl<E: fmt::Debug + fmt::Display> core::error::Error for Failed<E> {}

/// Words come from bytes too, since 0.6 can report a failure only there.
macro_rules! wrap {
    ($wrapper:ident, $error:ty, $($bounds:tt)+) => {
        impl<R: $($bounds)+> TryRng for $wrapper<R> {
            type Error = Failed<$error>;

            fn try_next_u32(&mut self) -> Result<u32, Self::Error> {
                utils::next_word_via_fill(self)
            }

            fn try_next_u64(&mut self) -> Result<u64, Self::Error> {
                utils::next_word_via_fill(self)
            }

            fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Self::Error> {
                self.0.try_fill_bytes(bytes).map_err(Failed)
            }
        }

        impl<R: $($bounds)+> TryCryptoRng for $wrapper<R> {}

        pqmote_core::opaque_debug!([R] $wrapper<R>);
    };
}

#[cfg(feature = "rand-core-06")]
wrap!(Rand06, rand_core_06::Error, rand_core_06::CryptoRngCore);
#[cfg(feature = "rand-core-09")]
wrap!(Rand09, R::Error, rand_core_09::TryCryptoRng);
