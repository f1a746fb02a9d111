//! Updates through `embassy-boot` 0.7, whose bootloader swaps whatever is marked.

use core::fmt;

use embassy_boot::{BlockingFirmwareUpdater, FirmwareUpdaterError, State};
use embedded_storage::nor_flash::NorFlash;

use crate::update::{Mark, Record, stored};
use crate::{
    BootState, Component, Error, Fetch, FlashSlot, Identify, Installed, Slot, Stage, StorageError,
    TrustStore,
};

/// Marks an update for `embassy-boot` only after it verifies, and keeps the rollback floor.
///
/// It runs in the application. The manifest must have the one component `[h'00']`.
pub struct EmbassyUpdater<'a, F> {
    trust: &'a TrustStore<'a>,
    device: &'a dyn Identify,
    state: &'a mut BootState<F>,
    active: &'a mut dyn Slot,
    envelope: &'a mut dyn Slot,
    buffer: &'a mut [u8],
}

impl<'a, F: NorFlash> EmbassyUpdater<'a, F> {
    /// `active` is the whole partition that the application runs from, and is only read. `envelope`
    /// keeps an update's envelope until it is confirmed, and `buffer` must hold that.
    pub fn new(
        trust: &'a TrustStore<'a>,
        device: &'a dyn Identify,
        state: &'a mut BootState<F>,
        active: &'a mut dyn Slot,
        envelope: &'a mut dyn Slot,
        buffer: &'a mut [u8],
    ) -> Self {
        Self { trust, device, state, active, envelope, buffer }
    }

    /// Authenticates `envelope`, streams its image into the DFU partition, checks the digest
    /// there, and then marks it for the swap.
    pub fn install<Dfu: NorFlash, Progress: NorFlash>(
        &mut self,
        embassy: &mut BlockingFirmwareUpdater<'_, Dfu, Progress>,
        envelope: &[u8],
        fetcher: &mut dyn Fetch,
    ) -> Result<Installed, Error> {
        let manifest = self.trust.authenticate(envelope)?;
        if embassy.get_state().map_err(failed)? == State::Swap {
            return Err(Error::Unconfirmed);
        }
        self.settle()?;
        let (record, candidate) = (self.state.record(), Mark::of(&manifest));
        record.admit(candidate)?;
        let capacity = self.active.capacity();
        let active = &mut Component::main(&mut *self.active);
        if candidate == record.floor && manifest.validate(self.device, active).is_ok() {
            return Ok(Installed::Already);
        }
        manifest.can_update(self.device, active)?;
        if stored::len_within(self.envelope, &manifest)? as usize > self.buffer.len() {
            return Err(Error::BufferTooSmall);
        }

        // The partition is a page longer than the active one, and the swap leaves that page behind.
        let dfu = FlashSlot::new(embassy.prepare_update().map_err(failed)?, 0..capacity)?;
        manifest.update(self.device, &mut Component::main(Erased(dfu, true)), fetcher)?;
        stored::write(self.envelope, &manifest)?;
        self.state.store(&Record { stage: Stage::Pending, candidate, ..record })?;
        embassy.mark_updated().map_err(failed)?;
        Ok(Installed::Pending)
    }

    /// Takes the place of `mark_booted`. Call it at every start, once the application works.
    ///
    /// After a swap it checks the digest in the active partition, keeps the image and raises the
    /// floor. If that check fails, as it does before the reset, nothing is confirmed.
    pub fn confirm<Dfu: NorFlash, Progress: NorFlash>(
        &mut self,
        embassy: &mut BlockingFirmwareUpdater<'_, Dfu, Progress>,
    ) -> Result<(), Error> {
        if embassy.get_state().map_err(failed)? != State::Swap {
            return self.settle();
        }
        self.check_active()?;
        // In this order a cut between the two leaves work for `settle`. In the other, it would
        // revert to an image below the floor.
        embassy.mark_booted().map_err(failed)?;
        self.keep_candidate()
    }

    /// The rollback floor, and the stage of the latest update. It is never [`Stage::Trial`].
    pub fn state(&self) -> &BootState<F> {
        self.state
    }

    /// With no swap due, learns from the active partition what became of the latest update.
    fn settle(&mut self) -> Result<(), Error> {
        let record = self.state.record();
        if record.stage != Stage::Pending {
            return Ok(());
        }
        match self.check_active() {
            Ok(()) => self.keep_candidate(),
            Err(fault @ (Error::Storage(StorageError::Failed) | Error::HashFailed)) => Err(fault),
            Err(_) => self.state.store(&Record { stage: Stage::Reverted, ..record }),
        }
    }

    fn check_active(&mut self) -> Result<(), Error> {
        let record = self.state.record();
        let manifest = self.trust.authenticate(stored::read(self.envelope, self.buffer)?)?;
        if record.stage != Stage::Pending || Mark::of(&manifest) != record.candidate {
            return Err(Error::NoImage);
        }
        manifest.validate(self.device, &mut Component::main(&mut *self.active))
    }

    fn keep_candidate(&mut self) -> Result<(), Error> {
        let record = self.state.record();
        self.state.store(&Record { stage: Stage::Idle, floor: record.candidate, ..record })
    }
}

impl<F> fmt::Debug for EmbassyUpdater<'_, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EmbassyUpdater").field("trust", self.trust).finish_non_exhaustive()
    }
}

fn failed(error: FirmwareUpdaterError) -> Error {
    match error {
        FirmwareUpdaterError::BadState => Error::Unconfirmed,
        _ => StorageError::Failed.into(),
    }
}

/// Flash that `embassy-boot` has erased, and whether it is still untouched.
struct Erased<F>(FlashSlot<F>, bool);

impl<F: NorFlash> Slot for Erased<F> {
    fn capacity(&self) -> u32 {
        self.0.capacity()
    }

    fn read(&mut self, offset: u32, buffer: &mut [u8]) -> Result<(), StorageError> {
        self.0.read(offset, buffer)
    }

    fn write(&mut self, offset: u32, chunk: &[u8]) -> Result<(), StorageError> {
        if offset == 0 && !core::mem::take(&mut self.1) {
            self.0.erase_all()?;
        }
        self.0.program(offset, chunk)
    }
}
