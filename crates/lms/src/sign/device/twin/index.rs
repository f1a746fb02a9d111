//! The index store over the forward-only counter.

use core::ops::Range;

use pqmote_core::hash::Hash;
use pqmote_core::wiping;
use pqmote_counter::Error;

use super::{Counter, NorFlash, twin};
use crate::sign::device::DeviceError;
use crate::sign::device::record::Fingerprint;
use crate::sign::{PrivateKey, stack};

const VERSION: u8 = 1;

/// The format version, the key's fingerprint, and one past the device's last index.
type Payload = [u8; 16];

/// An [index store](crate::IndexStore) in two or more pages of NOR flash, bound to one key.
///
/// It reserves indices up to the next multiple of a batch size with one write, and hands them out
/// from RAM. So a power cut, or any other restart, skips at most one batch. Open one on a range.
/// If there are more, no index is given twice: one that falls behind finishes its batch, and then
/// fails with [`Superseded`](Error::Superseded).
#[derive(Debug)]
pub struct FlashIndex<F> {
    /// Every index below its value is reserved.
    pub(super) counter: Counter<F, { size_of::<Payload>() }>,
    pub(super) next: u64,
    batch: u32,
    /// The end of a reservation that failed, and that the flash may hold all the same.
    pub(super) unconfirmed: Option<u64>,
}

#[twin]
impl<F: NorFlash> FlashIndex<F> {
    /// Gives this device `indices` of `key`: `0..key.params().capacity()` for a key of its own.
    ///
    /// **Do this once in the life of those indices,** and never because [`open`](Self::open)
    /// failed: after an erase, that would use every leaf again. It refuses a range that holds a
    /// counter, so it can be repeated after a power cut.
    pub async fn provision<H: Hash>(
        flash: F,
        range: Range<u32>,
        key: &PrivateKey<'_, H>,
        indices: Range<u64>,
    ) -> Result<(), DeviceError<F::Error>> {
        if indices.is_empty() || indices.end > key.params().capacity() {
            return Err(DeviceError::BadIndices);
        }
        let mut payload = [VERSION; size_of::<Payload>()];
        payload[1..8].copy_from_slice(&wiping!(stack::to_hash::<H>(), key.secret.fingerprint())?);
        payload[8..].copy_from_slice(&indices.end.to_be_bytes());
        Counter::provision(flash, range, indices.start, payload).await?;
        Ok(())
    }

    /// Opens the index of `key`, to reserve `batch` indices at a time. That may differ from run
    /// to run.
    pub async fn open<H: Hash>(
        flash: F,
        range: Range<u32>,
        key: &PrivateKey<'_, H>,
        batch: u32,
    ) -> Result<Self, DeviceError<F::Error>> {
        if batch == 0 {
            return Err(DeviceError::EmptyBatch);
        }
        let counter = Counter::open(flash, range).await?;
        let index = Self { next: counter.value(), counter, batch, unconfirmed: None };
        index.check_key::<H, F::Error>(key)?;
        Ok(index)
    }

    pub(super) fn check_key<H: Hash, T>(
        &self,
        key: &PrivateKey<'_, H>,
    ) -> Result<(), DeviceError<F::Error, T>> {
        if self.counter.payload()[0] != VERSION {
            return Err(Error::UnsupportedVersion.into());
        }
        if wiping!(stack::to_hash::<H>(), key.secret.fingerprint())? != self.fingerprint() {
            return Err(DeviceError::WrongKey);
        }
        Ok(())
    }

    pub(super) fn fingerprint(&self) -> Fingerprint {
        let [_, fingerprint @ .., _, _, _, _, _, _, _, _] = *self.counter.payload();
        fingerprint
    }

    pub(super) fn range(&self) -> Range<u32> {
        self.counter.range()
    }

    pub(super) fn flash(&mut self) -> &mut F {
        self.counter.flash_mut()
    }

    /// One past the device's last index.
    pub(super) fn end(&self) -> u64 {
        u128::from_be_bytes(*self.counter.payload()) as u64
    }

    /// Sees to it that the flash counts every index below `next` as used.
    pub(super) async fn reserve<T>(&mut self, next: u64) -> Result<(), DeviceError<F::Error, T>> {
        if next <= self.next || next > self.end() {
            return Err(DeviceError::BadIndices);
        }
        while next > self.counter.value() {
            // Going past a failed reservation would hide that another opener has made it since.
            let batch_end = end_of_batch(next, self.batch).min(self.end());
            let end = *self.unconfirmed.get_or_insert(batch_end);
            let outcome = self.counter.advance(end, *self.counter.payload()).await;
            match outcome {
                Ok(()) => self.unconfirmed = None,
                Err(Error::NotForward) => {
                    (self.next, self.unconfirmed) = (self.counter.value(), None)
                }
                Err(_) => {}
            }
            outcome?;
        }
        Ok(())
    }

    /// Hands out the indices below `next`, which must be reserved.
    pub(super) fn take<T>(&mut self, next: u64) -> Result<(), DeviceError<F::Error, T>> {
        if next <= self.next || next > self.counter.value() {
            return Err(DeviceError::BadIndices);
        }
        self.next = next;
        Ok(())
    }
}

/// The signer's only division. The check of the compiled code exempts it by its name, so it is
/// never inlined.
#[inline(never)]
fn end_of_batch(next: u64, batch: u32) -> u64 {
    next.checked_next_multiple_of(batch.into()).unwrap_or(u64::MAX)
}
