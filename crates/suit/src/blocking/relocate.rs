//! Copying an image to where it runs. What holds a chunk is not inlined, to keep it off other frames.

use pqmote_core::bytes::Aligned;

use crate::decryptor::Keystream;
use crate::{CHUNK_LEN, Slot, StorageError};

/// Copies `len` bytes through any `keystream`, unless `copy` starts with them already. A chunk of it that cannot be read
/// differs: flash with ECC refuses a word that a cut has torn.
#[inline(never)]
pub(super) fn copy_if_different(
    original: &mut dyn Slot,
    copy: &mut dyn Slot,
    len: u32,
    keystream: Option<&Keystream<'_>>,
) -> Result<(), StorageError> {
    let [ours, theirs] = &mut [Aligned([0; CHUNK_LEN]); 2];
    let (mut offset, mut is_copying) = (0, false);
    while offset < len {
        let count = ((len - offset) as usize).min(CHUNK_LEN);
        let (chunk, other) = (&mut ours.0[..count], &mut theirs.0[..count]);
        original.read(offset, chunk)?;
        keystream.inspect(|it| it.apply(offset, chunk));
        if is_copying {
            copy.write(offset, chunk)?;
        } else if copy.read(offset, other).is_err() || chunk != other {
            (offset, is_copying) = (0, true);
            continue;
        }
        offset += count as u32;
    }
    Ok(())
}
