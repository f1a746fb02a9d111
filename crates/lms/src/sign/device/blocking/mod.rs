//! The files in `twin`, compiled without their `async` and `.await`.

#[path = "../twin/area.rs"]
mod area;
#[path = "../twin/index.rs"]
mod index;
mod signer;
#[path = "../twin/traversal.rs"]
mod traversal;
#[path = "../twin/trees.rs"]
mod trees;

use embedded_storage::nor_flash::{ErrorType, NorFlash};
use maybe_async::must_be_sync as twin;
use pqmote_core::stack::Marks;
use pqmote_counter::Counter;

pub use self::index::FlashIndex;
pub use self::signer::{DeviceSigner, DeviceSigning};
use self::trees::Stores;
use super::DeviceError;
use crate::{IndexStore, SignError};

/// Of the work on trees in flash `F`.
type Failure<F> = SignError<<F as ErrorType>::Error>;

/// There is no other task to run.
fn yield_now() {}

/// The length that each operation states covers these frames already.
fn cover_work<H>(_: &Marks) {}

impl<F: NorFlash> IndexStore for FlashIndex<F> {
    type Error = DeviceError<F::Error>;

    fn next_index(&mut self) -> Result<u64, Self::Error> {
        Ok(self.next)
    }

    fn commit(&mut self, next: u64) -> Result<(), Self::Error> {
        self.reserve(next).and_then(|()| self.take(next))
    }

    fn end_index(&self) -> u64 {
        self.end()
    }
}

impl<F: NorFlash, T: NorFlash> IndexStore for Stores<F, T> {
    type Error = DeviceError<F::Error, T::Error>;

    fn next_index(&mut self) -> Result<u64, Self::Error> {
        Ok(self.index.next)
    }

    fn commit(&mut self, next: u64) -> Result<(), Self::Error> {
        self.index.reserve(next).and_then(|()| self.index.take(next))
    }

    fn end_index(&self) -> u64 {
        self.index.end()
    }
}
