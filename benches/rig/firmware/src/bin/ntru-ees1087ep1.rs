//! Benchmark: NTRUEncrypt's three operations with ees1087ep1.

#![no_std]
#![no_main]

#[pqmote_firmware::arch::entry]
fn main() -> ! {
    pqmote_firmware::ntru::main::<pqmote::ntru::Ees1087Ep1>()
}
