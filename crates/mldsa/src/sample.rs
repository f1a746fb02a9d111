//! Polynomials from seeds (section 7.3).
//!
//! The time of the functions named `reject_*` varies. The check of the compiled code knows them by
//! name, so they are never inlined.

use pqmote_core::ct::{Mask, declassified};
use pqmote_core::keccak::{Reader, Shake128, Shake256};
use zeroize::Zeroizing;

use crate::codec::unpack_response;
use crate::field::Q;
use crate::ntt::{self, Transform};
use crate::params::{MAX_Z_BITS, ParameterSet};
use crate::poly::{N, Poly};

/// Adds `entry * factor / R` to `sum`, for an entry of Â (algorithms 30 and 32), which is used as
/// it is sampled. Bounds: a factor within ±8 Q; adds up to ±0.6 Q.
#[inline(never)]
pub(crate) fn multiply_add_entry(
    sum: &mut Transform,
    rho: &[u8],
    (row, column): (usize, usize),
    factor: &Transform,
) {
    let mut xof = Shake128::new();
    let mut reader = xof.absorb(rho).absorb(&[column as u8, row as u8]).reader();
    // A block of SHAKE128. Three lanes hold eight candidates. Unless it is a constant,
    // `opt-level` `s` builds it in a second place first.
    let (mut block, mut done) = (const { [[0_u64; 3]; 7] }, 0);
    while done < N {
        let block = &mut block[..(N - done).div_ceil(8).min(7)];
        reader.squeeze_lanes(block.as_flattened_mut());
        done = ntt::multiply_add_accepted(sum, factor, done, block);
    }
}

/// An entry of Â, with three little-endian bytes to a coefficient.
pub(crate) type Entry = [u8; 3 * N];

/// Samples an entry of Â (algorithms 30 and 32).
#[inline(never)]
pub(crate) fn entry(rho: &[u8], (row, column): (usize, usize), out: &mut Entry) {
    let mut xof = Shake128::new();
    let mut reader = xof.absorb(rho).absorb(&[column as u8, row as u8]).reader();
    let mut open = out.as_chunks_mut().0;
    while !open.is_empty() {
        reader.squeeze(open.as_flattened_mut());
        // Most entries have no rejection. After one, the rest move up and leave the end for more.
        let first = open.iter_mut().position(|bytes| !accept(bytes)).unwrap_or(open.len());
        let mut accepted = first;
        for at in first..open.len() {
            let mut bytes = open[at];
            if let (true, Some(place)) = (accept(&mut bytes), open.get_mut(accepted)) {
                (*place, accepted) = (bytes, accepted + 1);
            }
        }
        open = open.get_mut(accepted..).unwrap_or_default();
    }
}

/// Clears a candidate's top bit, and tells whether it is then below Q (algorithm 14).
#[inline(always)]
fn accept([low, middle, high]: &mut [u8; 3]) -> bool {
    *high &= 0x7F;
    *high < 0x7F || i32::from_le_bytes([*low, *middle, *high, 0]) < Q
}

/// Â, as its seed ρ. Entries that are not `stored` are sampled as they are used.
#[derive(Clone, Copy)]
pub(crate) struct Matrix<'a> {
    pub rho: &'a [u8],
    /// Row after row.
    pub stored: &'a [Entry],
}

/// Sets `product` to A times the vector that `column_of` writes to `scratch`, a polynomial at a
/// time. Bounds: a vector within ±Q; output in `0..Q`.
#[inline(always)]
pub(crate) fn multiply_by_matrix<P: ParameterSet>(
    product: &mut [Poly],
    Matrix { rho, stored }: Matrix<'_>,
    scratch: &mut Poly,
    column_of: impl Fn(usize, &mut Poly),
) {
    ntt::inverse_each(
        product,
        // Inlined late, this closure compiles to other code than a plain loop.
        #[inline(always)]
        |product| {
            product.iter_mut().for_each(Transform::clear);
            for column in 0..P::L {
                let factor = ntt::forward_in(scratch, |poly| column_of(column, poly));
                for (row, sum) in product.iter_mut().enumerate() {
                    match stored.get(row * P::L + column) {
                        Some(entry) => ntt::multiply_add_stored(sum, entry, factor),
                        None => multiply_add_entry(sum, rho, (row, column), factor),
                    }
                }
            }
        },
    );
}

/// Polynomial `index` of s1 and s2 (algorithms 31 and 33).
#[inline(never)]
pub(crate) fn secret<P: ParameterSet>(seed: &[u8], index: usize, out: &mut Poly) {
    let mut xof = Shake256::new();
    let mut reader = xof.absorb(seed).absorb(&[index as u8, 0]).reader();
    reject_nibbles(&mut reader, if P::ETA == 2 { 15 } else { 9 }, out);
    for x in &mut out.0 {
        // Below 15, this is the quotient by 5.
        let fives = if P::ETA == 2 { (*x * 13) >> 6 } else { 0 };
        *x = P::ETA - (*x - 5 * fives);
    }
}

/// Its time shows which nibbles were dropped, which says nothing about those that were kept.
#[inline(never)]
fn reject_nibbles(reader: &mut Reader<'_>, limit: i32, out: &mut Poly) {
    let (mut lane, mut done) = (Zeroizing::new([0]), 0);
    while done < N {
        reader.squeeze_lanes(&mut *lane);
        for _ in 0..16 {
            let nibble = lane[0] as i32 & 0xF;
            lane[0] >>= 4;
            if Mask::is_negative(nibble - limit).declassify() && done < N {
                out.0[done] = nibble;
                done += 1;
            }
        }
    }
}

/// One polynomial of y (algorithm 34).
#[inline(never)]
pub(crate) fn mask<P: ParameterSet>(seed: &[u8; 64], counter: usize, out: &mut Poly) {
    let (mut xof, mut buffer) = (Shake256::new(), Zeroizing::new([0; 8 * MAX_Z_BITS]));
    let mut reader = xof.absorb(seed).absorb(&(counter as u16).to_le_bytes()).reader();
    let packed = &mut buffer[..8 * P::Z_BITS];
    for part in out.0.as_chunks_mut::<64>().0 {
        reader.squeeze(packed);
        unpack_response::<P>(packed, part);
    }
}

/// The challenge c, with `weight` coefficients of ±1 (algorithm 29).
///
/// That of a rejected attempt is never published, so the shuffle works on two bitmaps and touches
/// every word of them at each step.
#[inline(never)]
pub(crate) fn challenge(commitment: &[u8], weight: usize, out: &mut Poly) {
    let (mut xof, mut signs) = (Shake256::new(), [0]);
    let mut reader = xof.absorb(commitment).reader();
    reader.squeeze_lanes(&mut signs);
    let mut words = Zeroizing::new([[0_u32; 2]; 8]);
    for i in N - weight..N {
        let j = reject_positions_above(&mut reader, i as u8);
        let (bit, sign) = (1 << (j & 31), Mask::from_bit(signs[0] as u32));
        signs[0] >>= 1;
        let mut moved = [0; 2];
        for (index, [nonzero, negative]) in (0..).zip(words.iter_mut()) {
            let chosen = Mask::is_zero(index ^ (j >> 5)).bits() & bit;
            moved = [moved[0] | (*nonzero & chosen), moved[1] | (*negative & chosen)];
            *nonzero |= chosen;
            *negative ^= (*negative ^ sign.bits()) & chosen;
        }
        for (word, moved) in words[(i >> 5) & 7].iter_mut().zip(moved) {
            *word |= (moved >> (j & 31)) << (i & 31);
        }
    }
    for (part, [nonzero, negative]) in out.0.as_chunks_mut::<32>().0.iter_mut().zip(words.iter()) {
        let (mut nonzero, mut negative) = (*nonzero, *negative);
        for x in part {
            *x = (nonzero & 1) as i32 | Mask::from_bit(negative).bits() as i32;
            (nonzero, negative) = (nonzero >> 1, negative >> 1);
        }
    }
}

/// Its time shows how many bytes were dropped, which says nothing about the one that was kept.
#[inline(never)]
fn reject_positions_above(reader: &mut Reader<'_>, last: u8) -> u32 {
    let mut byte = [0];
    loop {
        reader.squeeze(&mut byte);
        if declassified(byte[0] <= last) {
            return byte[0].into();
        }
    }
}
