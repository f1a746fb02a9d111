//! The same counter on `embedded-storage-async` 0.4. Either kind opens what the other has stored.
//!
//! Dropping a future is as safe as a power cut. The counter stays usable, as after a driver's error.

#![allow(clippy::duplicate_mod, reason = "`blocking` compiles the same source")]

#[path = "twin/counter.rs"]
mod counter;
#[path = "twin/region.rs"]
mod region;
#[path = "twin/shared.rs"]
mod shared;
#[path = "twin/survey.rs"]
mod survey;

use core::cell::{RefCell, RefMut};

use embedded_storage_async::nor_flash::{NorFlash, ReadNorFlash};
use maybe_async::must_be_async as twin;
use pqmote_core::task::yield_now;

pub use self::counter::Counter;
pub use self::shared::SharedFlash;
use crate::SharedError;

/// Lets the other tasks run until the one that has the driver is done with it.
async fn lock<F, E>(flash: &RefCell<F>) -> Result<RefMut<'_, F>, SharedError<E>> {
    loop {
        if let Ok(flash) = flash.try_borrow_mut() {
            return Ok(flash);
        }
        yield_now().await;
    }
}
