//! Polynomials to and from bytes (section 4.2.1). Eight values of `BITS` bits make `BITS` bytes.

use pqmote_core::ct::{Mask, barrier};
use pqmote_core::eight_times;

use crate::field::{Factor, Q, compress, decompress};
use crate::ntt::{Part, Transform};
use crate::poly::Poly;

/// The bytes in a polynomial with 12 bits per coefficient.
pub(crate) const POLY_LEN: usize = 384;

pub(crate) type Encoded = [u8; POLY_LEN];

/// Writes `value(coefficient)`, which must fit `BITS` bits, while coefficients and bytes last.
#[inline(always)]
fn pack<const BITS: usize>(coefficients: &[i16], mut out: &mut [u8], value: impl Fn(i16) -> u32) {
    for group in coefficients.as_chunks::<8>().0 {
        let Some((bytes, rest)) = out.split_first_chunk_mut::<BITS>() else { return };
        let mut pending = 0;
        eight_times!(i, {
            let (first, end) = ((i * BITS) >> 3, ((i + 1) * BITS) >> 3);
            pending |= value(group[i]) << ((i * BITS) & 7);
            for byte in &mut bytes[first..end] {
                *byte = pending as u8;
                pending >>= 8;
            }
        });
        debug_assert_eq!(pending, 0);
        out = rest;
    }
}

/// Calls `each` with every coefficient and its value in `bytes`, while both last.
#[inline(always)]
fn unpack<const BITS: usize>(
    coefficients: &mut [i16],
    mut bytes: &[u8],
    mut each: impl FnMut(&mut i16, u32),
) {
    for group in coefficients.as_chunks_mut::<8>().0 {
        let Some((fields, rest)) = bytes.split_first_chunk::<BITS>() else { return };
        eight_times!(i, { each(&mut group[i], field(fields, i)) });
        bytes = rest;
    }
}

#[inline(always)]
fn field<const BITS: usize>(bytes: &[u8; BITS], i: usize) -> u32 {
    bits_at(bytes, i * BITS, BITS) & ((1 << BITS) - 1)
}

/// The `len` bits from bit `start` on, which span at most three bytes. Higher bits are arbitrary.
#[inline(always)]
fn bits_at<const LEN: usize>(bytes: &[u8; LEN], start: usize, len: usize) -> u32 {
    let (first, last) = (start >> 3, (start + len - 1) >> 3);
    let words = bytes.as_chunks().0;
    if cfg!(unaligned_loads) && last >> 2 < words.len() {
        let low = u32::from_le_bytes(words[first >> 2]) >> (start & 31);
        let high = u32::from_le_bytes(words[last >> 2]) << (start.wrapping_neg() & 31);
        return if first >> 2 == last >> 2 { low } else { low | high };
    }
    let byte =
        |k: usize| if first + k <= last { u32::from(bytes[first + k]) << (8 * k) } else { 0 };
    (byte(0) | byte(1) | byte(2)) >> (start & 7)
}

/// ByteEncode12 of `transform * factor`. Bounds: any input.
#[inline(never)]
pub(crate) fn encode(transform: &Transform, factor: Factor, out: &mut Encoded) {
    pack::<12>(transform.values(), out, |x| factor.times_canonical(x));
}

/// ByteDecode12 of one part, without the reduction. Bounds: output in `0..4096`.
#[inline(never)]
pub(crate) fn decode_part(part: &mut Part, bytes: &[u8; POLY_LEN >> 2]) {
    unpack::<12>(part, bytes, |x, value| *x = value as i16);
}

/// Whether every coefficient is below q: the modulus check of section 7.2.
#[inline(never)]
pub(crate) fn is_reduced(polys: &[Encoded]) -> Mask {
    // Adding 2^12 - q to a field carries out of it unless it is below q. The addend's own bit above
    // each of two fields is set, so that bit flips exactly when no carry arrives.
    const ABOVE: u32 = 1 << 12 | 1 << 24;
    const ADDEND: u32 = (((1 << 12) - Q as u32) * 0x1001) | ABOVE;
    const { assert!(Q & 1 == 1, "2^12 - q has its lowest bit set") };
    let mut flipped = ABOVE;
    for poly in polys {
        for fields in poly.as_chunks::<24>().0 {
            eight_times!(i, {
                let two = bits_at(fields, 24 * i, 24);
                flipped &= two.wrapping_add(ADDEND) ^ two;
            });
        }
    }
    Mask::is_zero(flipped ^ ABOVE)
}

/// ByteEncode of Compress. Bounds: any input.
#[inline(never)]
pub(crate) fn compress_to<const BITS: usize>(poly: &Poly, out: &mut [u8]) {
    pack::<BITS>(&poly.0, out, compress::<BITS>);
}

/// Zero if and only if [`compress_to`] would write `bytes`.
#[inline(never)]
pub(crate) fn compressed_difference<const BITS: usize>(poly: &mut Poly, bytes: &[u8]) -> u32 {
    let mut difference = 0;
    unpack::<BITS>(&mut poly.0, bytes, |x, value| {
        difference = barrier(difference | (compress::<BITS>(*x) ^ value));
    });
    difference
}

/// Decompress of ByteDecode. Bounds: output in `0..Q`.
#[inline(never)]
pub(crate) fn decompress_from<const BITS: usize>(poly: &mut Poly, bytes: &[u8]) {
    unpack::<BITS>(&mut poly.0, bytes, |x, value| *x = decompress::<BITS>(value));
}

/// Replaces `poly` by Decompress of ByteDecode, less `poly`. Bounds: adds less than Q.
#[inline(never)]
pub(crate) fn subtract_from_decompressed<const BITS: usize>(poly: &mut Poly, bytes: &[u8]) {
    unpack::<BITS>(&mut poly.0, bytes, |x, value| *x = decompress::<BITS>(value) - *x);
}

/// Adds Decompress1 of the message. Bounds: adds at most 1665.
#[inline(never)]
pub(crate) fn add_message(poly: &mut Poly, message: &[u8; 32]) {
    // Without the barrier, a compiler sees a choice between 0 and 1665, and may branch on the bit.
    unpack::<1>(&mut poly.0, message, |x, bit| *x += decompress::<1>(barrier(bit)));
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Its neighbours are at both ends of their range, in case a carry crosses them.
    #[test]
    fn the_modulus_check_judges_every_value_in_every_place() {
        for (place, others) in (0..16).chain([255]).flat_map(|at| [(at, 0), (at, Q - 1)]) {
            for value in 0..1 << 12 {
                let (mut coefficients, mut bytes) = ([others as i16; 256], [0; POLY_LEN]);
                coefficients[place] = value as i16;
                pack::<12>(&coefficients, &mut bytes, |x| x as u32);
                assert_eq!(is_reduced(&[bytes]).declassify(), value < Q, "{value} at {place}");
            }
        }
    }
}
