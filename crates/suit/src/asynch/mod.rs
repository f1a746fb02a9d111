//! Installing and confirming on `embedded-storage-async` 0.4.
//!
//! The types here store what those at the crate's root do, so a blocking boot loader boots what they
//! install. Dropping a future is as safe as a power cut. Other tasks get a turn after every 256
//! bytes that are stored or hashed; verifying a signature does not yield.
//!
//! Images are hashed in software, since a hash unit cannot be held while other tasks run.

#![allow(clippy::duplicate_mod, reason = "`blocking` compiles the same source")]

#[path = "../twin/banks.rs"]
mod banks;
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
#[path = "../twin/state.rs"]
mod state;
mod storage;
#[path = "../twin/stored.rs"]
mod stored;
#[path = "../twin/transfer.rs"]
mod transfer;

#[cfg(feature = "embassy-boot-07")]
use embassy_boot::FirmwareUpdater;
use embedded_storage_async::nor_flash::NorFlash;
#[cfg(feature = "embassy-boot-07")]
use embedded_storage_async::nor_flash::ReadNorFlash;
use maybe_async::must_be_async as twin;
use pqmote_core::task::yield_now;
use pqmote_counter::asynch::Counter;
pub use pqmote_counter::asynch::SharedFlash;

pub use self::banks::FlashBanks;
pub use self::download::Download;
#[cfg(feature = "embassy-boot-07")]
pub use self::embassy::EmbassyUpdater;
pub use self::flash::FlashSlot;
pub use self::state::BootState;
use self::storage::{Slot, Storage, check_digest};
use crate::bootloader::Gate;
use crate::decryptor::Decryptor;
use crate::{Identify, TrustStore};

/// A slot that a `Storage` lends.
macro_rules! lent_slot {
    () => {
        impl Slot
    };
}
use lent_slot;

/// Installs updates in two banks, so that a power cut at any point leaves an image that boots.
///
/// A [`Bootloader`](crate::Bootloader) boots them, or a blocking [`Updater`](crate::Updater) with the same layout.
pub struct Updater<'a, F, B = FlashBanks<F>> {
    trust: &'a TrustStore<'a>,
    device: &'a dyn Identify,
    state: &'a mut BootState<F>,
    banks: B,
    decryptor: Decryptor<'a>,
    bootloader: Option<&'a dyn Gate>,
}
