use core::ops::Deref;

use zeroize::Zeroize;

use super::{Letter, Overflow};

/// A word of at most `CAPACITY` letters on `N` strands, a byte each. It derefs to a slice.
///
/// `==` compares spellings. To compare braids, use [`NormalForm`](super::NormalForm).
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Word<const N: usize, const CAPACITY: usize>(
    pub(super) heapless::Vec<Letter<N>, CAPACITY>,
);

impl<const N: usize, const CAPACITY: usize> Word<N, CAPACITY> {
    /// The empty word.
    pub const fn new() -> Self {
        Self(heapless::Vec::new())
    }

    /// The word with these letters.
    pub fn from_letters(letters: impl IntoIterator<Item = Letter<N>>) -> Result<Self, Overflow> {
        let mut word = Self::new();
        word.append(letters)?;
        Ok(word)
    }

    /// Its letters, by value.
    pub fn letters(
        &self,
    ) -> impl DoubleEndedIterator<Item = Letter<N>> + ExactSizeIterator + Clone {
        self.0.iter().copied()
    }

    /// Appends a letter.
    pub fn push(&mut self, letter: Letter<N>) -> Result<(), Overflow> {
        self.0.push(letter).map_err(|_| Overflow)
    }

    /// Appends letters. On overflow, those that fitted stay.
    pub fn append(&mut self, letters: impl IntoIterator<Item = Letter<N>>) -> Result<(), Overflow> {
        letters.into_iter().try_for_each(|letter| self.push(letter))
    }

    /// Appends letters, each cancelling the last one if it is its inverse. A freely reduced word
    /// stays so, and needs no room for what cancels.
    pub fn append_reduced(
        &mut self,
        letters: impl IntoIterator<Item = Letter<N>>,
    ) -> Result<(), Overflow> {
        for letter in letters {
            if self.0.last() == Some(&letter.inverse()) {
                self.0.pop();
            } else {
                self.push(letter)?;
            }
        }
        Ok(())
    }

    /// Deletes adjacent `k, -k` until there are none.
    pub fn reduce_freely(&mut self) {
        let mut kept = 0_usize;
        for next in 0..self.len() {
            let letter = self.0[next];
            if self.0[..kept].last() == Some(&letter.inverse()) {
                kept -= 1;
            } else {
                self.0[kept] = letter;
                kept += 1;
            }
        }
        self.0.truncate(kept);
    }

    /// Removes every letter.
    pub fn clear(&mut self) {
        self.0.clear();
    }
}

impl<const N: usize, const CAPACITY: usize> Deref for Word<N, CAPACITY> {
    type Target = [Letter<N>];

    fn deref(&self) -> &[Letter<N>] {
        &self.0
    }
}

/// Also overwrites the letters that were removed earlier.
impl<const N: usize, const CAPACITY: usize> Zeroize for Word<N, CAPACITY> {
    fn zeroize(&mut self) {
        super::wipe(&mut self.0);
    }
}
