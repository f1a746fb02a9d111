//! Values as 11-bit fields, most significant bit first, padded with zeros to a whole byte.

use pqmote_core::bytes;

/// Eight values.
const GROUP_LEN: usize = 11;

pub(crate) const fn packed_len(values: usize) -> usize {
    (11 * values).div_ceil(8)
}

/// The bits of the last byte that none of so many values uses. They must be zero.
pub(crate) fn padding(packed: &[u8], values: usize) -> u8 {
    let unused = 8 * packed_len(values) - 11 * values;
    packed.last().map_or(0, |last| last & ((1 << unused) - 1))
}

/// Calls `take` with each eight values in turn. Bits past the end count as zeros.
#[inline(always)]
pub(crate) fn unpack(packed: &[u8], mut take: impl FnMut([u32; 8])) {
    let (groups, rest) = packed.as_chunks::<GROUP_LEN>();
    let mut last = [0; GROUP_LEN];
    bytes::copy(&mut last, rest);
    for index in 0..packed.len().div_ceil(GROUP_LEN) {
        let group = groups.get(index).unwrap_or(&last);
        let word =
            |at: usize| group[at..].first_chunk().map_or(0, |word| u32::from_be_bytes(*word));
        let (high, middle, low) = (word(0), word(4), word(7));
        take([
            high >> 21,
            high >> 10 & 0x7FF,
            (high << 1 | middle >> 31) & 0x7FF,
            middle >> 20 & 0x7FF,
            middle >> 9 & 0x7FF,
            (middle << 2 | low >> 22) & 0x7FF,
            low >> 11 & 0x7FF,
            low & 0x7FF,
        ]);
    }
}

/// Fills `packed` from groups of eight values, each below 2048.
#[inline(always)]
pub(crate) fn pack(groups: impl Iterator<Item = [u32; 8]>, packed: &mut [u8]) {
    for (out, [a, b, c, d, e, f, g, h]) in packed.chunks_mut(GROUP_LEN).zip(groups) {
        let high = (a << 21 | b << 10 | c >> 1).to_be_bytes();
        let middle = (c << 31 | d << 20 | e << 9 | f >> 2).to_be_bytes();
        let low = (f << 30 | g << 19 | h << 8).to_be_bytes();
        let group = [high, middle, low];
        match (out.first_chunk_mut::<GROUP_LEN>(), group.as_flattened().first_chunk()) {
            (Some(whole), Some(group)) => *whole = *group,
            _ => bytes::copy(out, group.as_flattened()),
        }
    }
}
