//! What the programs of the update example share. `src/bin/bootloader.rs` is the place to start.

pub mod application;
mod mapped_flash;

pub use mapped_flash::MappedFlash;
use pqmote::suit::{BootState, Error, StorageError};
use pqmote_boards::update::{STATE, STATE_FILE};

use crate::host::{FlashError, HostFlash};

/// The rollback floor, which the factory has provisioned.
pub fn boot_state() -> Result<BootState<HostFlash>, Error> {
    BootState::open(HostFlash::open(STATE_FILE).map_err(flash_failed)?, STATE)
}

/// The updater's error for a flash that cannot be opened.
pub fn flash_failed(_: FlashError) -> Error {
    StorageError::Failed.into()
}
