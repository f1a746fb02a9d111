//! Signed firmware updates: the SUIT manifest of draft-ietf-suit-manifest-37, on the device.
//!
//! | To | Use |
//! | --- | --- |
//! | say who may sign | [`TrustStore`], of [`TrustedKey`]s and a [`Policy`] |
//! | say which device this is | [`Identity`] |
//! | say where images lie | [`Layout`], or [`Storage`] and [`Slot`] |
//! | have a whole boot loader | [`Bootloader`] |
//! | install, boot, confirm and revert, in two banks | [`Updater`] and [`BootState`] |
//! | give an update its image | [`Download`], or a [`Fetch`] |
//! | take encrypted updates | [`DecryptionKey`] |
//! | run a manifest in a layout of your own | [`TrustStore::authenticate`], then the methods of [`Manifest`] |
//!
//! The feature of each signature scheme adds a [`Scheme`]. Firmware
//! links only those that it names. `embedded-storage-async-04` adds the module `asynch`, and
//! `embassy-boot-07` adds `EmbassyUpdater`. Section numbers in this crate are the draft's.

#![no_std]

#[cfg(feature = "embedded-storage-async-04")]
pub mod asynch;
mod blocking;
mod bootloader;
mod cbor;
mod choice;
mod cose;
mod decryptor;
mod digest;
#[cfg(feature = "encryption")]
#[doc(hidden)]
pub mod encryption;
mod envelope;
mod error;
#[doc(hidden)]
pub mod factory;
mod fetch;
mod header;
mod identity;
mod layout;
pub mod limits;
mod manifest;
#[doc(hidden)]
pub mod numbers;
mod process;
mod record;
mod storage;
mod trust;

pub use blocking::{Bank, Boot, BootState, Download, FlashBanks, FlashSlot, Invocation, Updater};
#[cfg(feature = "embassy-boot-07")]
pub use blocking::{EmbassyUpdater, verify_active};
pub use bootloader::{Bootloader, Verified};
pub use cose::{Algorithm, Sign1};
pub use decryptor::DecryptionKey;
pub use error::{Error, Malformed};
pub use fetch::{Fetch, FetchError, NoFetch, Payload, Request};
pub use identity::{Identifier, Identify, Identity, Uuid};
pub use layout::{Layout, LayoutError};
pub use manifest::{ComponentId, Manifest};
pub use pqmote_counter::SharedFlash;
pub use record::{Installed, Stage};
pub use storage::{CHUNK_LEN, Component, MappedSlot, RamSlot, Slot, Storage, StorageError};
pub use trust::{Policy, Scheme, TrustStore, TrustedKey, VerifyParts};
