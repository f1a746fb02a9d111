//! Verifies an image, copies it to where it runs, and jumps to it.

#![no_std]
#![no_main]

use emulated::{BOOTLOADER, Flash};

/// The boot loader has the flash before the boot state.
const LEN: u32 = BOOTLOADER.layout().state.start;

#[cortex_m_rt::entry]
fn main() -> ! {
    emulated::start_log();
    // SAFETY: this is a Cortex-M4, straight from reset.
    let image = unsafe {
        config::mpu::with_code_only_below::<LEN, _>(|| BOOTLOADER.boot(Flash::open(), || {}))
    };
    let image = image.expect("an image that boots");
    let standing = if image.is_on_trial { "on trial" } else { "confirmed" };
    log::info!("boot loader: starting release {}, {standing}", image.sequence_number);
    // SAFETY: this runs from reset, and has started no peripheral.
    unsafe { image.start() }
}
