//! The files that `key export` writes for a device. `docs/formats.md` draws them.

use std::io::Read;
use std::path::Path;

use pqmote::lms::{Height, KEY_RECORD_LEN, Level, Width};

use crate::storage::open_regular;

const NODE_LEN: u64 = 64;

/// Whether the bytes start with a key record's magic and a version. A text does not.
pub fn starts_as_record(bytes: &[u8]) -> bool {
    matches!(bytes, [b'p', b'q', b'k', 1..=8, ..])
}

/// The bytes of a key record, whole or damaged.
pub fn as_record(file: &[u8]) -> Option<&[u8; KEY_RECORD_LEN]> {
    file.try_into().ok().filter(|_| file.starts_with(b"pqk"))
}

/// What the image of a top tree says of itself. Only the key can check its nodes.
pub struct Tree {
    pub version: u8,
    pub level: Level,
    pub uncached_height: u32,
}

impl Tree {
    pub const VERSION: u8 = 1;

    /// For a file of `len` bytes that starts with `head`.
    pub fn of(head: &[u8], len: u64) -> Option<Self> {
        let &[version @ 1..=u8::MAX, height, width, 0, ref number @ ..] =
            head.first_chunk::<8>()?
        else {
            return None;
        };
        let level = Level::new(Height::new(height.into())?, Width::new(width.into())?);
        // The first node starts the lowest row, so its number is that row's length.
        let row = u32::from_be_bytes(*number);
        if !row.is_power_of_two() || len != (2 * u64::from(row) - 1) * NODE_LEN {
            return None;
        }
        Some(Self { version, level, uncached_height: level.height.get().checked_sub(row.ilog2())? })
    }

    /// Reads only the start, since a tree can be larger than any key.
    pub fn of_file(path: &Path) -> Option<Self> {
        let (mut file, mut head) = (open_regular(path).ok()?, [0; 8]);
        file.read_exact(&mut head).ok()?;
        Self::of(&head, file.metadata().ok()?.len())
    }
}
