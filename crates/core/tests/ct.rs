//! What masks compute. `cargo xtask test "constant time"` checks how.

use pqmote_core::ct::Mask;

#[test]
fn masks_follow_their_conditions() {
    for value in [0, 1, 2, 0x7FFF_FFFF, 0x8000_0000, 0x8000_0001, u32::MAX] {
        for (mask, holds) in [
            (Mask::is_zero(value), value == 0),
            (!Mask::is_zero(value), value != 0),
            (Mask::from_bit(value), value & 1 == 1),
            (Mask::is_negative(value as i32), (value as i32) < 0),
            (Mask::is_zero(value) | Mask::from_bit(value), value == 0 || value & 1 == 1),
            (Mask::from_bit(value >> 1) & Mask::from_bit(value), value & 3 == 3),
        ] {
            assert_eq!(mask.bits(), if holds { u32::MAX } else { 0 });
            assert_eq!(mask.select(7, 9), if holds { 7 } else { 9 });
            let mut bytes = [1, 2];
            mask.assign(&mut bytes, &[3, 4]);
            assert_eq!(bytes, if holds { [3, 4] } else { [1, 2] });
        }
    }
}

#[test]
fn any_bit_or_length_makes_bytes_differ() {
    let bytes = [0x5A; 9];
    assert!(Mask::equal(&bytes, &bytes).declassify());
    assert!(!Mask::equal(&bytes, &bytes[..8]).declassify());
    for bit in 0..72 {
        let mut other = bytes;
        other[bit / 8] ^= 1 << (bit % 8);
        assert!(!Mask::equal(&bytes, &other).declassify());
    }
}
