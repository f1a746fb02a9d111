//! What the machine knows of each component.

use crate::cbor::{Item, Items};
use crate::manifest::labels::Parameter;

/// Where an item lies in the envelope, in half the RAM of a slice. Zero is none.
#[derive(Clone, Copy, Default)]
pub(crate) struct Offset(usize);

impl Offset {
    pub(super) const NONE: Self = Self(0);

    pub(crate) fn of(item: &[u8], envelope: &[u8]) -> Self {
        Self(item.as_ptr().addr().wrapping_sub(envelope.as_ptr().addr()))
    }

    pub(crate) fn is_set(self) -> bool {
        self.0 != 0
    }

    #[inline(never)]
    pub(crate) fn item(self, envelope: &[u8]) -> Item<'_> {
        Items(envelope.get(self.0..).filter(|_| self.is_set()).unwrap_or_default()).pop()
    }
}

/// What is known of one component.
#[derive(Clone, Copy)]
pub(crate) struct State {
    pub(crate) parameters: [Offset; Parameter::PER_COMPONENT],
    /// The image-digest that it has matched since it was last written.
    pub(crate) matched: Offset,
    /// The bytes that matched, and that this procedure stored if `is_stored`.
    pub(crate) len: u32,
    pub(crate) is_stored: bool,
    /// It was fetched or copied into, and neither checked nor passed on to another component.
    pub(crate) awaits_check: bool,
}

impl State {
    pub(super) const UNSET: Self = Self {
        parameters: [Offset::NONE; _],
        matched: Offset::NONE,
        len: 0,
        is_stored: false,
        awaits_check: false,
    };

    /// Notes that `len` bytes were stored. Those that the manifest does not hold must be checked.
    pub(crate) fn has_stored(&mut self, len: u32, awaits_check: bool) {
        (self.len, self.is_stored) = (len, true);
        (self.matched, self.awaits_check) = (Offset::default(), awaits_check);
    }
}
