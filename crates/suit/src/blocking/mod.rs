//! The files in `twin`, compiled without their `async` and `.await`, and what only blocking code has.

#[path = "../twin/banks.rs"]
mod banks;
mod boot;
#[path = "../twin/commands.rs"]
mod commands;
#[cfg(feature = "embassy-boot-07")]
#[path = "../twin/dfu.rs"]
mod dfu;
#[path = "../twin/download.rs"]
mod download;
#[cfg(feature = "embassy-boot-07")]
mod embassy;
#[cfg(feature = "embassy-boot-07")]
#[path = "../twin/embassy.rs"]
mod embassy_install;
#[path = "../twin/flash.rs"]
mod flash;
#[path = "../twin/health.rs"]
mod health;
#[path = "../twin/updater.rs"]
mod install;
#[path = "../twin/journal.rs"]
mod journal;
mod procedures;
mod pull;
mod relocate;
#[path = "../twin/state.rs"]
mod state;
#[path = "../twin/stored.rs"]
mod stored;
#[path = "../twin/transfer.rs"]
mod transfer;
mod updater;

#[cfg(feature = "embassy-boot-07")]
use embassy_boot::BlockingFirmwareUpdater as FirmwareUpdater;
use embedded_storage::nor_flash::NorFlash;
#[cfg(feature = "embassy-boot-07")]
use embedded_storage::nor_flash::ReadNorFlash;
use maybe_async::must_be_sync as twin;
use pqmote_counter::Counter;
#[cfg(doc)]
use pqmote_counter::SharedFlash;

pub use self::banks::FlashBanks;
pub use self::boot::Boot;
pub use self::download::Download;
#[cfg(feature = "embassy-boot-07")]
pub use self::embassy::{EmbassyUpdater, verify_active};
pub use self::flash::FlashSlot;
pub use self::procedures::Invocation;
pub use self::state::BootState;
pub use self::updater::{Bank, Updater};
use crate::cbor::Item;
use crate::decryptor::Keystream;
use crate::digest::{Feed, Hashes};
use crate::{Error, Slot, Storage};

/// A slot that a [`Storage`] lends.
macro_rules! lent_slot {
    () => {
        dyn Slot
    };
}
use lent_slot;

/// There is no other task to run.
fn yield_now() {}

/// Checks that the first `len` bytes of `slot` have an image-digest.
fn check_digest(
    slot: &mut (impl Slot + ?Sized),
    len: u32,
    keystream: Option<&Keystream<'_>>,
    hashes: &Hashes<'_>,
    digest: Item<'_>,
) -> Result<(), Error> {
    let feed: Feed = &mut |hasher| {
        transfer::scan_through(slot, 0..len, keystream, &mut |it| Ok(hasher.update(it)?))
    };
    hashes.compare(digest.inner(), feed, Error::ImageMismatch)
}
