//! The boot loader of a micro:bit with an nRF51. `cargo xtask demo boot` runs it.

#![no_std]
#![no_main]

use cortex_m::peripheral::SCB;
use embassy_nrf::pac;
use microbit::{BOOTLOADER, Flash};
use panic_reset as _;

pqmote::suit::small_memory_functions!();

#[cortex_m_rt::entry]
fn main() -> ! {
    // So no exception reaches `DefaultHandler` before an image is verified.
    cortex_m::interrupt::disable();
    // Until the next reset, nothing can write to the blocks of 4 KB before the boot state.
    pac::MPU.protenset0().write(|it| it.0 = (1 << (BOOTLOADER.layout().state.start / 4096)) - 1);

    // A watchdog that the application has started goes on running after a reset.
    let feed = || pac::WDT.rr(0).write(|it| it.set_rr(pac::wdt::vals::Rr::Reload));
    // SAFETY: nothing else here uses the flash controller.
    match BOOTLOADER.boot(unsafe { Flash::steal() }, feed) {
        // SAFETY: this runs from reset, and has started no peripheral.
        Ok(image) => unsafe { image.start() },
        Err(_) => SCB::sys_reset(),
    }
}

/// A Cortex-M0 cannot move its vector table, so this one passes exceptions on to the image's.
#[unsafe(no_mangle)]
#[unsafe(naked)]
extern "C" fn DefaultHandler() {
    core::arch::naked_asm!(
        "mrs r0, ipsr; lsls r0, #2; ldr r1, =__run; ldr r0, [r1, r0]; bx r0; .ltorg"
    )
}

/// It is not passed on, since it can come from this program. An update that faults is reverted.
#[cortex_m_rt::exception(trampoline = false)]
unsafe fn HardFault() -> ! {
    SCB::sys_reset()
}
