//! A polynomial in a message: fields of 40 or 62 bits, least significant bit first.
//!
//! Each field moves in two halves, so that a half and a part of a byte fit in 64 bits. Only public
//! values pass through here.

use pqmote_kex::Error;

use super::params::Params;

pub(super) fn encode(params: &Params, values: &[u64], out: &mut [u8]) {
    let half = params.bits >> 1;
    let (mut out, mut pending, mut count) = (out.iter_mut(), 0, 0);
    for value in values {
        for part in [value & ((1 << half) - 1), value >> half] {
            pending |= part << count;
            count += half;
            for byte in out.by_ref().take(count as usize >> 3) {
                *byte = pending as u8;
                pending >>= 8;
            }
            count &= 7;
        }
    }
}

/// Every whole field in `bytes`.
pub(super) fn decode(params: &Params, bytes: &[u8]) -> impl Iterator<Item = u64> {
    let half = params.bits >> 1;
    let (mut bytes, mut pending, mut count) = (bytes.iter(), 0, 0);
    let mut next_half = move || {
        while count < half {
            pending |= u64::from(*bytes.next()?) << count;
            count += 8;
        }
        let part = pending & ((1 << half) - 1);
        (pending, count) = (pending >> half, count - half);
        Some(part)
    };
    core::iter::from_fn(move || Some(next_half()? | next_half()? << half))
}

#[inline(never)]
pub(super) fn check_reduced(params: &Params, bytes: &[u8]) -> Result<(), Error> {
    let is_reduced = decode(params, bytes).all(|value| value < params.field.q);
    if is_reduced { Ok(()) } else { Err(Error::Unreduced) }
}
