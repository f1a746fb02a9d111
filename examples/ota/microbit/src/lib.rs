//! What the boot loader and the application share: the configuration and the flash driver.

#![no_std]

mod flash;

pub use self::flash::Flash;

pub const BOOTLOADER: config::Bootloader = config::bootloader(pqmote::suit::layout!("../layout.x"));
