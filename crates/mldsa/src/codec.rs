//! Coefficients as bit fields (sections 7.1 and 7.2). Eight fields of `bits` fill `bits` bytes.

use pqmote_core::eight_times;
use pqmote_core::keccak::Shake256;
use zeroize::Zeroizing;

use crate::params::ParameterSet;
use crate::poly::Poly;
use crate::rounding::{D, decompose};

pub(crate) const T0_BITS: usize = D;
pub(crate) const T1_BITS: usize = 23 - D;
/// The largest coefficient of t0.
pub(crate) const T0_MAX: i32 = 1 << (D - 1);

/// The bytes in a polynomial.
pub(crate) const fn packed_len(bits: usize) -> usize {
    32 * bits
}

/// Polynomial number `index` of a packed vector.
#[inline(always)]
pub(crate) fn nth(vector: &[u8], bits: usize, index: usize) -> &[u8] {
    vector.get(index * packed_len(bits)..).unwrap_or_default()
}

/// As [`nth`], for writing.
#[inline(always)]
pub(crate) fn nth_mut(vector: &mut [u8], bits: usize, index: usize) -> &mut [u8] {
    vector.get_mut(index * packed_len(bits)..).unwrap_or_default()
}

/// Fills `out` with `value` of each field at the start of `bytes`. Bounds: `bits <= 24`.
#[inline(always)]
pub(crate) fn unpack(mut bytes: &[u8], bits: usize, out: &mut [i32], value: impl Fn(i32) -> i32) {
    for eight in out.as_chunks_mut::<8>().0 {
        let Some(group) = bytes.split_off(..bits) else { return };
        eight_times!(i, {
            let (first, last) = ((i * bits) >> 3, (i * bits + bits - 1) >> 3);
            let spanned = group.get(first..last + 1).unwrap_or_default();
            let byte = |k: usize| spanned.get(k).copied().unwrap_or(0);
            let window = u32::from_le_bytes([byte(0), byte(1), byte(2), byte(3)]);
            eight[i] = value((window >> ((i * bits) & 7)) as i32 & ((1 << bits) - 1));
        });
    }
}

/// Writes `field` of each value to the start of `out`. Bounds: fields in `0..1 << bits`.
#[inline(always)]
pub(crate) fn pack(values: &[i32], bits: usize, mut out: &mut [u8], field: impl Fn(i32) -> i32) {
    for eight in values.as_chunks::<8>().0 {
        let Some(group) = out.split_off_mut(..bits) else { return };
        let mut pending = 0;
        for (i, x) in eight.iter().enumerate() {
            pending |= (field(*x) as u32) << ((i * bits) & 7);
            let whole = (i * bits) >> 3..(i * bits + bits) >> 3;
            let Some(whole) = group.get_mut(whole) else { return };
            for byte in whole {
                (*byte, pending) = (pending as u8, pending >> 8);
            }
        }
    }
}

/// Polynomial `index` of s1 and s2, which count as one vector.
#[inline(never)]
pub(crate) fn unpack_secret<P: ParameterSet>(secrets: &[u8], index: usize, out: &mut Poly) {
    unpack(nth(secrets, P::S_BITS, index), P::S_BITS, &mut out.0, |field| P::ETA - field);
}

#[inline(never)]
pub(crate) fn unpack_t0(t0: &[u8], row: usize, out: &mut Poly) {
    unpack(nth(t0, T0_BITS, row), T0_BITS, &mut out.0, |field| T0_MAX - field);
}

/// The negative of a row of t1 * 2^D, as a verifier adds it. Bounds: output within ±Q.
#[inline(never)]
pub(crate) fn unpack_minus_t1(t1: &[u8], row: usize, out: &mut Poly) {
    unpack(nth(t1, T1_BITS, row), T1_BITS, &mut out.0, |field| -(field << D));
}

/// Coefficients of z, or of y, which is sampled in the same form.
#[inline(never)]
pub(crate) fn unpack_response<P: ParameterSet>(bytes: &[u8], out: &mut [i32]) {
    unpack(bytes, P::Z_BITS, out, |field| P::GAMMA1 - field);
}

/// Absorbs the high bits of a row of w (algorithm 28). Bounds: input in `0..Q`.
#[inline(never)]
pub(crate) fn absorb_high_bits<P: ParameterSet>(hash: &mut Shake256, w: &Poly) {
    let mut buffer = Zeroizing::new([0; 8 * 6]);
    let packed = &mut buffer[..8 * P::W1_BITS];
    for part in w.0.as_chunks::<64>().0 {
        pack(part, P::W1_BITS, packed, |r| decompose::<P>(r).0);
        hash.absorb(packed);
    }
}
