use pqmote_core::Secret;
use pqmote_core::ct::Mask;
use zeroize::Zeroize;

use super::VARIABLES;
use super::dice::Dice;
use crate::field::{Field, Gf31};
use crate::solver::eliminate;

/// The inverse of a column-major `N` by `N` matrix, wiped on drop. Each of its columns follows
/// `N` bytes of the identity.
pub(super) struct Inverse<const N: usize>([[u8; 2 * VARIABLES]; N]);

impl<const N: usize> Inverse<N> {
    pub(super) const UNSET: Self = Self([[0; _]; N]);

    /// Inverts `matrix`. No if it is singular.
    pub(super) fn set(&mut self, matrix: &[u8]) -> Mask {
        for (at, (row, column)) in self.0.iter_mut().zip(matrix.chunks(N)).enumerate() {
            row.fill(0);
            row[..N].copy_from_slice(column);
            row[N + at] = 1;
        }
        eliminate::<Gf31, _>(&mut self.0, 2 * N)
    }

    /// Draws matrices until one has an inverse, as about 29 in 30 do.
    pub(super) fn generate(&mut self, matrix: &mut [u8], dice: &mut Dice<'_>) {
        dice.elements(matrix);
        // A matrix that is dropped tells nothing about the next.
        while !self.set(matrix).declassify() {
            dice.elements(matrix);
        }
    }

    pub(super) fn column(&self, at: usize) -> &[u8] {
        &self.0[at][N..2 * N]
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
        self.0.as_flattened_mut().zeroize();
    }
}
