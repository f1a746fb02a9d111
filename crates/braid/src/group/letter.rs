//! Artin generators, and the words that need no storage.

use core::{fmt, iter};

/// The Artin generator `b_k` or its inverse, written `k` or `-k`, for `k` from 1 to `N - 1`.
///
/// It crosses the strands at positions `k - 1` and `k`, counted from 0.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Letter<const N: usize>(i8);

impl<const N: usize> Letter<N> {
    /// The letter `signed`, if the group has it.
    pub const fn new(signed: i8) -> Option<Self> {
        let index = signed.unsigned_abs() as usize;
        if index >= 1 && index < N { Some(Self::with_sign(index, signed > 0)) } else { None }
    }

    /// Bounds: `index` in `1..N`.
    pub(crate) const fn with_sign(index: usize, is_positive: bool) -> Self {
        const { assert!(N >= 2 && N <= 128, "a braid has 2 to 128 strands") };
        debug_assert!(index >= 1 && index < N);
        Self(if is_positive { index as i8 } else { -(index as i8) })
    }

    /// `k` or `-k`.
    pub const fn get(self) -> i8 {
        self.0
    }

    /// `k`.
    pub const fn index(self) -> usize {
        self.0.unsigned_abs() as usize
    }

    /// Whether it is a generator, and not the inverse of one.
    pub const fn is_positive(self) -> bool {
        self.0 > 0
    }

    /// The opposite crossing.
    #[must_use]
    pub const fn inverse(self) -> Self {
        Self(-self.0)
    }
}

impl<const N: usize> fmt::Debug for Letter<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.0, f)
    }
}

/// The inverse of a word: its letters, inverted, from last to first.
pub fn inverse<const N: usize>(
    word: impl IntoIterator<Item = Letter<N>, IntoIter: DoubleEndedIterator>,
) -> impl DoubleEndedIterator<Item = Letter<N>> {
    word.into_iter().rev().map(Letter::inverse)
}

/// The pure generator `g(i, j)`, in which strand `j` circles strand `i`, both counted from 1:
/// `j-1, ..., i+1, i, i, -(i+1), ..., -(j-1)`. It is `None` unless `1 <= i < j <= N`.
pub fn pure_generator<const N: usize>(
    i: usize,
    j: usize,
) -> Option<impl DoubleEndedIterator<Item = Letter<N>> + Clone> {
    (1 <= i && i < j && j <= N).then(|| half_twists(i, j, 2))
}

/// `count` half twists of the strands `i` and `j`. Bounds: `1 <= i < j <= N`.
pub(super) fn half_twists<const N: usize>(
    i: usize,
    j: usize,
    count: usize,
) -> impl DoubleEndedIterator<Item = Letter<N>> + Clone {
    let there = (i + 1..j).rev().chain(iter::repeat_n(i, count));
    let back = (i + 1..j).map(|index| Letter::with_sign(index, false));
    there.map(|index| Letter::with_sign(index, true)).chain(back)
}
