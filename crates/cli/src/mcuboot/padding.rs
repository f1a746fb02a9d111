//! What follows a padded image: erased bytes, and then the trailer in which MCUboot keeps its state.

use anyhow::{Result, ensure};

/// A trailer ends with this where the flash is written 8 bytes at a time, or fewer.
const MAGIC: &[u8; 16] = b"\x77\xC2\x95\xF3\x60\xD2\xEF\x7F\x35\x52\x50\x0F\x2C\xB6\x79\x80";
/// Elsewhere it ends with the write size in 16 bits, and this.
const MAGIC_AFTER_ALIGNMENT: &[u8; 14] =
    b"\x2D\xE1\x5D\x29\x41\x0B\x8D\x77\x67\x9C\x11\x0F\x1F\x8A";
/// imgtool's default for `--max-sectors`.
const SECTORS: usize = 128;

/// What is left of `tail`, the bytes after an image, once the image has grown by `len`.
pub fn after_taking(tail: &[u8], len: usize, trailer_len: Option<u32>) -> Result<&[u8]> {
    if tail.is_empty() {
        return Ok(tail);
    }
    let (kept, advice) = match (trailer_len, alignment(tail)) {
        (Some(stated), _) => (stated as usize, ""),
        (None, Some(alignment)) => {
            (longest_trailer(alignment), ", or give the trailer's true size with --trailer-size")
        }
        (None, None) => (0, ", or cut the padding off"),
    };
    let room = tail.len().saturating_sub(kept);
    ensure!(
        len <= room,
        "it takes {len} bytes, and the padding has room for {room} before a trailer of {kept}. \
         Use a larger slot{advice}"
    );
    let (taken, rest) = tail.split_at(len);
    let is_erased = [0xFF, 0].iter().any(|erased| taken.iter().all(|byte| byte == erased));
    ensure!(is_erased, "the image is followed by data that is not padding");
    Ok(rest)
}

/// The largest write size that the trailer allows, if `tail` ends with one.
fn alignment(tail: &[u8]) -> Option<usize> {
    let stated = || tail.strip_suffix(MAGIC_AFTER_ALIGNMENT)?.last_chunk().copied();
    if tail.ends_with(MAGIC) { Some(8) } else { stated().map(|it| u16::from_le_bytes(it).into()) }
}

/// The file states neither the write size nor the kind of upgrade, so this supposes a swap: three
/// marks for each sector, four fields, and the magic number (MCUboot's design, "Image trailer").
fn longest_trailer(alignment: usize) -> usize {
    (3 * SECTORS + 4) * alignment + MAGIC.len().max(alignment)
}
