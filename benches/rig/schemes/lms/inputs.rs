//! The inputs of the LMS programs.

use pqmote::lms::{Height, Level, Params, Width};
use pqmote_runtime::input;
use pqmote_runtime::inputs::Verification;

/// That of every key in the checks of safety.
pub const IDENTIFIER: [u8; 16] = [7; 16];

/// The smallest.
pub const ONE_TREE: Params = Params::single(Level::new(Height::H5, Width::W2));

/// So that a lower tree's seed is derived.
pub const TWO_LEVELS: Params = match Params::hss(&[Level::new(Height::H5, Width::W2); 2]) {
    Ok(params) => params,
    Err(_) => panic!("two levels are allowed"),
};

/// One tree, for a deeper recursion.
pub const TALL: Params = Params::single(Level::new(Height::H10, Width::W1));

input! {
    pub struct KnownAnswer<'a> {
        pub signed: Verification<'a>,
        /// The key's seed, if the chip must make the signature again. Else nothing.
        pub seed: &'a [u8],
    }
}

input! {
    /// What a device's signing figure is.
    #[derive(PartialEq)]
    pub enum Figure {
        /// The total of all signatures, after `prepare`.
        Total,
        /// The worst of them, after `prepare`.
        Worst,
        /// The total from a reset.
        AfterReboot,
    }
}

input! {
    /// A device that signs from flash.
    pub struct DeviceSigning<'a> {
        pub figure: Figure,
        pub uncached_height: u32,
        pub batch: u32,
        /// The key record.
        pub record: &'a [u8],
        /// Each has 32 bytes.
        pub messages: &'a [u8],
        /// The content of the flash.
        pub flash: &'a [u8],
        /// The SHA-256 of each message's signature.
        pub digests: &'a [u8],
    }
}
