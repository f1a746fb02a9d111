//! What an updater needs of its two banks, and the banks of a layout.

use core::ops::Range;

use super::{FlashSlot, NorFlash, Slot, Storage, lent_slot};
use crate::{ComponentId, Layout, StorageError};

/// As a [`Storage`] it is the selected bank, whose number is its slot index.
pub trait Banks: Storage {
    /// `false` is the first bank.
    fn select(&mut self, bank: bool);

    fn envelope(&mut self) -> &mut lent_slot!();

    /// Whether each bank has this component, so that a boot must not write to it.
    fn is_banked(&mut self, _id: ComponentId<'_>) -> bool {
        true
    }
}

/// The banks of a [`Layout`] in one flash. Each has the one component `[h'00']`.
#[derive(Debug)]
pub struct FlashBanks<F> {
    /// It is moved to whichever range is asked for.
    slot: FlashSlot<F>,
    /// The envelope and the image of each bank.
    ranges: [[Range<u32>; 2]; 2],
    selected: bool,
}

impl<F: NorFlash> FlashBanks<F> {
    pub(super) fn new(flash: F, layout: &Layout) -> Result<Self, StorageError> {
        let [a, b] = layout.envelopes.clone();
        let [c, d] = layout.images.clone().ok_or(StorageError::BadRange)?;
        let (mut slot, ranges) = (FlashSlot::new(flash, a.clone())?, [[a, c], [b, d]]);
        ranges.as_flattened().iter().try_for_each(|range| slot.move_to(range))?;
        Ok(Self { slot, ranges, selected: false })
    }

    fn part(&mut self, is_image: bool) -> &mut FlashSlot<F> {
        // `new` has checked each range.
        _ = self.slot.move_to(&self.ranges[usize::from(self.selected)][usize::from(is_image)]);
        &mut self.slot
    }
}

impl<F: NorFlash> Banks for FlashBanks<F> {
    fn select(&mut self, bank: bool) {
        self.selected = bank;
    }

    fn envelope(&mut self) -> &mut lent_slot!() {
        self.part(false)
    }
}

impl<F: NorFlash> Storage for FlashBanks<F> {
    fn slot(&mut self, id: ComponentId<'_>) -> Option<&mut lent_slot!()> {
        if id.is_main() { Some(self.part(true)) } else { None }
    }

    fn slot_index(&mut self, _: ComponentId<'_>) -> u32 {
        self.selected.into()
    }
}
