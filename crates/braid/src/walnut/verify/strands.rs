//! E-Multiplication with one multiplication of one column for each letter, and no permutation.
//!
//! Give the strand at position `i` the sum of the matrix columns before `i`. A letter changes three
//! columns, but only two of these sums: the strands swap places, the upper one keeps its sum `a`,
//! and the lower one's `b` becomes `a + t * (a + b)`. Here `t` is the upper strand's T-value, or its
//! inverse if the letter is negative. So each strand carries its T-value along, and where that is 1
//! there is nothing to compute.

use super::column::{Column, PackedField};
use crate::field::Gf32;
use crate::walnut::{Batch, STRANDS};

/// The sum of all columns, which no letter changes, and then the strands from left to right, each
/// tagged with the logarithm of its T-value.
///
/// Letter `k` crosses the slots `k` and `k + 1`, so any three bits stay inside.
pub(crate) type Slots<F> = [Column<F>; STRANDS + 1];

/// The name of the GF(32) kernel in this build: `"thumb2"` or `"portable"`.
pub const KERNEL: &str = if cfg!(kernel = "thumb2") { "thumb2" } else { "portable" };

/// Makes `slots` the matrix with `column(i)` at each position `i`, where the T-value is `t(i)`.
#[inline(always)]
pub(super) fn load<F: PackedField>(
    slots: &mut Slots<F>,
    mut column: impl FnMut(usize) -> Column<F>,
    t: impl Fn(usize) -> u8,
) {
    let mut sum = Column::ZERO;
    for position in 0..STRANDS {
        slots[position + 1] = sum.with_tag(F::log(t(position)));
        sum = sum ^ column(position);
    }
    slots[0] = sum;
}

/// Turns `slots` back into the columns of the matrix.
#[inline(never)]
pub(super) fn unload<F: PackedField>(slots: &mut Slots<F>) -> &mut [Column<F>; STRANDS] {
    let [total, strands @ ..] = slots;
    let mut after = *total;
    for strand in strands.iter_mut().rev() {
        (*strand, after) = ((*strand ^ after).with_tag(0), *strand);
    }
    strands
}

/// The kernel of every target and field but Thumb-2 with GF(32), and the twin of that one.
#[inline(never)]
pub(super) fn cross_portable<F: PackedField>(slots: &mut Slots<F>, mut letters: Batch) {
    while let Some((k, is_positive)) = letters.pop() {
        let (left, right) = (slots[k], slots[k + 1]);
        if is_positive {
            (slots[k], slots[k + 1]) = (pass_under(right, left, left.tag()), left);
        } else {
            (slots[k], slots[k + 1]) = (right, pass_under(left, right, F::ORDER - right.tag()));
        }
    }
}

#[inline(always)]
fn pass_under<F: PackedField>(lower: Column<F>, upper: Column<F>, log: u32) -> Column<F> {
    if upper.tag() == 0 {
        return lower;
    }
    let sum = lower ^ upper;
    lower ^ sum.with_tag(0) ^ F::scale(sum, log)
}

/// For self-test firmware: whether [`KERNEL`] and the portable kernel do the same to a state of
/// nine packed columns, given up to eight letters as nibbles. Any values will do.
pub fn kernel_agrees_with_twin(columns: [u64; STRANDS + 1], letters: u32) -> bool {
    let mut slots = columns.map(|bits| {
        Column::<Gf32>::from_packed(bits % (1 << 35)).with_tag((bits >> 35) as u32 % 32)
    });
    let mut twin = slots;
    Gf32::cross(&mut slots, Batch(letters));
    cross_portable(&mut twin, Batch(letters));
    slots == twin
}
