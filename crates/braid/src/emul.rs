//! E-Multiplication: a braid acts on a matrix and a permutation, through the coloured Burau
//! representation evaluated at one T-value for each strand.
//!
//! This is the definition, for any matrix and number of strands. The WalnutDSA verifier has a faster
//! form of its own.
//!
//! ```
//! use pqmote_braid::emul::{State, TValues};
//! use pqmote_braid::field::{Field, Gf32};
//! use pqmote_braid::group::Letter;
//!
//! let t = TValues::new([2, 7, 19].map(|bits| Gf32::new(bits).unwrap())).unwrap();
//! let of = |word: [i8; 3]| State::of(&t, word.map(|k| Letter::new(k).unwrap()));
//! assert_eq!(of([1, 2, 1]), of([2, 1, 2]));
//! assert_ne!(of([1, 2, 1]), of([1, -2, 1]));
//! ```

use core::array;
use core::ops::Mul;

use crate::field::Field;
use crate::group::{Letter, Permutation};

/// A square matrix, as its rows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Matrix<F, const N: usize>(pub [[F; N]; N]);

impl<F: Field, const N: usize> Matrix<F, N> {
    /// Ones on the diagonal.
    pub fn identity() -> Self {
        Self::from_fn(|row, column| if row == column { F::ONE } else { F::ZERO })
    }

    /// The matrix that has `element(row, column)` at each place.
    pub fn from_fn(mut element: impl FnMut(usize, usize) -> F) -> Self {
        Self(array::from_fn(|row| array::from_fn(|column| element(row, column))))
    }
}

impl<F: Field, const N: usize> Mul for Matrix<F, N> {
    type Output = Self;

    fn mul(self, right: Self) -> Self {
        Self::from_fn(|row, column| {
            (0..N).fold(F::ZERO, |sum, k| sum + self.0[row][k] * right.0[k][column])
        })
    }
}

/// A non-zero field element for each strand's label.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TValues<F, const N: usize> {
    values: [F; N],
    inverses: [F; N],
}

impl<F: Field, const N: usize> TValues<F, N> {
    /// These values, unless one is zero.
    pub fn new(values: [F; N]) -> Option<Self> {
        let mut inverses = values;
        for value in &mut inverses {
            *value = value.inverse()?;
        }
        Some(Self { values, inverses })
    }

    /// The value of each label.
    pub const fn values(&self) -> &[F; N] {
        &self.values
    }
}

/// What a braid acts on. Equal braids act alike.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct State<F, const N: usize> {
    /// Each letter multiplies it on the right by a coloured Burau matrix.
    pub matrix: Matrix<F, N>,
    /// Which strand, and so which T-value, is at each position.
    pub permutation: Permutation<N>,
}

impl<F: Field, const N: usize> State<F, N> {
    /// What `word` makes of the identity matrix and the identity permutation.
    pub fn of(t: &TValues<F, N>, word: impl IntoIterator<Item = Letter<N>>) -> Self {
        let mut state = Self { matrix: Matrix::identity(), permutation: Permutation::IDENTITY };
        state.e_multiply(t, word);
        state
    }

    /// Applies the letters of `word`, from left to right.
    pub fn e_multiply(&mut self, t: &TValues<F, N>, word: impl IntoIterator<Item = Letter<N>>) {
        for letter in word {
            let column = letter.index() - 1;
            let label = |position: usize| usize::from(self.permutation.labels()[position]);
            let factor = match letter.is_positive() {
                true => t.values[label(column)],
                false => t.inverses[label(column + 1)],
            };
            for row in &mut self.matrix.0 {
                let (old, new) = (row[column], row[column] * factor);
                let (left, right) = if letter.is_positive() { (new, old) } else { (old, new) };
                if column > 0 {
                    row[column - 1] = row[column - 1] + left;
                }
                row[column] = new;
                row[column + 1] = row[column + 1] + right;
            }
            self.permutation.cross(letter);
        }
    }
}
