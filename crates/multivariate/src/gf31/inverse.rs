use pqmote_core::Secret;
use pqmote_core::ct::Mask;
use zeroize::Zeroize;

use super::dice::Dice;
use crate::field::{Field, Gf31};
use crate::solver::eliminate;

/// The inverse of a column-major `N` by `N` matrix, wiped on drop. Its columns are the right halves
/// of the rows that were eliminated.
pub(super) struct Inverse<const N: usize>([[[u8; N]; 2]; N]);

impl<const N: usize> Inverse<N> {
    pub(super) const UNSET: Self = Self([[[0; N]; 2]; N]);

    /// Inverts `matrix`. No if it is singular.
    pub(super) fn set(&mut self, matrix: &[u8]) -> Mask {
        for (at, (row, column)) in self.0.iter_mut().zip(matrix.as_chunks().0).enumerate() {
            *row = [*column, [0; N]];
            row[1][at] = 1;
        }
        eliminate::<Gf31>(self.0.as_flattened_mut().as_flattened_mut(), N, 2 * N)
    }

    /// Draws matrices until one has an inverse, as about 29 in 30 do.
    pub(super) fn generate(&mut self, matrix: &mut [u8], dice: &mut Dice<'_>) {
        dice.elements(matrix);
        // A matrix that is dropped tells nothing about the next.
        while !self.set(matrix).declassify() {
            dice.elements(matrix);
        }
    }

    pub(super) fn column(&self, at: usize) -> &[u8; N] {
        &self.0[at][1]
    }

    pub(super) fn times(&self, vector: &[u8]) -> Secret<N> {
        let mut product = Secret::zeroed();
        for at in 0..N {
            Gf31::add_multiple(product.expose_mut(), Gf31::get(vector, at), self.column(at));
        }
        product
    }
}

impl<const N: usize> Drop for Inverse<N> {
    fn drop(&mut self) {
        self.0.zeroize();
    }
}
