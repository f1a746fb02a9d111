//! The public polynomial `a`, by rejection. Its seed is public, so the time may vary.

use pqmote_core::keccak::Reader;

use super::BLOCK;
use super::field::Q;

/// A block of values in `0..5 * Q`, little-endian as SHAKE gives them.
pub(crate) type Uniform = [[u8; 2]; BLOCK];

/// Keeps the next numbers of `stream` that are below 5 q, and reads no further than the last.
#[inline(never)]
pub(crate) fn sample(stream: &mut Reader<'_>, block: &mut Uniform) {
    let mut missing = &mut block[..];
    while !missing.is_empty() {
        stream.squeeze(missing.as_flattened_mut());
        let mut kept = 0;
        for at in 0..missing.len() {
            let candidate = missing[at];
            if let Some(place) = missing.get_mut(kept) {
                *place = candidate;
            }
            kept += usize::from(i32::from(u16::from_le_bytes(candidate)) < 5 * Q);
        }
        missing = missing.get_mut(kept..).unwrap_or_default();
    }
}
