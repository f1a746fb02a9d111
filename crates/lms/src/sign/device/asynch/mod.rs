//! Signing on a device with `embedded-storage-async` 0.4. It stores what the blocking signer does.
//!
//! Dropping a future is as safe as a power cut. Other tasks get a turn after each leaf that is
//! computed ahead; making the signature itself takes about a leaf for each level, and does not yield.

#![allow(clippy::duplicate_mod, reason = "`blocking` compiles the same source")]

#[path = "../twin/area.rs"]
mod area;
#[path = "../twin/index.rs"]
mod index;
mod signer;
#[path = "../twin/traversal.rs"]
mod traversal;
#[path = "../twin/trees.rs"]
mod trees;

use embedded_storage_async::nor_flash::{ErrorType, NorFlash};
use maybe_async::must_be_async as twin;
use pqmote_core::hash::Hash;
use pqmote_core::stack::Marks;
use pqmote_core::task::yield_now;
use pqmote_counter::asynch::Counter;

pub use self::index::FlashIndex;
pub use self::signer::DeviceSigner;
use self::trees::Stores;
use super::DeviceError;
use crate::sign::stack;
use crate::{IndexStore, SignError};

/// Of the work on trees in flash `F`.
type Failure<F> = SignError<<F as ErrorType>::Error>;

/// Call this before work on the seed, with no wait between. How deep the futures around that work
/// go is the compiler's choice, so it is measured.
#[inline(always)]
fn cover_work<H: Hash>(marks: &Marks) {
    marks.cover(stack::to_sign::<H>(0));
}

/// It hands out only what the signer has reserved before, so it never waits.
impl<F: NorFlash, T: NorFlash> IndexStore for Stores<F, T> {
    type Error = DeviceError<F::Error, T::Error>;

    fn next_index(&mut self) -> Result<u64, Self::Error> {
        Ok(self.index.next)
    }

    fn commit(&mut self, next: u64) -> Result<(), Self::Error> {
        self.index.take(next)
    }

    fn end_index(&self) -> u64 {
        self.index.end()
    }
}

impl<F: NorFlash> FlashIndex<F> {
    /// After a reservation that failed or was dropped, skips its batch if the flash holds it, as a
    /// restart would: another opener could have made the same one.
    async fn settle<T>(&mut self) -> Result<(), DeviceError<F::Error, T>> {
        if self.unconfirmed.is_some() {
            self.counter.settle().await?;
            (self.next, self.unconfirmed) = (self.counter.value(), None);
        }
        Ok(())
    }
}
