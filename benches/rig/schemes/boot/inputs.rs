//! What the boot loaders and the host agree on.

use pqmote::suit::Layout;
use pqmote_runtime::input;

pub const LAYOUT: Layout = pqmote::suit::layout!("layout.x");
pub const FLASH_LEN: usize = 64 << 10;

/// Two public keys of each scheme, which `keys.rs` makes from seeds.
pub const LMS_KEYS: (&[u8], &[u8]) = include_bytes!("lms.keys").split_at(60);
pub const ML_DSA_KEYS: (&[u8], &[u8]) = include_bytes!("ml-dsa-44.keys").split_at(1312);

input! {
    pub struct PowerOn<'a> {
        /// Never set: it keeps the jump in the firmware.
        pub starts: bool,
        /// Up to the end of `RUN`, which is all that the boot of a confirmed image reads.
        pub flash: &'a [u8],
    }
}
