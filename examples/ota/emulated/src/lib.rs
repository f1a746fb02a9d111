//! What the boot loader and the application share: the configuration, the flash and the log.

#![no_std]

mod flash;

use log::{Level, LevelFilter, Log, Metadata, Record};

pub use self::flash::{AsyncFlash, Flash};

pub const BOOTLOADER: config::Bootloader = config::bootloader(pqmote::suit::layout!("../layout.x"));

struct Semihosting;

impl Log for Semihosting {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.level() <= Level::Debug
    }

    fn log(&self, record: &Record<'_>) {
        semihosting::println!("{}", record.args());
    }

    fn flush(&self) {}
}

pub fn start_log() {
    log::set_logger(&Semihosting).expect("it is set once");
    log::set_max_level(LevelFilter::Debug);
}
