//! Generators of the older `rand_core`s, behind their wrappers.

use std::num::NonZeroU32;

use pqmote::mldsa::{MlDsa44, SeedKey};
use pqmote::rand_core::{TryCryptoRng, TryRng};
use pqmote::rng::{Rand06, Rand09};

/// Counts up to 44 and then fails. Its other methods panic, as those of a failing HAL would.
#[derive(Default)]
struct Counting(u8);

impl Counting {
    fn fill(&mut self, bytes: &mut [u8]) -> Result<(), NonZeroU32> {
        for byte in bytes {
            self.0 += 1;
            *byte = self.0;
        }
        if self.0 <= 44 { Ok(()) } else { Err(NonZeroU32::MAX) }
    }
}

impl rand_core_06::RngCore for Counting {
    fn next_u32(&mut self) -> u32 {
        panic!("it cannot report a failure")
    }

    fn next_u64(&mut self) -> u64 {
        panic!("it cannot report a failure")
    }

    fn fill_bytes(&mut self, _: &mut [u8]) {
        panic!("it cannot report a failure")
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), rand_core_06::Error> {
        Ok(self.fill(bytes)?)
    }
}

impl rand_core_06::CryptoRng for Counting {}

impl rand_core_09::TryRngCore for Counting {
    type Error = NonZeroU32;

    fn try_next_u32(&mut self) -> Result<u32, NonZeroU32> {
        Err(NonZeroU32::MIN)
    }

    fn try_next_u64(&mut self) -> Result<u64, NonZeroU32> {
        Err(NonZeroU32::MIN)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), NonZeroU32> {
        self.fill(bytes)
    }
}

impl rand_core_09::TryCryptoRng for Counting {}

fn passes_on_bytes_and_failures(rng: &mut impl TryCryptoRng) {
    let key = SeedKey::<MlDsa44>::generate(rng).unwrap();
    assert_eq!(key.expose_seed()[..], Vec::from_iter(1..=32));
    assert_eq!(rng.try_next_u32().unwrap().to_le_bytes(), [33, 34, 35, 36]);
    assert_eq!(rng.try_next_u64().unwrap().to_le_bytes(), [37, 38, 39, 40, 41, 42, 43, 44]);
    assert!(rng.try_next_u32().unwrap_err().to_string().contains("4294967295"));
    assert!(SeedKey::<MlDsa44>::generate(rng).is_err());
}

#[test]
fn a_generator_of_0_6_is_owned_or_lent() {
    passes_on_bytes_and_failures(&mut Rand06(Counting::default()));
    assert!(Rand06(&mut Counting(44)).try_next_u32().is_err());
}

#[test]
fn a_generator_of_0_9_may_fail() {
    passes_on_bytes_and_failures(&mut Rand09(Counting::default()));
}
