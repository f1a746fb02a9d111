//! Letters on their way to the verifier's kernel, a register at a time.

use super::{Letter, PackedWord};

/// Up to eight letters, the first in the top nibble, then zeros. A nibble is `k`, plus 8 if the
/// letter is negative.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Batch(pub(super) u32);

impl Batch {
    /// 1 in every nibble.
    const ONES: u32 = 0x1111_1111;

    /// The first `count` of these nibbles. Bounds: `count` at most 7.
    #[inline(always)]
    pub(super) fn first(count: u32, nibbles: u32) -> Self {
        Self(nibbles & !(u32::MAX >> (4 * count)))
    }

    /// The letter `k`, `count` times. Bounds: `count` from 1 to 8.
    #[inline(always)]
    pub(super) fn repeat(k: u32, count: u32) -> Self {
        Self((k * Self::ONES) << (32 - 4 * count))
    }

    /// Gives all of `word` to `take`, in order.
    #[inline(always)]
    pub(super) fn split(word: PackedWord<'_>, mut take: impl FnMut(Self)) {
        let (full, tail) = word.nibbles().split_at_checked(word.len() / 8 * 4).unwrap_or_default();
        // A packed nibble holds `k - 1`, which is at most 6, so nothing carries.
        for bytes in full.as_chunks().0 {
            take(Self(u32::from_be_bytes(*bytes) + Self::ONES));
        }
        let last = tail.iter().rfold(0, |later, byte| later >> 8 | u32::from(*byte) << 24);
        take(Self::first(word.len() as u32 % 8, last + Self::ONES));
    }

    /// Takes off the first letter: `k`, and whether it is positive.
    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<(usize, bool)> {
        let nibbles = self.0;
        self.0 <<= 4;
        (nibbles != 0).then_some(((nibbles >> 28 & 7) as usize, nibbles >> 31 == 0))
    }

    pub(super) fn letters(mut self) -> impl Iterator<Item = Letter> {
        core::iter::from_fn(move || self.pop().map(|(k, sign)| Letter::with_sign(k, sign)))
    }
}
