//! The encoding of a polynomial: 14 bits a value, least significant bit first.

use pqmote_core::ct::{Mask, barrier};
use pqmote_kex::Error;

use super::field::Q;

/// Four values.
pub(crate) type Packed = [u8; 7];

const MASK: u32 = (1 << 14) - 1;

/// The bytes that `n` values take.
pub(crate) const fn packed_len(n: usize) -> usize {
    (n * 14) >> 3
}

/// The `N` values that start `bytes`, and the rest. Callers have checked the length.
#[inline(always)]
pub(crate) fn split_packed<const N: usize>(bytes: &[u8]) -> (&[Packed], &[u8]) {
    let (packed, rest) = bytes.split_at_checked(packed_len(N)).unwrap_or_default();
    (packed.as_chunks().0, rest)
}

/// Bounds: each value in `0..2^14`.
#[inline(always)]
pub(crate) fn pack(values: [i32; 4], packed: &mut Packed) {
    let [v0, v1, v2, v3] = values;
    // Two words that overlap in a byte: the second write completes it.
    packed[..4].copy_from_slice(&(v0 | v1 << 14).to_le_bytes());
    packed[3..].copy_from_slice(&(v1 >> 10 | v2 << 4 | v3 << 18).to_le_bytes());
}

#[inline(always)]
pub(crate) fn unpack(packed: &Packed) -> [i32; 4] {
    // The barrier keeps each a single load: the optimiser would fetch the bytes one by one.
    let word = |bytes: Option<&[u8; 4]>| barrier(bytes.map_or(0, |four| u32::from_le_bytes(*four)));
    let (low, high) = (word(packed.first_chunk()), word(packed.last_chunk()));
    [(low & MASK) as i32, (low >> 14 & MASK) as i32, (high >> 4 & MASK) as i32, (high >> 18) as i32]
}

/// Refuses a value that is not below q. It reads them all, so they may be secret.
pub(crate) fn check_reduced(packed: &[Packed]) -> Result<(), Error> {
    let mut signs = -1;
    for group in packed {
        let [v0, v1, v2, v3] = unpack(group);
        signs &= (v0 - Q) & (v1 - Q) & (v2 - Q) & (v3 - Q);
    }
    // The answer is the same for every well-formed key, so it says nothing about one.
    if Mask::is_negative(signs).declassify() { Ok(()) } else { Err(Error::Unreduced) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_value_has_its_place_and_its_verdict() {
        for (place, value) in (0..4).flat_map(|place| (0..1 << 14).map(move |v| (place, v))) {
            let (mut values, mut packed) = ([Q - 1, 0x1555, 0x2AAA, 0x1FFF], [0xFF; 7]);
            values[place] = value;
            pack(values, &mut packed);
            let number = values.iter().rev().fold(0, |number, value| number << 14 | *value as u64);
            assert_eq!(packed, number.to_le_bytes()[..7]);
            assert_eq!(unpack(&packed), values);
            assert_eq!(check_reduced(&[[0; 7], packed, [0; 7]]).is_ok(), value < Q);
        }
    }
}
