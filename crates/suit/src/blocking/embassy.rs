//! `embassy-boot` 0.7 with blocking flash: its updater, and its boot loader.

use super::{BootState, FirmwareUpdater, NorFlash, commands, stored};
use crate::decryptor::{Decryptor, Moment};
use crate::envelope::Envelope;
use crate::record::Mark;
use crate::{Component, Error, Fetch, Identify, Installed, Slot, TrustStore};

/// Marks an update for `embassy-boot` only after it verifies, and keeps the rollback floor.
///
/// It runs in the application. The manifest must have the one component `[h'00']`.
pub struct EmbassyUpdater<'a, F, S: ?Sized = dyn Slot + 'a> {
    pub(super) trust: &'a TrustStore<'a>,
    pub(super) device: &'a dyn Identify,
    pub(super) state: &'a mut BootState<F>,
    pub(super) active: &'a mut S,
    pub(super) envelopes: (&'a mut S, Option<&'a mut S>),
    pub(super) buffer: &'a mut [u8],
    pub(super) decryptor: Decryptor<'a>,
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
        Self {
            trust,
            device,
            state,
            active,
            envelopes: (envelope, None),
            buffer,
            decryptor: Decryptor::new(Moment::Storing),
        }
    }

    /// A whole download: [`begin`](Self::begin), each payload from `fetcher`, and the finish.
    pub fn install<Dfu: NorFlash, Progress: NorFlash>(
        &mut self,
        embassy: &mut FirmwareUpdater<'_, Dfu, Progress>,
        envelope: &[u8],
        fetcher: &mut dyn Fetch,
    ) -> Result<Installed, Error> {
        self.admit(embassy, Envelope(envelope))?.pull(Envelope(envelope), fetcher)
    }
}

/// Verified boot for `embassy-boot`'s boot loader: call this after `prepare_boot`, and jump only if
/// it succeeds. It returns the image's sequence number, and writes nothing.
///
/// One of `envelopes` must be authentic, at or above the floor, and match the `active` partition.
/// They are the slots that the application gave to [`EmbassyUpdater::new`] and
/// [`with_spare_envelope`](EmbassyUpdater::with_spare_envelope). `buffer` must hold either.
/// After a failure, reset: if an update was just swapped in, `embassy-boot` then reverts it.
pub fn verify_active<F: NorFlash>(
    trust: &TrustStore<'_>,
    device: &dyn Identify,
    state: &BootState<F>,
    active: &mut dyn Slot,
    envelopes: [&mut dyn Slot; 2],
    buffer: &mut [u8],
) -> Result<u64, Error> {
    let mut verify = |slot: &mut dyn Slot| {
        let manifest = trust.authenticate(stored::read(slot, buffer)?)?;
        let record = state.record();
        record.admit(&record.as_recorded(Mark::of(&manifest)))?;
        commands::validate(&manifest, device, &mut Component::main(&mut *active))?;
        Ok(manifest.sequence_number())
    };
    // The confirmed image is the usual one, and its failure is the one to report.
    let [first, second] = envelopes;
    let (kept, other): (&mut dyn Slot, &mut dyn Slot) =
        if state.record().kept == Some(true) { (second, first) } else { (first, second) };
    verify(kept).or_else(|cause| match verify(other) {
        Err(_) if cause != Error::NoImage => Err(cause),
        verdict => verdict,
    })
}
