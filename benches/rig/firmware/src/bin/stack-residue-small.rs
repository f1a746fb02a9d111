//! Logs the dead stack of the operations that fit 16 KB of RAM.

#![no_std]
#![no_main]

use pqmote_firmware::{arch, residue};

#[arch::entry]
fn main() -> ! {
    residue::run(pqmote_residue::small::<residue::Chip>)
}
