//! Verifying, where nothing is secret.
//!
//! Coefficients are not unpacked. Two that are 15 bits apart stay in their word, so that one integer
//! multiplication serves both, and the sums are reduced only every 32 monomials.

use pqmote_sig::FormatError;

use super::packed_len;

/// Elements 0 and 3 of six.
const TWO_ELEMENTS: u32 = 31 | 31 << 15;
/// A folded sum is below 1,056, and each product at most 930: this many more fit 15 bits.
const BETWEEN_FOLDS: u32 = 32;

/// The 32 bits from bit `start`. Those past the end are zero.
#[inline(always)]
fn bits_from(bytes: &[u8], start: usize) -> u32 {
    let byte = |at: usize| bytes.get(start / 8 + at).copied().unwrap_or(0);
    let low = u32::from_le_bytes([byte(0), byte(1), byte(2), byte(3)]);
    (((u64::from(byte(4)) << 32) | u64::from(low)) >> (start % 8)) as u32
}

fn element(packed: &[u8], at: usize) -> u8 {
    bits_from(packed, 5 * at) as u8 & 31
}

/// Refuses 31, which would be a second way to write 0.
pub(crate) fn check_signature(signature: &[u8]) -> Result<(), FormatError> {
    let is_reduced = (0..signature.len() * 8 / 5).all(|at| element(signature, at) != 31);
    if is_reduced { Ok(()) } else { Err(FormatError::ValueOutOfRange) }
}

/// Whether the map at the signature's `N` elements gives `target`. `SIXES` is `M / 6`, rounded up.
/// Both lengths have been checked.
#[inline(never)]
pub(crate) fn accepts<const N: usize, const M: usize, const SIXES: usize>(
    key: &[u8],
    target: &[u8; M],
    signature: &[u8],
) -> bool {
    let w: [u8; N] = core::array::from_fn(|at| element(signature, at));
    // Word k of six holds the sums of their elements k and k + 3.
    let mut sums = [[0_u32; 3]; SIXES];
    let (mut start, mut until_fold) = (0, BETWEEN_FOLDS);

    // The linear terms are a first row, with 1 in the place of w_i.
    for row in 0..=N {
        let (w_i, others) = row.checked_sub(1).map_or((1, &w[..]), |i| (w[i], &w[i..]));
        for &w_j in others {
            let Some(bytes) = key.get(start / 8..).and_then(|rest| rest.get(..packed_len(M)))
            else {
                return false;
            };
            let value = reduce(u32::from(w_i) * u32::from(w_j));
            // M is a multiple of 4, so coefficients start at a byte or in its middle.
            if M.is_multiple_of(8) || start % 8 == 0 {
                add(&mut sums, value, bytes, 0);
            } else {
                add(&mut sums, value, bytes, 4);
            }
            (start, until_fold) = (start + 5 * M, until_fold - 1);
            if until_fold == 0 {
                fold(sums.as_flattened_mut());
                until_fold = BETWEEN_FOLDS;
            }
        }
    }

    fold(sums.as_flattened_mut());
    let both = |six: &[u32; 3]| [six.map(|sum| sum % (1 << 15)), six.map(|sum| sum >> 15)];
    target.chunks(6).zip(sums.iter().map(both)).all(|(target, sums)| {
        target.iter().zip(sums.as_flattened()).all(|(&z, &sum)| u32::from(z) == reduce(sum))
    })
}

/// `value % 31`. Bounds: `value` below 2^12.
#[inline(always)]
fn reduce(value: u32) -> u32 {
    value - 31 * ((value * const { (1_u32 << 18).div_ceil(31) }) >> 18)
}

#[inline(always)]
fn add<const SIXES: usize>(sums: &mut [[u32; 3]; SIXES], value: u32, bytes: &[u8], skipped: usize) {
    for (at, sums) in sums.iter_mut().enumerate() {
        let six = bits_from(bytes, skipped + 30 * at);
        for (k, sum) in sums.iter_mut().enumerate() {
            *sum += value * (six >> (5 * k) & TWO_ELEMENTS);
        }
    }
}

/// 1024 is 1 modulo 31, so each sum's top five bits are added to its low ten.
#[inline(never)]
fn fold(sums: &mut [u32]) {
    for sum in sums {
        *sum = (*sum & (1023 | 1023 << 15)) + (*sum >> 10 & TWO_ELEMENTS);
    }
}
