//! The central map that all the signing sets share: two layers of oil and vinegar.
//!
//! The variables are the vinegars, then the oils of the first layer, then those of the second. A
//! layer has an equation for each of its oils, and never multiplies two of them. So once all the
//! variables before them are known, it is linear.
//!
//! A key format only lists its terms. The solver and the derivation of public keys do the rest.

use pqmote_core::Secret;

use crate::field::Field;

/// Buffers have the size that the largest set needs, here in elements.
pub(crate) const MAX_OILS: usize = 32;
pub(crate) const MAX_VARIABLES: usize = 100;
/// The bytes in a vector with an element for each equation of a layer.
pub(crate) const MAX_LAYER_LEN: usize = 20;

/// The value of each variable, a byte each, and then that of [`Layers::ONE`].
pub(crate) type Point = Secret<{ MAX_VARIABLES + 1 }>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layer {
    First,
    Second,
}

impl Layer {
    pub(crate) const BOTH: [Self; 2] = [Self::First, Self::Second];
}

pub trait Layers {
    type Field: Field;

    const VINEGARS: usize;
    /// The oils of each layer.
    const OILS: usize;

    const VARIABLES: usize = Self::VINEGARS + 2 * Self::OILS;
    /// One more variable, which is always 1 and makes the linear terms quadratic.
    const ONE: usize = Self::VARIABLES;
    /// The bytes in a *column*: the coefficients of one monomial in every equation of a layer.
    const COLUMN_LEN: usize = Self::OILS / Self::Field::PER_BYTE;

    /// Gives `sink` every term of a layer of a checked private key.
    fn terms(key: &[u8], layer: Layer, sink: &mut impl Terms);

    /// The variables before the oils of `layer`.
    #[inline(always)]
    fn known(layer: Layer) -> usize {
        Self::VINEGARS + layer as usize * Self::OILS
    }
}

/// Takes the terms of a layer. The variable `a` is never one of its oils.
pub trait Terms {
    /// `x_a x_b`, `x_a x_(b + 1)` and so on, with a column each. All of those are oils, or none.
    fn run(&mut self, a: usize, b: usize, columns: &[u8]);

    /// `x_a x_b` in one equation alone.
    fn single(&mut self, a: usize, b: usize, equation: usize, coefficient: u8);
}

/// Splits `len` bytes off the front of a key whose length has been checked.
#[inline(always)]
pub(crate) fn take<'a>(key: &mut &'a [u8], len: usize) -> &'a [u8] {
    let front;
    (front, *key) = key.split_at(len);
    front
}

/// The number of monomials `x_i x_j` with `i <= j`.
pub(crate) const fn triangle(variables: usize) -> usize {
    variables * (variables + 1) / 2
}

/// Adds `scalar * value` to one element of a vector.
#[inline(always)]
pub(crate) fn add_to_element<F: Field>(vector: &mut [u8], at: usize, scalar: u8, value: u8) {
    let (byte, word) =
        (&mut vector[at / F::PER_BYTE], u32::from(value) << (4 * (at % F::PER_BYTE)));
    *byte = F::multiply_add((*byte).into(), F::factor(scalar), word) as u8;
}
