//! The list of components (section 8.4.5).

use crate::cbor::Reader;
use crate::{Malformed, limits};

/// The id of a component: a list of byte strings.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct ComponentId<'a>(pub(crate) &'a [u8]);

impl<'a> ComponentId<'a> {
    /// The byte strings.
    pub fn segments(self) -> impl Iterator<Item = &'a [u8]> {
        let mut reader = Reader::new(self.0);
        (0..reader.array().unwrap_or(0)).map_while(move |_| reader.bytes().ok())
    }

    /// Whether it has exactly these segments.
    pub fn is(self, segments: &[&[u8]]) -> bool {
        self.segments().eq(segments.iter().copied())
    }
}

/// The encoded ids, one after another.
#[derive(Clone, Copy)]
pub(crate) struct Components<'a> {
    ids: Reader<'a>,
    count: usize,
}

impl<'a> Components<'a> {
    pub(super) fn parse(mut list: Reader<'a>) -> Result<Self, Malformed> {
        let components = match list.array()? {
            0 => return Err(Malformed::MissingMember),
            count @ ..=limits::COMPONENTS => Self { ids: list, count },
            _ => return Err(Malformed::TooManyComponents),
        };
        for (index, id) in components.iter().enumerate() {
            for _ in 0..list.array()? {
                list.bytes()?;
            }
            // Under a second index, an image could be written after its digest was checked.
            if components.iter().take(index).any(|earlier| earlier == id) {
                return Err(Malformed::DuplicateComponent);
            }
        }
        Ok(components)
    }

    pub(crate) fn count(&self) -> usize {
        self.count
    }

    pub(crate) fn iter(mut self) -> impl Iterator<Item = ComponentId<'a>> {
        (0..self.count).map_while(move |_| self.ids.skip().ok().map(ComponentId))
    }

    pub(crate) fn get(&self, index: usize) -> Result<ComponentId<'a>, Malformed> {
        self.iter().nth(index).ok_or(Malformed::IndexOutOfRange)
    }
}
