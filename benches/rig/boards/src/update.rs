//! The flash of the update example, which xtask provisions and the firmware uses.
//!
//! Each part is a file on QEMU's host, in pages of [`PAGE`] bytes.

use core::ffi::CStr;
use core::ops::Range;

use crate::{Board, Region};

/// The unit of erasing.
pub const PAGE: u32 = 4096;

/// The RAM that the bootloader and the applications are linked for.
pub const RAM_LEN: u32 = 32 * 1024;

/// The most bytes in an image.
pub const IMAGE_LEN: u32 = 3 * 1024 * 1024;

/// The room for an image's manifest and signatures.
pub const ENVELOPE_LEN: u32 = 2 * PAGE;

/// Internal flash that holds the rollback floor.
pub const STATE_FILE: &CStr = c"state.flash";

/// All of [`STATE_FILE`].
pub const STATE: Range<u32> = 0..2 * PAGE;

/// Internal flash that applications run from. It appears at [`Board::application_flash`].
pub const APPLICATION_FILE: &CStr = c"application.flash";

/// External flash with two banks, each an envelope and then an image.
pub const BANKS_FILE: &CStr = c"banks.flash";

/// Half of [`BANKS_FILE`].
pub const BANK_LEN: u32 = ENVELOPE_LEN + IMAGE_LEN;

impl Board {
    /// Where the update example's applications run, if it supports this board.
    pub fn application_flash(&self) -> Option<Region> {
        let start = match self.module {
            "mps2" => 0x0010_0000,
            "virt" => 0x8040_0000,
            _ => return None,
        };
        Some(Region { start, len: IMAGE_LEN })
    }
}
