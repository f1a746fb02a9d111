//! Installing in two banks. An install never touches the bank that the device would fall back on.

use core::fmt;

use super::banks::{Banks, FlashBanks};
use super::download::{Destination, Download};
use super::health::Health;
use super::{BootState, NorFlash, Slot, Storage, Updater, commands, stored, twin};
use crate::decryptor::Decryptor;
use crate::envelope::Envelope;
use crate::record::{Mark, Record};
use crate::{
    Bootloader, DecryptionKey, Error, Identify, Installed, Layout, Manifest, Stage, TrustStore,
};

impl<'a, F: NorFlash, B: NorFlash> Updater<'a, F, FlashBanks<B>> {
    /// An updater whose banks are those of `layout`, in `flash`. If the boot state is in the same
    /// flash, give both a [`&SharedFlash`](super::SharedFlash).
    pub fn from_layout(
        trust: &'a TrustStore<'a>,
        device: &'a dyn Identify,
        state: &'a mut BootState<F>,
        flash: B,
        layout: &Layout,
    ) -> Result<Self, Error> {
        let (banks, decryptor) = (FlashBanks::new(flash, layout)?, Decryptor::for_layout(layout));
        Ok(Self { trust, device, state, banks, decryptor, bootloader: None })
    }

    /// An updater with the keys, the ids and the layout of `bootloader`, which installs only what that
    /// will boot. `flash` has the banks.
    pub fn for_bootloader<const ENVELOPE_LEN: usize>(
        bootloader: &'a Bootloader<'a, ENVELOPE_LEN>,
        state: &'a mut BootState<F>,
        flash: B,
    ) -> Result<Self, Error> {
        let Bootloader { trust, device, layout, key, .. } = bootloader;
        let mut updater = Self::from_layout(trust, device, state, flash, layout)?;
        updater.decryptor.key = *key;
        updater.bootloader = Some(bootloader);
        Ok(updater)
    }
}

impl<'a, F, B> Updater<'a, F, B> {
    /// Lets it take encrypted updates. If it copies images to where they run, its banks keep only
    /// ciphertext, and the boot loader needs the key too.
    #[must_use]
    pub fn with_decryption(mut self, key: DecryptionKey<'a>) -> Self {
        self.decryptor.key = Some(key);
        self
    }
}

#[twin]
impl<F: NorFlash, B: Banks> Updater<'_, F, B> {
    /// The rollback floor, and the stage of the latest update.
    pub fn state(&mut self) -> &mut BootState<F> {
        self.state
    }

    /// Copies `envelope` to `buffer`, authenticates it there, and starts its update in the spare
    /// bank. Payloads that are integrated in `envelope` are not copied. This call stores them, up to the first
    /// that is not; for any after that, see [`Request::within`](crate::Request::within).
    /// `buffer` must also hold the envelope of the bank that is kept, which is validated first.
    ///
    /// Nothing is written before the signatures, the sequence number, the vendor and the class
    /// have passed. From then on, an earlier update that was still pending is gone. The update that
    /// was reverted last is refused until [`BootState::allow_retry`].
    ///
    /// A boot loader of your own needs the same keys and policy, and as long a buffer. Otherwise it may
    /// discard what this installs.
    pub async fn begin<'d>(
        &'d mut self,
        envelope: &[u8],
        buffer: &'d mut [u8],
    ) -> Result<Download<'d, Spare<'d, F, B>>, Error> {
        let mut download = self.admit(Envelope(envelope), buffer).await?;
        download.start(Envelope(envelope)).await.map(|()| download)
    }

    #[inline(always)]
    pub(super) async fn admit<'d>(
        &'d mut self,
        offered: Envelope<'_>,
        buffer: &'d mut [u8],
    ) -> Result<Download<'d, Spare<'d, F, B>>, Error> {
        let candidate = Mark::of(&self.trust.authenticate(offered.copy_to(buffer)?)?);
        let mut record = self.state.settled().await?;
        let verdict = self.choose_spare(&mut record, candidate, buffer).await?;
        // The banks' envelopes have been in the buffer since.
        let manifest =
            self.trust.authenticate(offered.copy_to(buffer)?)?.with_decryptor(&self.decryptor);
        if Mark::of(&manifest) != candidate {
            return Err(Error::ManifestMismatch);
        }
        let candidate_bank = record.kept == Some(false);
        if verdict.is_none() {
            self.banks.select(candidate_bank);
            commands::can_update(&manifest, self.device, &mut self.banks).await?;
            self.bootloader.iter().try_for_each(|it| it.admit(&manifest, candidate_bank))?;
            stored::check_room(self.banks.envelope(), &manifest)?;
            // Stored even if nothing changes: a torn record that read as blank may read as whole
            // later, and must not then speak for the bank that is about to be overwritten. An image
            // on trial in the kept bank can still confirm itself if this install fails.
            let is_given_up = record.stage == Stage::Pending || record.can_revert();
            let stage = if is_given_up { Stage::Idle } else { record.stage };
            self.state.store(&Record { stage, ..record }).await?;
        }
        let pending = Record { stage: Stage::Pending, candidate, candidate_bank, ..record };
        let spare = Spare { state: self.state, banks: &mut self.banks, pending };
        let mut download = Download::new(&manifest, self.device, spare);
        download.skip_to(verdict);
        Ok(download)
    }

    /// Sets the bank to keep in `record`. Returns the verdict if there is nothing to install.
    #[inline(never)]
    async fn choose_spare(
        &mut self,
        record: &mut Record,
        candidate: Mark,
        buffer: &mut [u8],
    ) -> Result<Option<Installed>, Error> {
        record.admit(&candidate)?;
        if record.stage == Stage::Pending {
            if candidate == record.candidate {
                match self.health(record.candidate_bank, buffer).await {
                    Health::Intact(mark) if mark != candidate => {}
                    Health::Intact(_) | Health::Unchecked => return Ok(Some(Installed::Pending)),
                    Health::Unreadable(cause) => return Err(cause),
                    Health::Unusable => {}
                }
            }
            // A first image that has yet to boot is all that the device has.
            record.kept.get_or_insert(record.candidate_bank);
        }
        if let Some(kept) = record.kept {
            let (kept, health) = self.fallback(kept, buffer).await?;
            if health == Health::Intact(candidate) {
                return Ok(Some(Installed::Already));
            }
            // With nothing else to boot, an update that failed once is worth another trial.
            if record.has_reverted(candidate) && health != Health::Unusable {
                return Err(Error::Reverted);
            }
            record.kept = Some(kept);
        }
        if record.supersedes(candidate) {
            return Err(Error::Superseded);
        }
        // A trial of a damaged image, which `revert` has no other bank for, blocks nothing.
        if record.can_revert() && self.state.record().can_revert() {
            return Err(Error::Unconfirmed);
        }
        Ok(None)
    }
}

impl<F, B> fmt::Debug for Updater<'_, F, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Updater").field("trust", self.trust).finish_non_exhaustive()
    }
}

/// The bank that a download goes to. It is selected in `banks`.
pub struct Spare<'d, F, B> {
    state: &'d mut BootState<F>,
    banks: &'d mut B,
    pending: Record,
}

#[twin(AFIT)]
impl<F: NorFlash, B: Banks> Destination for Spare<'_, F, B> {
    fn images(&mut self) -> &mut (impl Storage + ?Sized) {
        self.banks
    }

    fn envelope(&mut self) -> &mut (impl Slot + ?Sized) {
        self.banks.envelope()
    }

    async fn commit(&mut self, manifest: &Manifest<'_>) -> Result<(), Error> {
        stored::write(self.banks.envelope(), manifest).await?;
        self.state.store(&self.pending).await
    }
}
