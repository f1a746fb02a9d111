//! Strict CBOR over `minicbor`: definite lengths, shortest forms and no duplicate keys.
//!
//! `minicbor`'s own `skip` is not used. It takes indefinite lengths, and takes more of them if any
//! other crate in the build turns on its `alloc` feature.

use minicbor::Decoder;

use crate::{Malformed, limits};

type Result<T> = core::result::Result<T, Malformed>;

/// A scalar, a whole string, or the head of what holds further items.
#[derive(Clone, Copy)]
pub(crate) enum Item<'a> {
    Unsigned(u64),
    /// The value is -1 minus this.
    Negative(u64),
    Bytes(&'a [u8]),
    Text(&'a str),
    Array(usize),
    Map(usize),
    Tag(u64),
    Bool(bool),
    Null,
}

impl Item<'_> {
    /// An integer as a label. No known label is near the ends, where this saturates.
    pub(crate) fn label(self) -> Result<i32> {
        let clamp = |value| i32::try_from(value).unwrap_or(i32::MAX);
        match self {
            Self::Unsigned(value) => Ok(clamp(value)),
            Self::Negative(value) => Ok(!clamp(value)),
            _ => Err(Malformed::UnexpectedItem),
        }
    }
}

/// The bytes that are still to be read.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    /// Checks that `bytes` are exactly one strict item.
    pub(crate) fn checked(bytes: &'a [u8]) -> Result<Self> {
        let mut reader = Self(bytes);
        reader.check(limits::CBOR_DEPTH)?;
        if reader.0.is_empty() { Ok(Self(bytes)) } else { Err(Malformed::TrailingBytes) }
    }

    /// For bytes that were checked before. On others it is safe, but lets duplicate keys pass.
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }

    pub(crate) fn rest(self) -> &'a [u8] {
        self.0
    }

    #[inline(never)]
    pub(crate) fn item(&mut self) -> Result<Item<'a>> {
        let first = *self.0.first().ok_or(Malformed::Truncated)?;
        let (major, info) = (first >> 5, first & 31);
        if info == 31 && matches!(major, 2..=5) {
            return Err(Malformed::IndefiniteLength);
        }
        // Every item takes a byte, so a count above the bytes left is never met.
        let count = |count: Option<u64>| count.map_or(0, |n| n.min(self.0.len() as u64) as usize);
        let mut decoder = Decoder::new(self.0);
        let item = match (major, info) {
            (0, _) => decoder.u64().map(Item::Unsigned),
            (1, _) => decoder.int().map(|value| Item::Negative(!i128::from(value) as u64)),
            (2, _) => decoder.bytes().map(Item::Bytes),
            (3, _) => decoder.str().map(Item::Text),
            (4, _) => decoder.array().map(|len| Item::Array(count(len))),
            (5, _) => decoder.map().map(|len| Item::Map(count(len))),
            (6, _) => decoder.tag().map(|tag| Item::Tag(tag.as_u64())),
            (_, 20 | 21) => decoder.bool().map(Item::Bool),
            (_, 22) => decoder.null().map(|()| Item::Null),
            _ => return Err(Malformed::UnexpectedItem),
        };
        let item = item.map_err(|error| match error.is_end_of_input() {
            true => Malformed::Truncated,
            false => Malformed::UnexpectedItem,
        })?;
        // With one encoding for each value, keys are equal exactly when their bytes are.
        if let (24, [_, 0..24, ..])
        | (25, [_, 0, ..])
        | (26, [_, 0, 0, ..])
        | (27, [_, 0, 0, 0, 0, ..]) = (info, self.0)
        {
            return Err(Malformed::NotShortest);
        }
        self.0 = self.0.get(decoder.position()..).unwrap_or_default();
        Ok(item)
    }

    /// Passes over one item and all that it holds, and returns its encoding.
    pub(crate) fn skip(&mut self) -> Result<&'a [u8]> {
        let (start, mut pending) = (*self, 1_usize);
        while pending > 0 {
            pending = (pending - 1).saturating_add(match self.item()? {
                Item::Array(len) => len,
                Item::Map(len) => len.saturating_mul(2),
                Item::Tag(_) => 1,
                _ => 0,
            });
        }
        Ok(start.up_to(*self))
    }

    fn up_to(self, later: Self) -> &'a [u8] {
        self.0.get(..self.0.len().wrapping_sub(later.0.len())).unwrap_or_default()
    }

    fn check(&mut self, depth: usize) -> Result<()> {
        let (len, is_map) = match self.item()? {
            Item::Map(len) if len > limits::MAP_ENTRIES => return Err(Malformed::TooManyEntries),
            Item::Map(len) => (len, true),
            Item::Array(len) => (len, false),
            Item::Tag(_) => (1, false),
            _ => return Ok(()),
        };
        let (first, depth) = (*self, depth.checked_sub(1).ok_or(Malformed::TooDeep)?);
        for index in 0..len {
            let start = *self;
            self.check(depth)?;
            if is_map {
                if first.find(index, start.up_to(*self))?.is_some() {
                    return Err(Malformed::DuplicateKey);
                }
                self.check(depth)?;
            }
        }
        Ok(())
    }

    /// Looks through the next `entries` pairs for an encoded key, and returns its value.
    pub(crate) fn find(mut self, entries: usize, key: &[u8]) -> Result<Option<Self>> {
        for _ in 0..entries {
            let (found, value) = (self.skip()?, self.skip()?);
            if found == key {
                return Ok(Some(Self(value)));
            }
        }
        Ok(None)
    }

    pub(crate) fn label(&mut self) -> Result<i32> {
        self.item()?.label()
    }

    pub(crate) fn unsigned(&mut self) -> Result<u64> {
        let Item::Unsigned(value) = self.item()? else { return Err(Malformed::UnexpectedItem) };
        Ok(value)
    }

    pub(crate) fn bytes(&mut self) -> Result<&'a [u8]> {
        let Item::Bytes(bytes) = self.item()? else { return Err(Malformed::UnexpectedItem) };
        Ok(bytes)
    }

    pub(crate) fn text(&mut self) -> Result<&'a str> {
        let Item::Text(text) = self.item()? else { return Err(Malformed::UnexpectedItem) };
        Ok(text)
    }

    pub(crate) fn array(&mut self) -> Result<usize> {
        let Item::Array(len) = self.item()? else { return Err(Malformed::UnexpectedItem) };
        Ok(len)
    }

    pub(crate) fn map(&mut self) -> Result<usize> {
        let Item::Map(len) = self.item()? else { return Err(Malformed::UnexpectedItem) };
        Ok(len)
    }

    /// Reads a byte string, and returns it with its head, as digests and signatures cover it.
    pub(crate) fn wrapped(&mut self) -> Result<&'a [u8]> {
        let start = *self;
        self.bytes()?;
        Ok(start.up_to(*self))
    }

    /// Reads a byte string that holds one strict item: CDDL's `bstr .cbor`.
    pub(crate) fn embedded(&mut self) -> Result<Self> {
        Self::checked(self.bytes()?)
    }
}
