//! The challenge c of a signature (algorithm 29). It is public, so this branches on it.

use pqmote_core::keccak::Shake256;

use crate::codec::packed_len;
use crate::poly::N;

/// A field holds 1 less the coefficient.
pub(crate) const CHALLENGE_BITS: usize = 2;

/// c, packed, with `weight` coefficients of ±1.
#[inline(never)]
pub(crate) fn packed(commitment: &[u8], weight: usize) -> [u8; packed_len(CHALLENGE_BITS)] {
    const ZEROS: u8 = 0b_01_01_01_01;
    let (mut xof, mut signs, mut fields) = (Shake256::new(), [0; 8], [ZEROS; _]);
    let mut reader = xof.absorb(commitment).reader();
    reader.squeeze(&mut signs);
    let (mut signs, mut i) = (u64::from_le_bytes(signs), N - weight);
    let mut replace = |index: usize, field: u8| {
        let (byte, shift) = (&mut fields[(index >> 2) & 63], 2 * (index & 3));
        let before = (*byte >> shift) & 3;
        *byte ^= (before ^ field) << shift;
        before
    };
    while i < N {
        let mut lane = [0; 8];
        reader.squeeze(&mut lane);
        for j in lane.iter().map(|j| usize::from(*j)) {
            if j <= i && i < N {
                let moved = replace(j, 2 * (signs as u8 & 1));
                if j < i {
                    replace(i, moved);
                }
                (signs, i) = (signs >> 1, i + 1);
            }
        }
    }
    fields
}
