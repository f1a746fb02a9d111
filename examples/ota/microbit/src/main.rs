//! A micro:bit that updates itself over its serial port. `cargo xtask demo boot` runs it.

#![no_std]
#![no_main]

mod serial;

use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

use config::ENVELOPE_LEN;
use cortex_m::peripheral::{NVIC, SCB};
use embassy_nrf::interrupt;
use microbit::{BOOTLOADER, Flash};
use panic_reset as _;
use pqmote::suit::{BootState, Error, Installed, SharedFlash, Updater};

use self::serial::{PIECE_LEN, Serial};

const VERSION: &str = match option_env!("VERSION") {
    Some(version) => version,
    None => "1",
};

static HAS_INTERRUPTS: AtomicBool = AtomicBool::new(false);

#[interrupt]
fn SWI0() {
    HAS_INTERRUPTS.store(true, Relaxed);
}

fn update(serial: &mut Serial, flash: &SharedFlash<Flash>) -> Result<Installed, Error> {
    let mut state = BootState::open(flash, BOOTLOADER.layout().state.clone())?;
    let (received, buffer, mut len) = (&mut [0; ENVELOPE_LEN], &mut [0; ENVELOPE_LEN], 0);
    serial.say(format_args!("version {VERSION} is running, at the stage {:?}", state.stage()));
    while let more @ 1.. = serial.get("update.suit", len as u32, &mut received[len..]).len() {
        len += more;
    }
    // This image has reached the host, so it could fetch a fix. That makes it worth keeping.
    state.confirm()?;

    let mut updater = Updater::for_bootloader(&BOOTLOADER, &mut state, flash)?;
    let mut download = updater.begin(&received[..len], buffer)?;
    let piece = &mut [0; PIECE_LEN];
    while let Some(request) = download.request()
        && let bytes @ [_, ..] = serial.get(request.uri, request.offset, piece)
    {
        download.write(request.offset, bytes)?;
    }
    download.finish()
}

#[cortex_m_rt::entry]
fn main() -> ! {
    // SAFETY: the handler only sets a flag. QEMU's Cortex-M0 has a VTOR, unlike the chip's.
    unsafe {
        (0xE000_ED08 as *mut u32).write_volatile(0);
        NVIC::unmask(interrupt::SWI0);
    }
    NVIC::pend(interrupt::SWI0);
    cortex_m::asm::isb();
    assert!(HAS_INTERRUPTS.load(Relaxed));

    // SAFETY: nothing else here uses the flash controller.
    let (serial, flash) = (&mut Serial::open(), &SharedFlash::new(unsafe { Flash::steal() }));
    loop {
        match update(serial, flash) {
            Ok(Installed::Pending) => break serial.say(format_args!("installed the update")),
            Ok(_) => serial.say(format_args!("up to date")),
            Err(cause) => serial.say(format_args!("no update: {cause:?}")),
        }
    }
    SCB::sys_reset()
}
