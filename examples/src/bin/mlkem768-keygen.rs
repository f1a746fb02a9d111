//! Benchmark: ML-KEM-768 key generation, from the seed to both encoded keys.

#![no_std]
#![no_main]

use pqmote::Secret;
use pqmote::mlkem::{ExpandedKey, MlKem768, ParameterSet};
use pqmote_firmware::arch::{Lent, entry};
use pqmote_firmware::harness;
use pqmote_firmware::kex::{Recorded, Refusal, expect_message};

static OUT: Lent<Secret<{ MlKem768::EXPANDED_KEY_LEN }>> = Lent::empty();

fn generate([seed, expected]: &[&[u8]; 2]) -> Result<(), Refusal> {
    OUT.with(|out| {
        let key = ExpandedKey::<MlKem768>::generate(&mut Recorded(seed), out)?;
        expect_message(key.expose(), expected)
    })
}

#[entry]
fn main() -> ! {
    OUT.lend(&mut Secret::zeroed(), || harness::run(generate))
}
