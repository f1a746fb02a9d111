//! Strict CBOR: definite lengths, shortest forms and no duplicate keys.
//!
//! An item is checked once, and after that nothing that reads it can fail. `minicbor` decodes the
//! heads. Its `skip` is not used: that takes indefinite lengths, and takes more of them if any other
//! crate in the build turns on `alloc`.

use minicbor::Decoder;
use pqmote_core::bytes;

use crate::{Malformed, limits};

pub(crate) const UNSIGNED: u8 = 0;
pub(crate) const NEGATIVE: u8 = 1;
pub(crate) const BYTES: u8 = 2;
pub(crate) const TEXT: u8 = 3;
pub(crate) const ARRAY: u8 = 4;
pub(crate) const MAP: u8 = 5;
pub(crate) const TAG: u8 = 6;
pub(crate) const SIMPLE: u8 = 7;

pub(crate) const FALSE: u8 = 0xF4;
pub(crate) const TRUE: u8 = 0xF5;
pub(crate) const NULL: u8 = 0xF6;

/// Reads a head, and returns its argument. If it is cut short or reserved, nothing is read.
///
/// Every type writes its argument as an unsigned integer does. Decoding it as one takes 2 KB less
/// flash than a method for each type.
#[inline(never)]
fn argument(rest: &mut &[u8]) -> u64 {
    if let [first, after @ ..] = *rest
        && first & 31 < 24
    {
        *rest = after;
        return (first & 31).into();
    }
    let mut head = [0; 9];
    bytes::copy(&mut head, rest);
    head[0] &= 31;
    let mut decoder = Decoder::new(&head);
    let value = decoder.u64().ok();
    let after = value.and(rest.get(decoder.position()..));
    *rest = after.unwrap_or(rest);
    value.unwrap_or(0)
}

/// The encoding of one item that has been checked, or nothing.
///
/// The methods are safe on any bytes, but mean something only on an item of their type.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Item<'a>(pub(crate) &'a [u8]);

impl<'a> Item<'a> {
    pub(crate) const ABSENT: Self = Self(&[]);

    /// Checks that it is exactly one strict item, of the type `major`.
    #[inline(never)]
    pub(crate) fn check(self, major: u8) -> Result<(), Malformed> {
        let (mut rest, mut budget) = (Items(self.0), limits::CBOR_ITEMS);
        rest.check(limits::CBOR_DEPTH, &mut budget)?;
        if rest.0.is_empty() { self.expect(major) } else { Err(Malformed::TrailingBytes) }
    }

    /// Checks a byte string that holds an item: CDDL's `bstr .cbor`.
    #[inline(never)]
    pub(crate) fn check_inner(self, major: u8) -> Result<(), Malformed> {
        self.expect(BYTES)?;
        self.inner().check(major)
    }

    #[inline(never)]
    pub(crate) fn expect(self, major: u8) -> Result<(), Malformed> {
        match self.0 {
            [] => Err(Malformed::MissingMember),
            [first, ..] if first >> 5 == major => Ok(()),
            _ => Err(Malformed::UnexpectedItem),
        }
    }

    pub(crate) fn is(self, major: u8) -> bool {
        self.expect(major).is_ok()
    }

    pub(crate) fn is_present(self) -> bool {
        !self.0.is_empty()
    }

    /// Its first byte, which is all of a simple value, or of an integer from 0 to 23.
    pub(crate) fn first(self) -> u8 {
        self.0.first().copied().unwrap_or(0xFF)
    }

    /// The value of an unsigned integer.
    pub(crate) fn unsigned(mut self) -> u64 {
        argument(&mut self.0)
    }

    /// An unsigned integer, a tag's number, or a length. It saturates.
    #[inline(never)]
    pub(crate) fn count(self) -> usize {
        self.unsigned().try_into().unwrap_or(usize::MAX)
    }

    /// An integer. It saturates, and any other item gives the maximum, which is no known label.
    #[inline(never)]
    pub(crate) fn label(self) -> i32 {
        let value = self.count().try_into().unwrap_or(i32::MAX);
        match self.first() >> 5 {
            UNSIGNED => value,
            NEGATIVE => !value,
            _ => i32::MAX,
        }
    }

    /// The label as an error gives it.
    pub(crate) fn short_label(self) -> i8 {
        self.label().clamp(i8::MIN.into(), i8::MAX.into()) as i8
    }

    /// What follows the head: the bytes of a string.
    #[inline(never)]
    pub(crate) fn content(mut self) -> &'a [u8] {
        argument(&mut self.0);
        self.0
    }

    /// The item in a byte string, or under a tag.
    pub(crate) fn inner(self) -> Self {
        Self(self.content())
    }

    /// The elements of an array, or the keys and values of a map.
    pub(crate) fn items(self) -> Items<'a> {
        Items(self.content())
    }

    /// An element of an array.
    #[inline(never)]
    pub(crate) fn at(self, index: usize) -> Self {
        let mut items = self.items();
        (0..index).for_each(|_| _ = items.pop());
        items.pop()
    }

    /// The value in a map of a key from 0 to 23.
    #[inline(never)]
    pub(crate) fn get(self, key: u8) -> Self {
        self.items().value_of(Item(&[key]))
    }
}

/// Items one after another.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Items<'a>(pub(crate) &'a [u8]);

impl<'a> Items<'a> {
    /// The next item, which is absent at the end.
    #[inline(never)]
    pub(crate) fn pop(&mut self) -> Item<'a> {
        let (start, mut pending) = (*self, 1_usize);
        while pending > 0 {
            let Ok(held) = self.enter() else { return Item::ABSENT };
            pending = (pending - 1).saturating_add(held);
        }
        Item(start.up_to(*self))
    }

    /// Among keys and values.
    #[inline(never)]
    pub(crate) fn value_of(mut self, key: Item<'_>) -> Item<'a> {
        loop {
            let (found, value) = (self.pop(), self.pop());
            if found == key || !found.is_present() {
                return value;
            }
        }
    }

    fn up_to(self, later: Self) -> &'a [u8] {
        self.0.get(..self.0.len().wrapping_sub(later.0.len())).unwrap_or_default()
    }

    /// Passes over a head, and the bytes of a string. Returns how many items it holds.
    #[inline(never)]
    fn enter(&mut self) -> Result<usize, Malformed> {
        let (item, rest) = (Item(self.0), Item(self.0).content());
        let (major, count) = (item.first() >> 5, item.count());
        match (item.first() & 31, item.0) {
            (_, []) => return Err(Malformed::Truncated),
            (_, [FALSE..=NULL, ..]) => {}
            (31, _) if matches!(major, BYTES..=MAP) => return Err(Malformed::IndefiniteLength),
            (info, _) if info > 27 || major == SIMPLE => return Err(Malformed::UnexpectedItem),
            _ if rest.len() == item.0.len() => return Err(Malformed::Truncated),
            // With one encoding for each value, keys are equal exactly when their bytes are.
            (24, [_, 0..24, ..])
            | (25, [_, 0, ..])
            | (26, [_, 0, 0, ..])
            | (27, [_, 0, 0, 0, 0, ..]) => return Err(Malformed::NotShortest),
            _ => {}
        }
        let (len, held) = match major {
            BYTES | TEXT => (count, 0),
            ARRAY => (0, count),
            MAP => (0, count.saturating_mul(2)),
            _ => (0, usize::from(major == TAG)),
        };
        self.0 = rest.get(len..).ok_or(Malformed::Truncated)?;
        Ok(held)
    }

    /// Each key of a map rescans the entries before it, so `budget` bounds the items.
    fn check(&mut self, depth: usize, budget: &mut usize) -> Result<(), Malformed> {
        *budget = budget.checked_sub(1).ok_or(Malformed::TooManyItems)?;
        let (is_map, held) = (Item(self.0).is(MAP), self.enter()?);
        if is_map && held > 2 * limits::MAP_ENTRIES {
            return Err(Malformed::TooManyEntries);
        }
        let first = *self;
        for index in 0..held {
            let start = *self;
            self.check(depth.checked_sub(1).ok_or(Malformed::TooDeep)?, budget)?;
            if is_map && index % 2 == 0 {
                let (earlier, key) = (Self(first.up_to(start)), Item(start.up_to(*self)));
                if earlier.value_of(key).is_present() {
                    return Err(Malformed::DuplicateKey);
                }
            }
        }
        Ok(())
    }
}

impl<'a> Iterator for Items<'a> {
    type Item = Item<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Item<'a>> {
        Some(self.pop()).filter(|item| item.is_present())
    }
}
