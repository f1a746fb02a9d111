//! Vector readers and mocks for pqmote's own tests. Nothing here is safe for a real key.

/// The methods of `TryRng` that follow from `try_fill_bytes`.
macro_rules! words_from_bytes {
    () => {
        fn try_next_u32(&mut self) -> Result<u32, Self::Error> {
            rand_core::utils::next_word_via_fill(self)
        }

        fn try_next_u64(&mut self) -> Result<u64, Self::Error> {
            rand_core::utils::next_word_via_fill(self)
        }
    };
}

pub mod counter;
mod failing_rng;
pub mod falcon;
pub mod fixture;
mod flash;
pub mod kex;
pub mod link;
pub mod lms;
pub mod loopback;
pub mod mcuboot;
pub mod multivariate;
mod replay_rng;
mod rng;
pub mod sig;
pub mod suit;
#[cfg(feature = "tls")]
pub mod tls;
mod unit;
pub mod vectors;
pub mod walnut;
pub mod x509;

pub use failing_rng::FailingRng;
pub use flash::{AsyncFlash, MockFlash, PowerCut, Tear, block_on, poll_at_most};
pub use lms::RamStore;
pub use pqmote_core::hash;
pub use replay_rng::ReplayRng;
pub use rng::SeededRng;
pub use unit::MockUnit;

/// A proptest configuration that runs the same `cases` every time.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        failure_persistence: None,
        rng_seed: proptest::test_runner::RngSeed::Fixed(8554),
        ..Default::default()
    }
}

/// A copy of `bytes` with this bit flipped. Bit 0 is the lowest of the first byte.
pub fn flipped(bytes: &[u8], bit: usize) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    bytes[bit / 8] ^= 1 << (bit % 8);
    bytes
}

/// Every hash function with standard LMS type codes.
pub const STANDARD_HASHES: [hash::HashFunction; 4] = {
    use hash::HashFunction::*;
    [Sha256, Sha256_192, Shake256, Shake256_192]
};

/// Evaluates `$body` with `$hash` bound to the software implementation of `$function`.
#[macro_export]
macro_rules! with_hash {
    ($function:expr, |$hash:ident| $body:expr) => {{
        use $crate::hash::{AsconHash256, Bits192, HashFunction, Sha3_256, Sha256, Shake256};
        $crate::with_hash!(@each $function, $hash, $body,
            Sha256 => Sha256,
            Sha256_192 => Bits192(Sha256),
            Shake256 => Shake256,
            Shake256_192 => Bits192(Shake256),
            Sha3_256 => Sha3_256,
            AsconHash256 => AsconHash256)
    }};
    (@each $function:expr, $hash:ident, $body:expr, $($name:ident => $value:expr),*) => {
        match $function {
            $(HashFunction::$name => {
                let $hash = $value;
                $body
            })*
            other => panic!("no software hash for {other:?}"),
        }
    };
}
