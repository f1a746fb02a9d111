//! Updates through `embassy-boot` 0.7, whose boot loader swaps whatever is marked.

use core::fmt;

use embassy_boot::{FirmwareUpdaterError, State};

use super::dfu::Dfu;
use super::download::{Destination, Download};
use super::{
    BootState, EmbassyUpdater, FirmwareUpdater, FlashSlot, NorFlash, Slot, Storage, commands,
    lent_slot, stored, transfer, twin,
};
use crate::envelope::Envelope;
use crate::record::{Mark, Record};
use crate::{
    ComponentId, DecryptionKey, Error, Identify, Installed, Manifest, Stage, StorageError,
};

#[twin]
impl<'a, F: NorFlash, S: Slot + ?Sized> EmbassyUpdater<'a, F, S> {
    /// Adds a second slot for envelopes, so that the running image's is never overwritten. A boot
    /// loader that calls [`verify_active`](crate::verify_active) needs this.
    #[must_use]
    pub fn with_spare_envelope(mut self, envelope: &'a mut S) -> Self {
        self.envelopes.1 = Some(envelope);
        self
    }

    /// Lets it take encrypted updates. They are decrypted into the DFU partition, so keep that in
    /// flash that nobody else can read.
    #[must_use]
    pub fn with_decryption(mut self, key: DecryptionKey<'a>) -> Self {
        self.decryptor.key = Some(key);
        self
    }

    /// Copies `envelope` to the buffer, authenticates it there, and starts its update in the DFU
    /// partition. An image that is integrated in `envelope` is stored by this call.
    ///
    /// The download's finish marks it for the swap. The manifest's validate sequence must check all
    /// that was stored. The update that was reverted last is refused until [`BootState::allow_retry`].
    pub async fn begin<'d, 'u, D: NorFlash, P: NorFlash>(
        &'d mut self,
        embassy: &'d mut FirmwareUpdater<'u, D, P>,
        envelope: &[u8],
    ) -> Result<Download<'d, Swap<'d, 'u, F, S, D, P>>, Error> {
        let mut download = self.admit(embassy, Envelope(envelope)).await?;
        download.start(Envelope(envelope)).await.map(|()| download)
    }

    pub(super) async fn admit<'d, 'u, D: NorFlash, P: NorFlash>(
        &'d mut self,
        embassy: &'d mut FirmwareUpdater<'u, D, P>,
        offered: Envelope<'_>,
    ) -> Result<Download<'d, Swap<'d, 'u, F, S, D, P>>, Error> {
        self.trust.authenticate(offered.copy_to(self.buffer)?)?;
        let progress = embassy.get_state().await.map_err(failed)?;
        if progress == State::Swap {
            return Err(Error::Unconfirmed);
        }
        self.settle(&progress).await?;
        // A stored envelope may have been in the buffer since.
        let manifest =
            self.trust.authenticate(offered.copy_to(self.buffer)?)?.with_decryptor(&self.decryptor);
        let (record, candidate) = (self.state.record(), Mark::of(&manifest));
        record.admit(&candidate)?;
        if record.has_reverted(candidate) {
            return Err(Error::Reverted);
        }
        let (candidate_bank, envelope) = match &mut self.envelopes {
            (_, None) if record.kept.is_some() => return Err(Error::NoSpareEnvelope),
            (_, Some(second)) if record.kept != Some(true) => (true, &mut **second),
            (first, _) => (false, &mut **first),
        };
        let (len, active) = (self.active.capacity(), &mut Main(&mut *self.active));
        let is_running = candidate == record.floor
            && commands::validate(&manifest, self.device, active).await.is_ok();
        if !is_running {
            commands::can_update(&manifest, self.device, active).await?;
            stored::check_room(envelope, &manifest)?;
            // A torn record that read as blank may read as whole later. It must not speak for this.
            self.state.store(&record).await?;
        }
        let swap = Swap {
            dfu: Main(FlashSlot::new(Dfu::new(embassy, len), 0..len)?),
            device: self.device,
            state: self.state,
            envelope,
            pending: Record { stage: Stage::Pending, candidate, candidate_bank, ..record },
            follows_revert: progress == State::Revert,
        };
        let mut download = Download::new(&manifest, self.device, swap);
        download.skip_to(is_running.then_some(Installed::Already));
        Ok(download)
    }

    /// Takes the place of `mark_booted`. Call it at every start, once the application works.
    ///
    /// After a swap it checks the digest in the active partition, keeps the image and raises the
    /// floor. If that check fails, as it does before the reset, nothing is confirmed. An image that
    /// did not come through this adapter gives [`Error::NoImage`].
    pub async fn confirm<D: NorFlash, P: NorFlash>(
        &mut self,
        embassy: &mut FirmwareUpdater<'_, D, P>,
    ) -> Result<(), Error> {
        let progress = embassy.get_state().await.map_err(failed)?;
        if progress != State::Swap {
            return self.settle(&progress).await;
        }
        let mut record = self.state.settled().await?;
        if record.stage != Stage::Pending {
            return Err(Error::NoImage);
        }
        self.validate_candidate(&mut record).await??;
        // In this order a cut between the two leaves work for `settle`. In the other, it would
        // revert to an image below the floor.
        embassy.mark_booted().await.map_err(failed)?;
        self.keep_candidate(&record).await
    }

    /// The rollback floor, and the stage of the latest update. It is never [`Stage::Trial`].
    pub fn state(&mut self) -> &mut BootState<F> {
        self.state
    }

    /// With no swap due, learns from the active partition what became of the latest update.
    async fn settle(&mut self, progress: &State) -> Result<(), Error> {
        let mut record = self.state.settled().await?;
        if record.stage != Stage::Pending {
            return Ok(());
        }
        let stage = match self.validate_candidate(&mut record).await {
            Ok(Ok(())) => return self.keep_candidate(&record).await,
            Ok(Err(cause)) | Err(cause) if cause.is_fault() => return Err(cause),
            Err(cause @ Error::NoSpareEnvelope) => return Err(cause),
            _ if *progress == State::Revert => Stage::Reverted,
            // The envelope is lost, and the image may be running. The floor must not lag behind it.
            // A boot loader that verifies would not have started it.
            Err(_) if self.envelopes.1.is_none() => return self.keep_candidate(&record).await,
            // A cut came before it was marked, so it has had no trial.
            _ => Stage::Idle,
        };
        self.state.store(&Record { stage, ..record }).await
    }

    /// Authenticates the candidate's stored envelope. The inner result is the active image's verdict.
    async fn validate_candidate(
        &mut self,
        record: &mut Record,
    ) -> Result<Result<(), Error>, Error> {
        let slot = match (record.candidate_bank, &mut self.envelopes) {
            (false, (slot, _)) | (true, (_, Some(slot))) => &mut **slot,
            (true, (_, None)) => return Err(Error::NoSpareEnvelope),
        };
        let manifest = self.trust.authenticate(stored::read(slot, self.buffer).await?)?;
        let mark = Mark::of(&manifest);
        if !mark.is_same_manifest(&record.candidate) {
            return Err(Error::ManifestMismatch);
        }
        // The image that installed it may have known no generations.
        record.candidate.generation = record.candidate.generation.max(mark.generation);
        let active = &mut Main(&mut *self.active);
        Ok(commands::validate(&manifest, self.device, active).await.map(drop))
    }

    async fn keep_candidate(&mut self, record: &Record) -> Result<(), Error> {
        let has_two = self.envelopes.1.is_some() || record.kept.is_some();
        let (floor, kept) = (record.candidate, has_two.then_some(record.candidate_bank));
        self.state.store(&Record { stage: Stage::Idle, floor, kept, ..*record }).await
    }
}

impl<F, S: ?Sized> fmt::Debug for EmbassyUpdater<'_, F, S> {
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

/// A slot as the one component.
struct Main<S>(S);

impl<S: Slot> Storage for Main<S> {
    fn slot(&mut self, id: ComponentId<'_>) -> Option<&mut lent_slot!()> {
        if id.is_main() { Some(&mut self.0) } else { None }
    }
}

/// The DFU partition, as where a download goes.
pub struct Swap<'d, 'u, F, S: ?Sized, D: NorFlash, P: NorFlash> {
    dfu: Main<FlashSlot<Dfu<'d, 'u, D, P>>>,
    device: &'d dyn Identify,
    state: &'d mut BootState<F>,
    envelope: &'d mut S,
    pending: Record,
    follows_revert: bool,
}

#[twin]
impl<F, S: ?Sized, D: NorFlash, P: NorFlash> Swap<'_, '_, F, S, D, P> {
    /// The swap takes along whatever follows the image, so that must be blank.
    async fn clear_after(&mut self, len: u32) -> Result<(), Error> {
        let (dfu, sector) = (&mut self.dfu.0, D::ERASE_SIZE as u32);
        let all_of = |blanks: &'static [u8]| {
            move |part: &[u8]| match part.iter().all(|byte| blanks.contains(byte)) {
                true => Ok(()),
                false => Err(Error::ImageNotChecked),
            }
        };
        let end = len.next_multiple_of(sector);
        // Some flash erases to zero.
        transfer::scan(dfu, len..end, &mut all_of(&[0xFF, 0])).await?;
        for start in (end..dfu.capacity()).step_by(D::ERASE_SIZE) {
            if transfer::scan(dfu, start..start + sector, &mut all_of(&[0xFF])).await.is_err() {
                dfu.write(start, &[0xFF]).await?;
            }
        }
        Ok(())
    }
}

#[twin(AFIT)]
impl<F: NorFlash, S: Slot + ?Sized, D: NorFlash, P: NorFlash> Destination
    for Swap<'_, '_, F, S, D, P>
{
    fn images(&mut self) -> &mut (impl Storage + ?Sized) {
        &mut self.dfu
    }

    fn envelope(&mut self) -> &mut (impl Slot + ?Sized) {
        self.envelope
    }

    async fn commit(&mut self, manifest: &Manifest<'_>) -> Result<(), Error> {
        // The check that `confirm` will make.
        let len = commands::validate(manifest, self.device, &mut self.dfu).await?;
        self.clear_after(len).await?;
        stored::write(self.envelope, manifest).await?;
        let embassy = &mut *self.dfu.0.flash_mut().embassy;
        if self.follows_revert {
            // `settle` must not take an earlier revert for this update's.
            embassy.mark_booted().await.map_err(failed)?;
        }
        self.state.store(&self.pending).await?;
        embassy.mark_updated().await.map_err(failed)
    }
}
