//! Benchmark: hedged ML-DSA-87 signing, with the checks of the expanded key.

#![no_std]
#![no_main]

use pqmote::mldsa::{MlDsa87, ParameterSet};
use pqmote_firmware::arch::{Lent, entry};
use pqmote_firmware::{harness, mldsa};

static OUT: Lent<[u8; MlDsa87::SIGNATURE_LEN]> = Lent::empty();

#[entry]
fn main() -> ! {
    OUT.lend(&mut [0; _], || {
        harness::run(|fields| OUT.with(|out| mldsa::sign::<MlDsa87>(fields, out)))
    })
}
