//! Moves images a chunk at a time. What holds a chunk is not inlined, to keep it off other frames.

use core::ops::Range;

use pqmote_core::bytes::{self, Aligned};

use crate::cbor::Item;
use crate::digest::{Feed, Hashes};
use crate::{CHUNK_LEN, Error, Slot, StorageError};

/// Moves bytes from the front of `source` to `buffer`, and returns how many.
pub(crate) fn take(source: &mut &[u8], buffer: &mut [u8]) -> usize {
    let len = source.len().min(buffer.len());
    bytes::copy(buffer, source);
    *source = source.get(len..).unwrap_or_default();
    len
}

/// Shows `visit` the bytes of `slot` in `range`, in order.
pub(crate) fn scan(
    slot: &mut dyn Slot,
    range: Range<u32>,
    visit: &mut dyn FnMut(&[u8]) -> Result<(), Error>,
) -> Result<(), Error> {
    if range.end > slot.capacity() {
        return Err(StorageError::TooLarge.into());
    }
    match slot.mapped() {
        Some(all) => {
            visit(all.get(range.start as usize..range.end as usize).ok_or(StorageError::TooLarge)?)
        }
        None => in_chunks(range, &mut |offset, chunk| {
            slot.read(offset, chunk)?;
            visit(chunk)
        }),
    }
}

type Step<'s> = &'s mut dyn FnMut(u32, &mut [u8]) -> Result<(), Error>;

/// Lends `step` a buffer for each chunk of `range`, with its offset.
#[inline(never)]
pub(crate) fn in_chunks(Range { mut start, end }: Range<u32>, step: Step<'_>) -> Result<(), Error> {
    let mut chunk = Aligned([0; CHUNK_LEN]);
    while start < end {
        let len = ((end - start) as usize).min(CHUNK_LEN);
        step(start, &mut chunk.0[..len])?;
        start += len as u32;
    }
    Ok(())
}

/// Checks that the first `len` bytes of `slot` have an image-digest.
pub(crate) fn check(
    slot: &mut dyn Slot,
    len: u32,
    hashes: &Hashes<'_>,
    digest: Item<'_>,
) -> Result<(), Error> {
    let feed: Feed = &mut |hasher| scan(slot, 0..len, &mut |part| Ok(hasher.update(part)?));
    hashes.compare(digest.inner(), feed, Error::ImageMismatch)
}

/// Whether `copy` starts with the first `len` bytes of `original`. It stops at the first chunk that
/// differs. One that cannot be read differs too: flash with ECC refuses a word that a cut has torn.
#[inline(never)]
pub(crate) fn is_copied(
    original: &mut dyn Slot,
    copy: &mut dyn Slot,
    len: u32,
) -> Result<bool, Error> {
    let mut other = Aligned([0; CHUNK_LEN]);
    let verdict = in_chunks(0..len, &mut |offset, chunk| {
        let other = other.0.get_mut(..chunk.len()).unwrap_or_default();
        original.read(offset, chunk)?;
        if copy.read(offset, other).is_ok() && chunk == other {
            Ok(())
        } else {
            Err(Error::ImageMismatch)
        }
    });
    if verdict == Err(Error::ImageMismatch) { Ok(false) } else { verdict.map(|()| true) }
}

/// Fills a buffer from its start, and returns with how many bytes. Zero is the end.
pub(crate) type Source<'s> = &'s mut dyn FnMut(&mut [u8]) -> Result<usize, Error>;

/// Streams `source` into `slot`, and returns its length. That must be `size`, if given.
#[inline(never)]
pub(crate) fn store(slot: &mut dyn Slot, size: Option<u32>, source: Source) -> Result<u32, Error> {
    let (limit, excess) = match size {
        Some(size) if size > slot.capacity() => return Err(StorageError::TooLarge.into()),
        Some(size) => (size, Error::WrongSize),
        None => (slot.capacity(), StorageError::TooLarge.into()),
    };
    let (mut chunk, mut offset) = (Aligned([0; CHUNK_LEN]), 0);
    loop {
        let mut len = 0;
        while let Some(space @ [_, ..]) = chunk.0.get_mut(len..) {
            match source(space)? {
                0 => break,
                count => len += count.min(space.len()),
            }
        }
        let len = len.min(CHUNK_LEN);
        if len as u32 > limit - offset {
            return Err(excess);
        }
        if len > 0 {
            slot.write(offset, &chunk.0[..len])?;
        }
        offset += len as u32;
        if len < CHUNK_LEN {
            return if size.is_none_or(|size| size == offset) { Ok(offset) } else { Err(excess) };
        }
    }
}
