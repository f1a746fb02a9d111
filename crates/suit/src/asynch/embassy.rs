//! `embassy-boot` 0.7 with async flash.

use super::{BootState, FlashSlot, NorFlash};
use crate::decryptor::{Decryptor, Moment};
use crate::{Identify, TrustStore};

/// Marks an update for `embassy-boot` only after it verifies, and keeps the rollback floor.
///
/// It runs in the application. The manifest must have the one component `[h'00']`.
pub struct EmbassyUpdater<'a, F, S: ?Sized = FlashSlot<F>> {
    pub(super) trust: &'a TrustStore<'a>,
    pub(super) device: &'a dyn Identify,
    pub(super) state: &'a mut BootState<F>,
    pub(super) active: &'a mut S,
    pub(super) envelopes: (&'a mut S, Option<&'a mut S>),
    pub(super) buffer: &'a mut [u8],
    pub(super) decryptor: Decryptor<'a>,
}

impl<'a, F: NorFlash, S: NorFlash> EmbassyUpdater<'a, F, FlashSlot<S>> {
    /// `active` is the whole partition that the application runs from, and is only read. `envelope`
    /// keeps an update's envelope until it is confirmed, and `buffer` must hold that.
    pub fn new(
        trust: &'a TrustStore<'a>,
        device: &'a dyn Identify,
        state: &'a mut BootState<F>,
        active: &'a mut FlashSlot<S>,
        envelope: &'a mut FlashSlot<S>,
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
}
