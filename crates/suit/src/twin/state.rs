//! Keeping the [`Record`] in a counter.

use core::ops::Range;

use super::{Counter, NorFlash, twin};
use crate::error::counter_error;
use crate::record::{Mark, PAYLOAD_LEN, Record};
use crate::{Error, Manifest, Stage};

/// The rollback floor, and the stage of the latest update.
///
/// It needs two or more pages to itself, **in flash that an attacker cannot rewrite.** An
/// application that only confirms itself needs nothing else from this crate.
#[derive(Debug)]
pub struct BootState<F>(Counter<F, PAYLOAD_LEN>);

#[twin]
impl<F: NorFlash> BootState<F> {
    /// Starts a state in `range` that admits sequence numbers from `floor` up. Do this once, at the
    /// factory: a device that provisions itself whenever its flash is blank can be rolled back.
    pub async fn provision(flash: F, range: Range<u32>, floor: u64) -> Result<Self, Error> {
        Self::provision_in_generation(flash, range, 0, floor).await
    }

    /// As [`provision`](Self::provision), with the generations of keys before `generation` revoked. There
    /// are none past [`limits::GENERATION`](crate::limits::GENERATION), which gives [`Error::NothingTrusted`].
    pub async fn provision_in_generation(
        flash: F,
        range: Range<u32>,
        generation: u8,
        floor: u64,
    ) -> Result<Self, Error> {
        if generation > crate::limits::GENERATION {
            return Err(Error::NothingTrusted);
        }
        let record = Record::provisioned(generation, floor).encode();
        Counter::provision(flash, range, 0, record).await.map(Self).map_err(counter_error)
    }

    /// Reads the state in `range`. Blank flash is an error, and not a floor of 0.
    pub async fn open(flash: F, range: Range<u32>) -> Result<Self, Error> {
        let counter = Counter::open(flash, range).await.map_err(counter_error)?;
        Record::check_version(counter.payload()).map(|()| Self(counter))
    }

    /// The earliest [generation](crate::TrustedKey::in_generation) of keys that is not revoked.
    pub fn generation(&self) -> u8 {
        self.record().floor.generation
    }

    /// The lowest sequence number that is admitted from that generation.
    pub fn floor(&self) -> u64 {
        self.record().floor.sequence_number
    }

    /// How far the latest update has come.
    pub fn stage(&self) -> Stage {
        self.record().stage
    }

    /// Refuses a manifest of a revoked generation, one below the floor, and
    /// one at the floor that is not the confirmed one.
    pub fn admit(&self, manifest: &Manifest<'_>) -> Result<(), Error> {
        self.record().admit(&Mark::of(manifest))
    }

    /// Makes the image on trial the one to keep, raises the floor to it, and revokes every earlier
    /// generation of keys. The application calls this once it knows that it works. With no image on trial it does nothing.
    pub async fn confirm(&mut self) -> Result<(), Error> {
        let record = self.settled().await?;
        if record.stage != Stage::Trial {
            return Ok(());
        }
        let (floor, kept) = (record.candidate, Some(record.candidate_bank));
        self.store(&Record { stage: Stage::Idle, floor, kept, ..record }).await
    }

    /// Gives up the image on trial, if there is another to go back to. Booting does this by itself.
    ///
    /// A bootloader calls it before it installs. An application that calls it must then reset.
    pub async fn revert(&mut self) -> Result<(), Error> {
        let record = self.settled().await?;
        if !record.can_revert() {
            return Ok(());
        }
        self.store(&Record { stage: Stage::Reverted, ..record }).await
    }

    /// Lets the update that was reverted be installed again, as when a power cut ended its trial.
    ///
    /// Do not call it at every start: an update that crashes would then be tried for ever.
    pub async fn allow_retry(&mut self) -> Result<(), Error> {
        let record = self.settled().await?;
        if record.stage != Stage::Reverted {
            return Ok(());
        }
        self.store(&Record { stage: Stage::Idle, ..record }).await
    }

    /// Gives the flash back.
    pub fn into_flash(self) -> F {
        self.0.into_flash()
    }

    #[inline(never)]
    pub(super) fn record(&self) -> Record {
        Record::decode(self.0.payload())
    }

    /// The record, once it is known whether a store that failed or was dropped has taken effect.
    pub(super) async fn settled(&mut self) -> Result<Record, Error> {
        self.0.settle().await.map_err(counter_error)?;
        Ok(self.record())
    }

    #[inline(never)]
    pub(super) async fn store(&mut self, record: &Record) -> Result<(), Error> {
        self.0
            .advance(self.0.value().saturating_add(1), record.encode())
            .await
            .map_err(counter_error)
    }
}
