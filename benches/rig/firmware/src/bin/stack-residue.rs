//! Logs the dead stack of each kind of operation that needs more than 16 KB of RAM.

#![no_std]
#![no_main]

use pqmote_firmware::{arch, residue};

#[arch::entry]
fn main() -> ! {
    residue::run(pqmote_residue::large::<residue::Chip>)
}
