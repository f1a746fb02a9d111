//! The control of `no-panic`: it reads a byte that the signature may not have.

#![no_std]
#![no_main]

use pqmote_firmware::unknown::{any, keep, link_all};

fn first_byte() -> Option<()> {
    let signature: &[u8] = any();
    keep(signature[0]);
    Some(())
}

#[pqmote_firmware::arch::entry]
fn main() -> ! {
    link_all(&[first_byte])
}
