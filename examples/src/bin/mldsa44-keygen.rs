//! Benchmark: ML-DSA-44 key generation, from the seed to the expanded key.

#![no_std]
#![no_main]

use pqmote::Secret;
use pqmote::mldsa::{ExpandedKey, MlDsa44, ParameterSet};
use pqmote_firmware::kex::{Recorded, expect_message};
use pqmote_firmware::mldsa::Refusal;
use pqmote_firmware::{arch, harness};

static KEY: arch::Lent<Secret<{ MlDsa44::EXPANDED_KEY_LEN }>> = arch::Lent::empty();

fn generate([seed, expected]: &[&[u8]; 2]) -> Result<(), Refusal> {
    KEY.with(|storage| {
        let key = ExpandedKey::<MlDsa44>::generate(&mut Recorded(seed), storage);
        expect_message(key.map_err(Refusal::Key)?.expose(), expected).or(Err(Refusal::OtherResult))
    })
}

#[arch::entry]
fn main() -> ! {
    KEY.lend(&mut Secret::zeroed(), || harness::run(generate))
}
