//! Logs the dead stack of the other parameter sets, hashes and cipher suites.

#![no_std]
#![no_main]

use pqmote_firmware::{arch, residue};

#[arch::entry]
fn main() -> ! {
    residue::run(pqmote_residue::more::<residue::Chip>)
}
