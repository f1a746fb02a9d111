//! The boot state, which the bootloader and its applications share.

use pqmote::suit::{BootState, Error, StorageError};
use pqmote_boards::update::{STATE, STATE_FILE};
use pqmote_runtime::host::{FlashError, HostFlash};

/// The rollback floor, which the factory has provisioned.
pub fn boot_state() -> Result<BootState<HostFlash>, Error> {
    BootState::open(HostFlash::open(STATE_FILE).map_err(flash_failed)?, STATE)
}

/// The updater's error for a flash that cannot be opened.
pub fn flash_failed(_: FlashError) -> Error {
    StorageError::Failed.into()
}
