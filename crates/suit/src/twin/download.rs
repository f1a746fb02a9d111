//! An update that is given its payloads as they arrive.

use core::fmt;

use super::commands::{self, known, run_to_directive};
use super::journal::Journal;
use super::transfer::Writer;
use super::{Slot, Storage, twin};
use crate::decryptor::Moment;
use crate::envelope::Envelope;
use crate::process::{Machine, UPDATE};
use crate::storage::take;
use crate::{Error, Identify, Installed, Manifest, Request};

/// Progress is noted no more often, so that small sectors do not wear the journal.
const LEAST_STRIDE: u32 = 1024;

/// Where a download goes.
#[twin(AFIT)]
#[allow(async_fn_in_trait, reason = "it cannot be named outside this crate")]
pub trait Destination {
    fn images(&mut self) -> &mut (impl Storage + ?Sized);

    /// It holds the journal, and at the end the envelope.
    fn envelope(&mut self) -> &mut (impl Slot + ?Sized);

    /// Makes the update pending. Its procedure has run, so its images are stored and checked.
    async fn commit(&mut self, manifest: &Manifest<'_>) -> Result<(), Error>;
}

/// An update whose envelope is accepted, and that waits for its image.
///
/// While [`request`](Self::request) names a payload, get that from the offset it gives, and
/// [`write`](Self::write) it. Then call [`finish`](Self::finish). Until that succeeds, the device
/// boots what it did before.
///
/// A lost connection costs nothing: ask for the request again. After an error or a reset, or once
/// this is dropped, begin again with the same envelope. The download then resumes after its last
/// whole sector. If the image turns out not to match, the next download starts from 0.
#[must_use = "nothing is installed before `finish`"]
pub struct Download<'d, D> {
    destination: D,
    device: &'d dyn Identify,
    machine: Machine<'d>,
    /// `Some` if there is nothing to download. An error stays.
    status: Result<Option<Installed>, Error>,
    /// The payload under way, and the component that it goes to.
    open: Option<(Request<'d>, usize)>,
    /// How many payloads have been asked for before that one.
    fetches: u16,
    pub(super) writer: Writer<'d>,
    pub(super) journal: Journal,
}

#[twin]
impl<'d, D: Destination> Download<'d, D> {
    #[inline(always)]
    pub(super) fn new(manifest: &Manifest<'d>, device: &'d dyn Identify, destination: D) -> Self {
        Self {
            destination,
            device,
            machine: Machine::new(manifest, UPDATE),
            status: Ok(None),
            open: None,
            fetches: 0,
            writer: Writer::EMPTY,
            journal: Journal::default(),
        }
    }

    /// Makes it one with nothing to do, if there is a `verdict` already.
    pub(super) fn skip_to(&mut self, verdict: Option<Installed>) {
        self.status = Ok(verdict);
    }

    /// What is missing. `None` once [`finish`](Self::finish) is due, also after an error.
    pub fn request(&self) -> Option<Request<'d>> {
        let (request, _) = self.open.filter(|_| self.status.is_ok())?;
        Some(Request { offset: self.writer.len(), ..request })
    }

    /// Stores `bytes`, which lie at `offset` in the payload and may be any number. Each sector is
    /// erased when the image reaches it. The call with the payload's last byte also checks its digest.
    ///
    /// Bytes that are stored already are passed over, so a sender may repeat itself or start from 0.
    /// An offset past the request's gives [`Error::Gap`], and the download can go on.
    pub async fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Error> {
        if self.status?.is_some() {
            return Ok(());
        }
        let known = self.writer.len().checked_sub(offset).ok_or(Error::Gap)?;
        // If this future is dropped, the download is over.
        self.status = Err(Error::Interrupted);
        let outcome = self.push(bytes.get(known as usize..).unwrap_or_default()).await;
        self.conclude(outcome).await
    }

    /// Says that the payload has ended. Only one whose request has no size needs this.
    pub async fn end_payload(&mut self) -> Result<(), Error> {
        if self.request().is_none_or(|request| request.size.is_some()) {
            return self.status.map(drop);
        }
        self.status = Err(Error::Interrupted);
        let outcome = self.go_on(Envelope(&[])).await;
        self.conclude(outcome).await
    }

    /// Stores the envelope, and makes the update pending. It fails with [`Error::Incomplete`] while
    /// there is a request, and with any earlier error of this download.
    pub async fn finish(mut self) -> Result<Installed, Error> {
        self.commit().await
    }

    pub(super) async fn commit(&mut self) -> Result<Installed, Error> {
        if let Some(verdict) = self.status? {
            return Ok(verdict);
        }
        if self.open.is_some() {
            return Err(Error::Incomplete);
        }
        self.destination.commit(&self.machine.manifest).await.map(|()| Installed::Pending)
    }

    /// Runs up to the first payload that is not in `offered`.
    pub(super) async fn start(&mut self, offered: Envelope<'_>) -> Result<(), Error> {
        let outcome = self.go_on(offered).await;
        self.conclude(outcome).await
    }

    /// Records how a call has ended. An image that failed its checks must not be resumed.
    pub(super) async fn conclude(&mut self, outcome: Result<(), Error>) -> Result<(), Error> {
        if let Ok(Some(_)) = self.status {
            return outcome;
        }
        let is_unfinished = self.open.is_some() && self.writer.len() <= self.writer.limit;
        if outcome.is_err() && !is_unfinished && self.fetches > 0 {
            self.journal.is_stale = true;
            _ = self.journal.drop_stale(self.destination.envelope()).await;
        }
        self.status = outcome.map(|()| None);
        outcome
    }

    async fn push(&mut self, mut bytes: &[u8]) -> Result<(), Error> {
        while !bytes.is_empty() {
            let count = take(&mut bytes, self.writer.room());
            self.take(count).await?;
        }
        if self.is_whole() { self.go_on(Envelope(&[])).await } else { Ok(()) }
    }

    fn is_whole(&self) -> bool {
        self.open.is_some() && self.writer.size == Some(self.writer.len())
    }

    /// Ends the payload under way, and runs up to the next one that lacks bytes.
    async fn go_on(&mut self, offered: Envelope<'_>) -> Result<(), Error> {
        loop {
            self.close().await?;
            self.run(offered).await?;
            if !self.is_whole() {
                return Ok(());
            }
        }
    }

    /// Runs the update procedure up to a payload that is not in `offered`, or to its end.
    pub(super) async fn run(&mut self, offered: Envelope<'_>) -> Result<(), Error> {
        if let Ok(Some(_)) = self.status {
            return Ok(());
        }
        if self.fetches == 0 {
            // Another update's progress stops being true with this one's first write.
            self.journal.read(self.destination.envelope(), self.machine.manifest.digest(), 0).await;
            self.journal.drop_stale(self.destination.envelope()).await?;
        }
        let (machine, images) = (&mut self.machine, self.destination.images());
        commands::check_components(&machine.manifest, images)?;
        while let Some(step) = run_to_directive(machine, self.device, images).await? {
            if let Some(request) = commands::direct(machine, step, images, offered).await? {
                return self.open(request, step.index).await;
            }
        }
        machine.checked_len().map(drop).ok_or(Error::ImageNotChecked)
    }

    async fn open(&mut self, request: Request<'d>, index: usize) -> Result<(), Error> {
        let slot = known(self.destination.images(), self.machine.component(index))?;
        let (capacity, sector) = (slot.capacity(), slot.sector_len());
        self.writer.start(
            capacity,
            request.size,
            self.machine.keystream(index, Moment::Storing)?,
        )?;
        (self.open, self.fetches) = (Some((request, index)), self.fetches.saturating_add(1));
        let (journal, digest) = (self.destination.envelope(), self.machine.manifest.digest());
        let stored = self.journal.read(journal, digest, self.fetches - 1).await;
        // Two payloads that take turns in one slot each undo the other's progress.
        let is_reused = self.machine.state(index).is_stored;
        self.journal.is_stale |= is_reused;
        let is_within = stored < request.size.unwrap_or(capacity);
        if !is_reused && is_within && sector.is_some_and(|it| stored % it == 0) {
            self.writer.go_to(stored);
        }
        Ok(())
    }

    /// Takes the first `count` bytes of the writer's room.
    pub(super) async fn take(&mut self, count: usize) -> Result<(), Error> {
        let (request, index) = self.open.ok_or(Error::WrongSize)?;
        self.journal.drop_stale(self.destination.envelope()).await?;
        let slot = known(self.destination.images(), self.machine.component(index))?;
        let (before, sector) = (self.writer.stored, slot.sector_len());
        self.writer.take(slot, count).await?;

        let stride = sector.and_then(|it| LEAST_STRIDE.checked_next_multiple_of(it.get()));
        let stored = self.writer.stored;
        let whole = stride.and_then(|it| stored.checked_rem(it)).map_or(0, |rest| stored - rest);
        if whole > before && Some(whole) != request.size {
            let (journal, digest) = (self.destination.envelope(), self.machine.manifest.digest());
            self.journal.note(journal, digest, (self.fetches.saturating_sub(1), whole)).await?;
        }
        Ok(())
    }

    pub(super) async fn close(&mut self) -> Result<(), Error> {
        if let Some((_, index)) = self.open {
            let slot = known(self.destination.images(), self.machine.component(index))?;
            let len = self.writer.end(slot).await?;
            self.machine.state(index).has_stored(len, true);
            self.open = None;
        }
        Ok(())
    }
}

impl<D> fmt::Debug for Download<'_, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Download").field("manifest", &self.machine.manifest).finish_non_exhaustive()
    }
}
