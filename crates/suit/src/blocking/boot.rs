//! Booting any manifest, with the whole processor.

use super::banks::Banks;
use super::procedures::Launch;
use super::{NorFlash, Updater, stored};
use crate::choice::{Attempt, Choice};
use crate::record::Mark;
use crate::{Error, Invocation, Slot, Stage};

/// The image to jump to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
#[must_use = "the caller jumps to the image"]
pub struct Boot<'a> {
    /// The bank that it comes from: 0 or 1.
    pub bank: usize,
    /// Its manifest's sequence number.
    pub sequence_number: u64,
    /// Whether it has yet to confirm itself.
    pub is_on_trial: bool,
    /// Its component, length and arguments.
    pub invocation: Invocation<'a>,
}

impl<F: NorFlash, B: Banks> Updater<'_, F, B> {
    /// Chooses an image that runs where its manifest leaves it: in its bank, or where its load
    /// sequence copies it. `buffer` must hold a stored envelope.
    ///
    /// A pending update comes first, and gets one trial. Next is the confirmed image, and failing
    /// that any other that the floor admits, on trial. Each is authenticated and hashed anew.
    /// Its manifest can write only to [unbanked](Updater::with_unbanked) components.
    ///
    /// A pending update whose envelope cannot be read or authenticated is dropped, and not
    /// reverted: it can be installed again.
    pub fn boot<'b>(&mut self, buffer: &'b mut [u8]) -> Result<Boot<'b>, Error> {
        self.choose(buffer, None)
    }

    /// As [`boot`](Self::boot), for images that are linked to run from one place. The image is
    /// copied to `run`, unless it is there already, and its digest is checked there too.
    pub fn boot_into<'b>(
        &mut self,
        buffer: &'b mut [u8],
        run: &mut dyn Slot,
    ) -> Result<Boot<'b>, Error> {
        self.choose(buffer, Some(run))
    }

    fn choose<'b>(
        &mut self,
        buffer: &'b mut [u8],
        mut run: Option<&mut dyn Slot>,
    ) -> Result<Boot<'b>, Error> {
        let record = self.state.record();
        let Choice { bank, sequence_number, next, prepared } =
            record.choose(|attempt| self.prepare(attempt, buffer, &mut run))?;
        if next != record {
            self.state.store(&next)?;
        }
        let (is_on_trial, invocation) = (next.stage == Stage::Trial, prepared.within(buffer));
        Ok(Boot { bank: bank.into(), sequence_number, is_on_trial, invocation })
    }

    /// Runs the invocation procedure of the manifest in a bank, if it is the one wanted.
    #[inline(never)]
    fn prepare(
        &mut self,
        attempt: &mut Attempt<'_>,
        buffer: &mut [u8],
        run: &mut Option<&mut dyn Slot>,
    ) -> Result<Launch, Error> {
        self.banks.select(attempt.bank);
        let envelope = stored::read(self.banks.envelope(), buffer)?;
        let (mut manifest, device) = (self.trust.authenticate(envelope)?, self.device);
        attempt.admit(&Mark::of(&manifest))?;
        // What runs in its bank must match there as it lies.
        manifest.decryptor = run.is_some().then_some(&self.decryptor);
        let view = &mut self.banks;
        let banked = manifest
            .components()
            .enumerate()
            .fold(0, |banked, (index, id)| banked | u8::from(view.is_banked(id)) << index);
        let launch = manifest.launch(device, view, banked)?;
        if let Some(run) = run {
            launch.relocate(&manifest, view, *run)?;
        }
        Ok(launch)
    }
}
