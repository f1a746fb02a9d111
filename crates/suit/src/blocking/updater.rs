//! An updater whose banks are any slots.

use super::banks::Banks;
use super::{BootState, NorFlash};
use crate::bootloader::Gate;
use crate::decryptor::{Decryptor, Moment};
use crate::envelope::Envelope;
use crate::{ComponentId, Error, Fetch, Identify, Installed, Slot, Storage, TrustStore};

/// Installs updates and boots them, so that a power cut at any point leaves an image that boots.
///
/// A boot loader that is no [`Bootloader`](crate::Bootloader) calls [`boot`](Self::boot) or [`boot_into`](Self::boot_into). It or the application
/// calls [`begin`](Self::begin) or [`install`](Self::install). The application calls
/// [`BootState::confirm`].
pub struct Updater<'a, F, B = AnyBanks<'a>> {
    pub(super) trust: &'a TrustStore<'a>,
    pub(super) device: &'a dyn Identify,
    pub(super) state: &'a mut BootState<F>,
    pub(super) banks: B,
    pub(super) decryptor: Decryptor<'a>,
    pub(super) bootloader: Option<&'a dyn Gate>,
}

impl<'a, F: NorFlash> Updater<'a, F> {
    /// For banks that a [`Layout`](crate::Layout) cannot describe. Every program on the device must
    /// give the same banks, in the same order.
    pub fn new(
        trust: &'a TrustStore<'a>,
        device: &'a dyn Identify,
        state: &'a mut BootState<F>,
        banks: [Bank<'a>; 2],
    ) -> Self {
        let banks = AnyBanks { banks, selected: false, unbanked: None };
        Self {
            trust,
            device,
            state,
            banks,
            decryptor: Decryptor::new(Moment::Reading),
            bootloader: None,
        }
    }

    /// Says that images run in their banks, so that an encrypted one is decrypted as it is installed.
    /// Otherwise the banks keep only ciphertext, which [`boot_into`](Self::boot_into) decrypts.
    #[must_use]
    pub fn running_in_banks(mut self) -> Self {
        self.decryptor.moment = Moment::Storing;
        self
    }

    /// Adds components that exist once, such as a staging area, or the RAM that a load sequence
    /// fills. A revert does not restore them, so no image may need what an install puts there.
    #[must_use]
    pub fn with_unbanked(mut self, components: &'a mut dyn Storage) -> Self {
        self.banks.unbanked = Some(components);
        self
    }
}

impl<F: NorFlash, B: Banks> Updater<'_, F, B> {
    /// A whole download: [`begin`](Self::begin), each payload from `fetcher`, and the finish.
    /// After a power cut or a failed transfer, call it again.
    pub fn install(
        &mut self,
        envelope: &[u8],
        fetcher: &mut dyn Fetch,
        buffer: &mut [u8],
    ) -> Result<Installed, Error> {
        self.admit(Envelope(envelope), buffer)?.pull(Envelope(envelope), fetcher)
    }
}

/// Room for one version of the firmware: its images, and its envelope.
pub struct Bank<'a> {
    envelope: &'a mut dyn Slot,
    images: &'a mut dyn Storage,
}

impl<'a> Bank<'a> {
    /// `envelope` takes the signatures and the manifest, and 16 bytes more.
    pub fn new(envelope: &'a mut dyn Slot, images: &'a mut dyn Storage) -> Self {
        Self { envelope, images }
    }
}

pqmote_core::opaque_debug!(Bank<'_>);

/// Two [`Bank`]s, and the components that neither has.
pub struct AnyBanks<'a> {
    banks: [Bank<'a>; 2],
    selected: bool,
    unbanked: Option<&'a mut dyn Storage>,
}

impl Banks for AnyBanks<'_> {
    fn select(&mut self, bank: bool) {
        self.selected = bank;
    }

    fn envelope(&mut self) -> &mut dyn Slot {
        self.banks[usize::from(self.selected)].envelope
    }

    fn is_banked(&mut self, id: ComponentId<'_>) -> bool {
        self.banks[usize::from(self.selected)].images.slot(id).is_some()
    }
}

impl Storage for AnyBanks<'_> {
    fn slot(&mut self, id: ComponentId<'_>) -> Option<&mut dyn Slot> {
        let bank = &mut self.banks[usize::from(self.selected)];
        bank.images.slot(id).or_else(|| self.unbanked.as_mut()?.slot(id))
    }

    fn slot_index(&mut self, id: ComponentId<'_>) -> u32 {
        match (self.is_banked(id), &mut self.unbanked) {
            (false, Some(unbanked)) => unbanked.slot_index(id),
            _ => self.selected.into(),
        }
    }
}
