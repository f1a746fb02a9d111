//! The boot loader of an nRF52840.

#![no_std]
#![no_main]

use embassy_nrf::{nvmc::Nvmc, pac, peripherals::NVMC};
use panic_reset as _;

const BOOTLOADER: config::Bootloader = config::bootloader(pqmote::suit::layout!("../../layout.x"));
/// The boot loader has the flash before the boot state.
const LEN: u32 = BOOTLOADER.layout().state.start;

pqmote::suit::small_memory_functions!();

#[cortex_m_rt::entry]
fn main() -> ! {
    // Until the next reset, nothing can write to the boot loader.
    let region = pac::ACL.acl(0);
    region.addr().write_value(0);
    region.size().write_value(LEN);
    region.perm().write(|it| it.set_write(pac::acl::vals::Write::Disable));

    // SAFETY: nothing else here uses the flash controller.
    let flash = Nvmc::new(unsafe { NVMC::steal() });
    // A watchdog that the application has started goes on running after a reset.
    let feed = || pac::WDT.rr(0).write(|it| it.set_rr(pac::wdt::vals::Rr::Reload));
    // SAFETY: this is a Cortex-M4, straight from reset.
    match unsafe { config::mpu::with_code_only_below::<LEN, _>(|| BOOTLOADER.boot(flash, feed)) } {
        // SAFETY: this runs from reset, and has started no peripheral.
        Ok(image) => unsafe { image.start() },
        Err(_) => cortex_m::peripheral::SCB::sys_reset(),
    }
}
