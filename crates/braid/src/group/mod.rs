//! The braid group on `N` strands, for `N` from 2 to 128.
//!
//! A braid is spelt by many words. There are two ways to tell whether two of them agree:
//!
//! ```
//! use pqmote_braid::group::{Letter, NormalForm, Word, inverse};
//!
//! let left = [1, 2, 1].map(|k| Letter::<3>::new(k).unwrap());
//! let right = [2, 1, 2].map(|k| Letter::<3>::new(k).unwrap());
//!
//! assert_eq!(NormalForm::<3, 8>::of(left)?, NormalForm::of(right)?);
//!
//! let mut quotient = Word::<3, 16>::from_letters(left.into_iter().chain(inverse(right)))?;
//! quotient.reduce_handles()?;
//! assert!(quotient.is_empty());
//! # Ok::<(), pqmote_braid::group::Overflow>(())
//! ```

mod handles;
mod letter;
mod normal_form;
mod packed;
mod permutation;
mod word;

use core::fmt;

pub use letter::{Letter, inverse, pure_generator};
pub use normal_form::NormalForm;
pub use packed::PackedWord;
pub use permutation::Permutation;
pub use word::Word;

/// A word or a normal form does not fit in the room that it was given.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Overflow;

impl fmt::Display for Overflow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the braid does not fit in its buffer")
    }
}

impl core::error::Error for Overflow {}

/// Empties `vector`, and overwrites all that it ever held.
fn wipe<T, const CAPACITY: usize>(vector: &mut heapless::Vec<T, CAPACITY>) {
    vector.clear();
    zeroize::Zeroize::zeroize(vector.spare_capacity_mut());
}
