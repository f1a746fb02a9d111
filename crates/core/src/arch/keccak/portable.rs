//! The portable twin, on the `keccak` crate.

use super::{Lane, OUTER};

pub(crate) const NAME: &str = "portable";

pub(crate) type Lanes = [u64; 25];

pub(crate) const EMPTY: Lanes = [0; 25];

#[inline(always)]
pub(crate) fn read_lanes<T: Lane>(lanes: &Lanes, first: usize, out: &mut [T]) {
    for (lane, out) in lanes[first.min(OUTER)..OUTER].iter().zip(out) {
        *out = T::of(*lane);
    }
}

#[inline(always)]
pub(crate) fn flip_top_bit(lanes: &mut Lanes, index: usize) {
    lanes[index.min(OUTER - 1)] ^= 1 << 63;
}

#[inline(always)]
pub(crate) fn xor_lanes(lanes: &mut Lanes, first: usize, values: &[[u8; 8]]) {
    for (lane, value) in lanes[first.min(OUTER)..OUTER].iter_mut().zip(values) {
        *lane ^= u64::from_le_bytes(*value);
    }
}

pub(crate) fn permute(lanes: &mut Lanes) {
    keccak::Keccak::new().with_f1600(|f1600| f1600(lanes));
}
