//! The list of components (section 8.4.5).

use crate::cbor::{ARRAY, BYTES, Item};
use crate::{Malformed, limits};

/// The id of a component: a list of byte strings.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct ComponentId<'a>(pub(crate) &'a [u8]);

impl<'a> ComponentId<'a> {
    /// The byte strings.
    pub fn segments(self) -> impl Iterator<Item = &'a [u8]> {
        Item(self.0).items().map(Item::content)
    }

    /// Whether it has exactly these segments.
    pub fn is(self, segments: &[&[u8]]) -> bool {
        Item(self.0).count() == segments.len()
            && self.segments().zip(segments).all(|(ours, theirs)| ours == *theirs)
    }

    /// Whether it is `[h'00']`, which `pqmote suit create` addresses.
    pub(crate) fn is_main(self) -> bool {
        matches!(self.0, [0x81, 0x41, 0])
    }
}

pub(super) fn check(list: Item<'_>) -> Result<(), Malformed> {
    list.expect(ARRAY)?;
    list.at(0).expect(ARRAY)?;
    if list.count() > limits::COMPONENTS {
        return Err(Malformed::TooManyComponents);
    }
    let mut ids = list.items();
    while let Some(id) = ids.next() {
        id.expect(ARRAY)?;
        id.items().try_for_each(|segment| segment.expect(BYTES))?;
        // Under a second index, an image could be written after its digest was checked.
        if { ids }.any(|later| later == id) {
            return Err(Malformed::DuplicateComponent);
        }
    }
    Ok(())
}
