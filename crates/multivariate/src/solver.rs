//! The layered solver: inverts the central map, one linear system at a time.
//!
//! No branch or address depends on a value. Only whether a system was singular comes out.

use core::marker::PhantomData;

use pqmote_core::Secret;
use pqmote_core::ct::Mask;

use crate::field::Field;
use crate::layers::{Layer, Layers, MAX_LAYER_LEN, MAX_OILS, Point, Terms, add_to_element};

/// A row has a coefficient for each oil and the right-hand side, in whole words.
const MAX_ROW_LEN: usize = (MAX_LAYER_LEN + 1).next_multiple_of(4);

/// Finds the oils of `x`, which has its vinegars, so that the central map gives the vector `y`.
/// The error is the first layer that has no single solution.
pub(crate) fn solve<L: Layers>(key: &[u8], y: &[u8], x: &mut Point) -> Result<(), Layer> {
    x.expose_mut()[L::ONE] = 1;
    for (layer, y) in Layer::BOTH.into_iter().zip(y.chunks(L::COLUMN_LEN)) {
        // The number of tries is not hidden.
        if !solve_layer::<L>(key, layer, y, x).declassify() {
            return Err(layer);
        }
    }
    Ok(())
}

#[inline(never)]
fn solve_layer<L: Layers>(key: &[u8], layer: Layer, y: &[u8], x: &mut Point) -> Mask {
    let mut system = Linear::<L>::new(x, L::known(layer));
    L::terms(key, layer, &mut system);
    L::Field::add_multiple(system.constant.expose_mut(), L::Field::negate(1), y);

    let mut rows = Secret::<{ MAX_OILS * MAX_ROW_LEN }>::zeroed();
    let rows = &mut rows.expose_mut().as_chunks_mut::<MAX_ROW_LEN>().0[..L::OILS];
    let columns = system.matrix.expose().chunks(L::COLUMN_LEN).take(L::OILS);
    for (at, column) in columns.chain([&system.constant.expose()[..]]).enumerate() {
        for (equation, row) in rows.iter_mut().enumerate() {
            L::Field::put(row, at, L::Field::get(column, equation));
        }
    }

    let is_regular = eliminate::<L::Field, _>(rows, L::Field::len(L::OILS + 1).next_multiple_of(4));
    for (oil, row) in x.expose_mut()[L::known(layer)..].iter_mut().zip(&*rows) {
        *oil = L::Field::negate(L::Field::get(row, L::OILS));
    }
    is_regular
}

/// Adds the central map at `x`, whose [`Layers::ONE`] is set, to the vector `y`.
#[inline(never)]
pub(crate) fn evaluate<L: Layers>(key: &[u8], x: &Point, y: &mut [u8]) {
    for (layer, y) in Layer::BOTH.into_iter().zip(y.chunks_mut(L::COLUMN_LEN)) {
        let mut system = Linear::<L>::new(x, L::VARIABLES);
        L::terms(key, layer, &mut system);
        L::Field::add_multiple(y, 1, &system.constant.expose()[..L::COLUMN_LEN]);
    }
}

/// A layer with the `known` first variables put in: `matrix * oils + constant`.
struct Linear<'a, L> {
    x: &'a [u8],
    known: usize,
    /// A column for each oil.
    matrix: Secret<{ MAX_OILS * MAX_LAYER_LEN }>,
    constant: Secret<MAX_LAYER_LEN>,
    layers: PhantomData<L>,
}

impl<'a, L: Layers> Linear<'a, L> {
    #[inline(always)]
    fn new(x: &'a Point, known: usize) -> Self {
        let (matrix, constant) = (Secret::zeroed(), Secret::zeroed());
        Self { x: x.expose(), known, matrix, constant, layers: PhantomData }
    }
}

impl<L: Layers> Terms for Linear<'_, L> {
    #[inline(never)]
    fn run(&mut self, a: usize, b: usize, columns: &[u8]) {
        if let Some(oil) = b.checked_sub(self.known) {
            let matrix = &mut self.matrix.expose_mut()[oil * L::COLUMN_LEN..];
            return L::Field::add_multiple(matrix, self.x[a], columns);
        }
        let mut sum = Secret::<MAX_LAYER_LEN>::zeroed();
        let sum = &mut sum.expose_mut()[..L::COLUMN_LEN];
        for (column, &x_b) in columns.chunks_exact(L::COLUMN_LEN).zip(&self.x[b..]) {
            L::Field::add_multiple(sum, x_b, column);
        }
        L::Field::add_multiple(self.constant.expose_mut(), self.x[a], sum);
    }

    fn single(&mut self, a: usize, b: usize, equation: usize, coefficient: u8) {
        // `b` may be secret, but whether it is an oil is fixed by the format.
        let (vector, value) = match b.checked_sub(self.known) {
            Some(oil) => (&mut self.matrix.expose_mut()[oil * L::COLUMN_LEN..], coefficient),
            None => {
                (&mut self.constant.expose_mut()[..], L::Field::multiply(self.x[b], coefficient))
            }
        };
        add_to_element::<L::Field>(vector, equation, self.x[a], value);
    }
}

/// Gauss-Jordan elimination on the first `len` bytes of each row: makes the square at their left the
/// identity. No if it is singular.
#[inline(never)]
pub(crate) fn eliminate<F: Field, const ROOM: usize>(rows: &mut [[u8; ROOM]], len: usize) -> Mask {
    let (mut is_regular, mut room) = (Mask::from_bit(1), Secret::<ROOM>::zeroed());
    for at in 0..rows.len() {
        let (above, [row, below @ ..]) = rows.split_at_mut(at) else { break };
        // The words before the pivot's are zero already.
        let start = at / F::PER_BYTE / 4 * 4;

        // In place of a search for a pivot, add the rows below for as long as this one is zero.
        for other in &*below {
            let is_zero = Mask::is_zero(F::get(row, at).into());
            F::add_multiple(&mut row[start..], is_zero.bits() as u8 & 1, &other[start..len]);
        }
        let (pivot, scaled) = (F::get(row, at), &mut room.expose_mut()[start..len]);
        is_regular = is_regular & !Mask::is_zero(pivot.into());
        scaled.fill(0);
        F::add_multiple(scaled, F::invert(pivot), &row[start..len]);
        row[start..len].copy_from_slice(scaled);

        for other in above.iter_mut().chain(below) {
            let scalar = F::negate(F::get(other, at));
            F::add_multiple(&mut other[start..], scalar, scaled);
        }
    }
    is_regular
}
