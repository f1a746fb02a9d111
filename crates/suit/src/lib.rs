//! Signed firmware updates: the SUIT manifest of draft-ietf-suit-manifest-37, on the device.
//!
//! | To | Use |
//! | --- | --- |
//! | say who may sign | [`TrustStore`], of [`TrustedKey`]s and a [`Policy`] |
//! | say which device this is | [`Identity`] |
//! | say where images lie and come from | [`Storage`], [`Slot`] and [`Fetch`] |
//! | install, boot, confirm and revert, in two banks | [`Updater`] and [`BootState`] |
//! | run a manifest in a layout of your own | [`TrustStore::authenticate`], then the methods of [`Manifest`] |
//!
//! The features `lms`, `ml-dsa`, `falcon`, `ed25519` and `p256` each add a [`Scheme`]. Firmware
//! links only those that it names. `embassy-boot-07` adds `EmbassyUpdater`.
//! Section numbers in this crate are the draft's.

#![no_std]

mod cbor;
mod cose;
mod digest;
#[cfg(feature = "embassy-boot-07")]
mod embassy;
mod envelope;
mod error;
mod fetch;
mod flash;
mod identity;
pub mod limits;
mod manifest;
#[doc(hidden)]
pub mod numbers;
mod process;
mod storage;
mod transfer;
mod trust;
mod update;

pub use cose::{Algorithm, Sign1};
#[cfg(feature = "embassy-boot-07")]
pub use embassy::EmbassyUpdater;
pub use error::{Error, Malformed};
pub use fetch::{Fetch, FetchError, NoFetch, Payload};
pub use flash::FlashSlot;
pub use identity::{Identifier, Identify, Identity, Uuid};
pub use manifest::{ComponentId, Manifest};
pub use pqmote_counter::SharedFlash;
pub use process::Invocation;
pub use storage::{CHUNK_LEN, Component, MappedSlot, RamSlot, Slot, Storage, StorageError};
pub use trust::{Policy, Scheme, TrustStore, TrustedKey};
pub use update::{Bank, Boot, BootState, Installed, Stage, Updater};
