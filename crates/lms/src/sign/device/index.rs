//! The index store over the forward-only counter.

use core::ops::Range;

use embedded_storage::nor_flash::NorFlash;
use pqmote_core::hash::Hash;
use pqmote_core::wiping;
use pqmote_counter::{Counter, Error};

use super::DeviceError;
use super::record::Fingerprint;
use crate::sign::{IndexStore, PrivateKey, stack};

const VERSION: u8 = 1;

/// The format version, the key's fingerprint, and one past the device's last index.
type Payload = [u8; 16];

/// An [`IndexStore`] in two or more pages of NOR flash, bound to one key.
///
/// It reserves indices up to the next multiple of a batch size with one write, and hands them out
/// from RAM. So a power cut, or any other restart, skips at most one batch. Open one on a range.
/// If there are more, no index is given twice: one that falls behind finishes its batch, and then
/// fails with [`Superseded`](Error::Superseded).
#[derive(Debug)]
pub struct FlashIndex<F> {
    /// Every index below its value is reserved.
    counter: Counter<F, { size_of::<Payload>() }>,
    next: u64,
    batch: u32,
    /// The end of a reservation that failed, and that the flash may hold all the same.
    unconfirmed: Option<u64>,
}

impl<F: NorFlash> FlashIndex<F> {
    /// Gives this device `indices` of `key`: `0..key.params().capacity()` for a key of its own.
    ///
    /// **Do this once in the life of those indices,** and never because [`open`](Self::open)
    /// failed: after an erase, that would use every leaf again. It refuses a range that holds a
    /// counter, so it can be repeated after a power cut.
    pub fn provision<H: Hash>(
        flash: F,
        range: Range<u32>,
        key: &PrivateKey<'_, H>,
        indices: Range<u64>,
    ) -> Result<(), DeviceError<F::Error>> {
        wiping!(stack::to_hash::<H>(), {
            if indices.is_empty() || indices.end > key.params().capacity() {
                return Err(DeviceError::BadIndices);
            }
            let mut payload = [VERSION; size_of::<Payload>()];
            payload[1..8].copy_from_slice(&key.secret.fingerprint()?);
            payload[8..].copy_from_slice(&indices.end.to_be_bytes());
            Counter::provision(flash, range, indices.start, payload)?;
            Ok(())
        })
    }

    /// Opens the index of `key`, to reserve `batch` indices at a time. That may differ from run
    /// to run.
    pub fn open<H: Hash>(
        flash: F,
        range: Range<u32>,
        key: &PrivateKey<'_, H>,
        batch: u32,
    ) -> Result<Self, DeviceError<F::Error>> {
        wiping!(stack::to_hash::<H>(), {
            if batch == 0 {
                return Err(DeviceError::EmptyBatch);
            }
            let counter = Counter::open(flash, range)?;
            let index = Self { next: counter.value(), counter, batch, unconfirmed: None };
            index.check_key(key)?;
            Ok(index)
        })
    }

    pub(super) fn check_key<H: Hash>(
        &self,
        key: &PrivateKey<'_, H>,
    ) -> Result<(), DeviceError<F::Error>> {
        if self.counter.payload()[0] != VERSION {
            return Err(Error::UnsupportedVersion.into());
        }
        if key.secret.fingerprint()? != self.fingerprint() {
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
}

impl<F: NorFlash> IndexStore for FlashIndex<F> {
    type Error = DeviceError<F::Error>;

    fn next_index(&mut self) -> Result<u64, Self::Error> {
        Ok(self.next)
    }

    fn commit(&mut self, next: u64) -> Result<(), Self::Error> {
        if next <= self.next || next > self.end_index() {
            return Err(DeviceError::BadIndices);
        }
        while next > self.counter.value() {
            let reserved = end_of_batch(next, self.batch);
            // Going past a failed reservation would hide that another opener has made it since.
            let end = self.unconfirmed.take().unwrap_or(reserved.min(self.end_index()));
            self.counter.advance(end, *self.counter.payload()).inspect_err(
                |error| match error {
                    Error::NotForward => self.next = self.counter.value(),
                    _ => self.unconfirmed = Some(end),
                },
            )?;
        }
        self.next = next;
        Ok(())
    }

    fn end_index(&self) -> u64 {
        u128::from_be_bytes(*self.counter.payload()) as u64
    }
}

/// The signer's only division. The check of the compiled code exempts it by its name, so it is
/// never inlined.
#[inline(never)]
fn end_of_batch(next: u64, batch: u32) -> u64 {
    next.checked_next_multiple_of(batch.into()).unwrap_or(u64::MAX)
}
