//! The public key: the central map after a linear change of variables, `x = sum of w_i t_i`.
//!
//! With `B` the polar form of the central map `F`, the coefficients of `w_i w_j` are `B(t_i, t_j)`,
//! and those of `w_i^2` are `F(t_i)`. Only `B(t_i, .)` is kept, so the key comes out in order and
//! never has to be in RAM.

use core::marker::PhantomData;
use core::ops::Range;

use pqmote_core::Secret;

use crate::field::Field;
use crate::layers::{Layer, Layers, MAX_LAYER_LEN, MAX_VARIABLES, Point, Terms, add_to_element};

/// One `t_i`. Whatever the key, it is zero but for its first `dense` elements and element `own`.
pub(crate) struct Direction {
    pub values: Point,
    pub dense: usize,
    pub own: usize,
}

impl Direction {
    pub(crate) const ZERO: Self = Self { values: Point::zeroed(), dense: 0, own: 0 };

    /// Its elements from `start` to before `end` that need not be zero.
    #[inline(always)]
    fn each(&self, start: usize, end: usize, mut take: impl FnMut(usize, u8)) {
        let values = self.values.expose();
        (start..end.min(self.dense)).for_each(|at| take(at, values[at]));
        if (start.max(self.dense)..end).contains(&self.own) {
            take(self.own, values[self.own]);
        }
    }
}

/// Gives `emit` the coefficients in both layers of `w_i^2`, and then of `w_i w_j` for each of
/// `others`. `direction` writes a `t`.
#[inline(never)]
pub(crate) fn row<L: Layers>(
    key: &[u8],
    i: usize,
    others: Range<usize>,
    direction: &dyn Fn(usize, &mut Direction),
    emit: &mut dyn FnMut(&mut [u8]),
) {
    let (mut t_i, mut t_j) = (Direction::ZERO, Direction::ZERO);
    let mut form = Secret::<{ (MAX_VARIABLES + 1) * 2 * MAX_LAYER_LEN }>::zeroed();
    let (form, len) = (form.expose_mut(), 2 * L::COLUMN_LEN);
    let mut emit_at = |form: &[u8], t: &Direction| {
        let mut sum = Secret::<{ 2 * MAX_LAYER_LEN }>::zeroed();
        let sum = &mut sum.expose_mut()[..len];
        let add = |at, value| L::Field::add_multiple(sum, value, &form[at * len..][..len]);
        t.each(0, L::ONE + 1, add);
        emit(sum);
    };
    let add_half = |form: &mut [u8], t: &Direction, replaced| {
        for layer in Layer::BOTH {
            let form = &mut form[layer as usize * L::COLUMN_LEN..];
            L::terms(key, layer, &mut HalfForm::<L> { form, t, replaced, layers: PhantomData });
        }
    };

    direction(i, &mut t_i);
    add_half(form, &t_i, Factor::First);
    emit_at(form, &t_i);
    add_half(form, &t_i, Factor::Second);
    for j in others {
        direction(j, &mut t_j);
        emit_at(form, &t_j);
    }
}

#[derive(Clone, Copy)]
enum Factor {
    First,
    Second,
}

/// Adds to `form` the terms with one of their two factors replaced by its value in `t`.
struct HalfForm<'a, L> {
    /// For each variable, this layer's column and then room for the other's.
    form: &'a mut [u8],
    t: &'a Direction,
    replaced: Factor,
    layers: PhantomData<L>,
}

impl<L: Layers> Terms for HalfForm<'_, L> {
    #[inline(never)]
    fn run(&mut self, a: usize, b: usize, columns: &[u8]) {
        let len = L::COLUMN_LEN;
        let end = b + columns.len() / len;
        let mut add = |to: usize, value, from: usize| {
            let column = &columns[(from - b) * len..][..len];
            L::Field::add_multiple(&mut self.form[2 * len * to..], value, column);
        };
        match self.replaced {
            Factor::First => self.t.each(a, a + 1, |_, t_a| (b..end).for_each(|b| add(b, t_a, b))),
            Factor::Second => self.t.each(b, end, |b, t_b| add(a, t_b, b)),
        }
    }

    fn single(&mut self, a: usize, b: usize, equation: usize, coefficient: u8) {
        let (replaced, kept) = match self.replaced {
            Factor::First => (a, b),
            Factor::Second => (b, a),
        };
        let column = &mut self.form[2 * L::COLUMN_LEN * kept..];
        add_to_element::<L::Field>(column, equation, self.t.values.expose()[replaced], coefficient);
    }
}
