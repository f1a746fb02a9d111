use core::{array, ops::Mul};

use super::Letter;

/// The order of `N` strands: for each position, the label (from 0) of the strand that is there.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Permutation<const N: usize>(pub(super) [u8; N]);

impl<const N: usize> Permutation<N> {
    /// Every strand at its own position.
    pub const IDENTITY: Self = {
        assert!(N >= 2 && N <= 128, "a braid has 2 to 128 strands");
        let (mut labels, mut position) = ([0; N], 0);
        while position < N {
            labels[position] = position as u8;
            position += 1;
        }
        Self(labels)
    };

    /// The permutation with these labels, if each of `0..N` is there.
    pub fn new(labels: [u8; N]) -> Option<Self> {
        Self::IDENTITY.0.iter().all(|label| labels.contains(label)).then_some(Self(labels))
    }

    /// Where a word leaves the strands.
    pub fn of(word: impl IntoIterator<Item = Letter<N>>) -> Self {
        let mut permutation = Self::IDENTITY;
        word.into_iter().for_each(|letter| permutation.cross(letter));
        permutation
    }

    /// The label at each position.
    pub const fn labels(&self) -> &[u8; N] {
        &self.0
    }

    /// Swaps the two strands that `letter` crosses.
    pub fn cross(&mut self, letter: Letter<N>) {
        self.0.swap(letter.index() - 1, letter.index());
    }

    /// The permutation that undoes this one: for each label, its position.
    #[must_use]
    pub fn inverse(self) -> Self {
        let mut positions = [0; N];
        for (position, label) in self.0.into_iter().enumerate() {
            positions[usize::from(label)] = position as u8;
        }
        Self(positions)
    }

    pub(super) fn at(&self, position: usize) -> usize {
        self.0[position].into()
    }
}

/// `(x * y)[i] = x[y[i]]`, so that the permutation of two words in a row is the product of theirs.
impl<const N: usize> Mul for Permutation<N> {
    type Output = Self;

    fn mul(self, then: Self) -> Self {
        Self(array::from_fn(|position| self.0[then.at(position)]))
    }
}
