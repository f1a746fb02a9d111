//! The boot loader of an RP2350. Its flash is a separate chip, which this does not write-protect.

#![no_std]
#![no_main]

use embassy_rp::flash::{Blocking, Flash};
use embassy_rp::{block::ImageDef, watchdog::Watchdog};
use embassy_time::Duration;
use panic_reset as _;

const BOOTLOADER: config::Bootloader = config::bootloader(pqmote::suit::layout!("../../layout.x"));

pqmote::suit::small_memory_functions!();

#[unsafe(link_section = ".start_block")]
#[used]
static IMAGE_DEF: ImageDef = ImageDef::secure_exe();

#[cortex_m_rt::entry]
fn main() -> ! {
    let p = embassy_rp::init(Default::default());
    let flash = Flash::<_, Blocking, { 2 << 20 }>::new_blocking(p.FLASH);
    // Start it here too, if the application feeds it. An update that hangs is then reverted.
    let mut watchdog = Watchdog::new(p.WATCHDOG);
    match BOOTLOADER.boot(flash, || watchdog.feed(Duration::from_secs(8))) {
        // SAFETY: this runs from reset, and has started no transfer.
        Ok(image) => unsafe { image.start() },
        Err(_) => cortex_m::peripheral::SCB::sys_reset(),
    }
}
