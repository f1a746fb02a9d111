//! Verifies an image, copies it to where it runs, and jumps to it.

#![no_std]
#![no_main]

use client::{DEVICE, ENVELOPE_LEN, TRUST};
use emulated::{Flash, LAYOUT};
use pqmote::suit::{BootState, Error, FlashSlot, SharedFlash, Updater};

/// Returns the address of an image that is checked.
fn prepare() -> Result<u32, Error> {
    let (flash, run) = (&SharedFlash::new(Flash::open()), LAYOUT.run.ok_or(Error::NoImage)?);
    let mut state = BootState::open(flash, LAYOUT.state)?;
    let mut updater = Updater::from_layout(&TRUST, &DEVICE, &mut state, flash, &LAYOUT)?;
    let buffer = &mut [0; ENVELOPE_LEN];
    let boot = updater.boot_into(buffer, &mut FlashSlot::new(flash, run.clone())?)?;
    let standing = if boot.is_on_trial { "on trial" } else { "confirmed" };
    log::info!("boot loader: starting release {}, {standing}", boot.sequence_number);
    Ok(LAYOUT.flash_base + run.start)
}

#[cortex_m_rt::entry]
fn main() -> ! {
    emulated::start_log();
    let address = prepare().expect("an image that boots");
    // SAFETY: a signed image starts there with its vector table, and no interrupt is enabled.
    unsafe {
        (*cortex_m::peripheral::SCB::PTR).vtor.write(address);
        cortex_m::asm::bootload(address as *const u32)
    }
}
