//! Benchmark: ML-KEM-768 encapsulation, with the check of the encoded key.

#![no_std]
#![no_main]

use pqmote::mlkem::{EncapsulationKey, MlKem768, ParameterSet};
use pqmote_firmware::arch::{Lent, entry};
use pqmote_firmware::harness;
use pqmote_firmware::kex::{Recorded, Refusal, expect_message, expect_shared};

static OUT: Lent<[u8; MlKem768::CIPHERTEXT_LEN]> = Lent::empty();

fn encapsulate([key, random, expected, secret]: &[&[u8]; 4]) -> Result<(), Refusal> {
    OUT.with(|out| {
        let key = EncapsulationKey::<MlKem768>::new(key)?;
        let (shared, ciphertext) = key.encapsulate(&mut Recorded(random), out)?;
        expect_message(ciphertext, expected)?;
        expect_shared(&shared, secret)
    })
}

#[entry]
fn main() -> ! {
    OUT.lend(&mut [0; _], || harness::run(encapsulate))
}
