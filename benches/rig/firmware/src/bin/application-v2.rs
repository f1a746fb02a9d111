//! Version 2 of the application that the bootloader installs and starts.

#![no_std]
#![no_main]

#[pqmote_firmware::arch::entry]
fn main() -> ! {
    pqmote_firmware::update::application::run(2)
}
