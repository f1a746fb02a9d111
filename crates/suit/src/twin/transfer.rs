//! Moves images a chunk at a time. What holds a chunk is not inlined, to keep it off other frames.

use core::ops::Range;

use pqmote_core::bytes::Aligned;

use super::{Slot, twin, yield_now};
use crate::decryptor::Keystream;
use crate::storage::take;
use crate::{CHUNK_LEN, Error, StorageError};

pub(super) type Visit<'v> = &'v mut dyn FnMut(&[u8]) -> Result<(), Error>;

/// Shows `visit` the bytes of `slot` in `range`, in order.
#[twin]
#[inline(always)]
pub(super) async fn scan(
    slot: &mut (impl Slot + ?Sized),
    range: Range<u32>,
    visit: Visit<'_>,
) -> Result<(), Error> {
    scan_through(slot, range, None, visit).await
}

/// The same, decrypted if there is a `keystream`.
#[twin]
#[inline(never)]
pub(super) async fn scan_through(
    slot: &mut (impl Slot + ?Sized),
    Range { start, end }: Range<u32>,
    keystream: Option<&Keystream<'_>>,
    visit: Visit<'_>,
) -> Result<(), Error> {
    if end > slot.capacity() {
        return Err(StorageError::TooLarge.into());
    }
    match slot.mapped().filter(|_| keystream.is_none()) {
        Some(all) => visit(all.get(start as usize..end as usize).ok_or(StorageError::TooLarge)?),
        None => scan_in_chunks(slot, start..end, keystream, visit).await,
    }
}

#[twin]
#[inline(never)]
async fn scan_in_chunks(
    slot: &mut (impl Slot + ?Sized),
    Range { mut start, end }: Range<u32>,
    keystream: Option<&Keystream<'_>>,
    visit: Visit<'_>,
) -> Result<(), Error> {
    let mut buffer = Aligned([0; CHUNK_LEN]);
    while start < end {
        let chunk = &mut buffer.0[..((end - start) as usize).min(CHUNK_LEN)];
        slot.read(start, chunk).await?;
        keystream.inspect(|it| it.apply(start, chunk));
        visit(chunk)?;
        start += chunk.len() as u32;
        yield_now().await;
    }
    Ok(())
}

/// Stores `parts` one after another from the start of `slot`, and returns their length. That must be
/// `size`, if given.
#[twin]
#[inline(never)]
pub(super) async fn store(
    slot: &mut (impl Slot + ?Sized),
    size: Option<u32>,
    keystream: Option<Keystream<'_>>,
    parts: &[&[u8]],
) -> Result<u32, Error> {
    let mut writer = Writer::EMPTY;
    writer.start(slot.capacity(), size, keystream)?;
    for &(mut part) in parts {
        while !part.is_empty() {
            let count = take(&mut part, writer.room());
            writer.take(slot, count).await?;
        }
    }
    writer.end(slot).await
}

/// Gathers pieces of any length into the chunks that a slot takes.
pub(super) struct Writer<'k> {
    /// It decrypts each chunk.
    keystream: Option<Keystream<'k>>,
    chunk: Aligned<CHUNK_LEN>,
    /// How many bytes are in the slot, and how many more in `chunk`.
    pub(super) stored: u32,
    held: usize,
    pub(super) size: Option<u32>,
    pub(super) limit: u32,
}

#[twin]
impl<'k> Writer<'k> {
    pub(super) const EMPTY: Self =
        Self { keystream: None, chunk: Aligned([0; _]), stored: 0, held: 0, size: None, limit: 0 };

    /// Starts on an image of `size`, if that is known.
    pub(super) fn start(
        &mut self,
        capacity: u32,
        size: Option<u32>,
        keystream: Option<Keystream<'k>>,
    ) -> Result<(), Error> {
        (self.size, self.limit, self.keystream) = (size, size.unwrap_or(capacity), keystream);
        self.go_to(0);
        if self.limit > capacity { Err(StorageError::TooLarge.into()) } else { Ok(()) }
    }

    pub(super) fn go_to(&mut self, offset: u32) {
        (self.stored, self.held) = (offset, 0);
    }

    pub(super) fn len(&self) -> u32 {
        self.stored.saturating_add(self.held as u32)
    }

    /// Where the next bytes go. It is never empty.
    pub(super) fn room(&mut self) -> &mut [u8] {
        self.chunk.0.get_mut(self.held..).unwrap_or_default()
    }

    /// Takes the first `count` bytes of [`room`](Self::room).
    pub(super) async fn take(
        &mut self,
        slot: &mut (impl Slot + ?Sized),
        count: usize,
    ) -> Result<(), Error> {
        self.held = self.held.saturating_add(count).min(CHUNK_LEN);
        if self.held as u32 > self.limit.saturating_sub(self.stored) {
            return Err(self.size.map_or(StorageError::TooLarge.into(), |_| Error::WrongSize));
        }
        if self.held == CHUNK_LEN { self.flush(slot).await } else { Ok(()) }
    }

    /// Stores the last chunk, and returns the image's length.
    pub(super) async fn end(&mut self, slot: &mut (impl Slot + ?Sized)) -> Result<u32, Error> {
        if self.size.is_some_and(|size| size != self.len()) {
            return Err(Error::WrongSize);
        }
        self.flush(slot).await?;
        self.keystream = None;
        Ok(self.stored)
    }

    async fn flush(&mut self, slot: &mut (impl Slot + ?Sized)) -> Result<(), Error> {
        if let Some(chunk @ [_, ..]) = self.chunk.0.get_mut(..self.held) {
            self.keystream.iter().for_each(|it| it.apply(self.stored, chunk));
            slot.write(self.stored, chunk).await?;
            self.go_to(self.len());
            yield_now().await;
        }
        Ok(())
    }
}
