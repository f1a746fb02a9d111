//! The files in `twin`, compiled without their `async` and `.await`.

#[path = "twin/counter.rs"]
mod counter;
#[path = "twin/region.rs"]
mod region;
#[path = "twin/shared.rs"]
mod shared;
#[path = "twin/survey.rs"]
mod survey;

use core::cell::{RefCell, RefMut};

use embedded_storage::nor_flash::{NorFlash, ReadNorFlash};
use maybe_async::must_be_sync as twin;

pub use self::counter::Counter;
pub use self::shared::SharedFlash;
use crate::SharedError;

fn lock<F, E>(flash: &RefCell<F>) -> Result<RefMut<'_, F>, SharedError<E>> {
    flash.try_borrow_mut().map_err(|_| SharedError::Busy)
}
