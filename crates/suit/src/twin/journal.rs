//! How far a download has come. It is noted in the slot that takes the envelope at the end.
//!
//! The slot's first two sectors are a ring of entries, with little-endian numbers:
//!
//! | Bytes | Content |
//! | --- | --- |
//! | 4, 2 | `PQDL`, and the format version, 1 |
//! | 2 | which of the manifest's fetches this is about, from 0 |
//! | 4 | how many bytes of its payload are stored |
//! | 16 | the start of the manifest's digest |
//! | 4 | the CRC-32C of the above |
//!
//! A torn entry may read as blank, so each run starts a sector of its own. Nothing here is trusted:
//! a wrong entry leads to an image that fails its digest, and then the journal is cleared.

use pqmote_core::bytes::{self, Aligned};
use pqmote_core::hash::Digest;

use super::{Slot, twin};
use crate::header::{CRC, MAGIC};
use crate::{Error, StorageError};

const START: [u8; 6] = *b"PQDL\x01\0";
const ENTRY_LEN: u32 = 32;
const CHECKED_LEN: usize = ENTRY_LEN as usize - 4;

type Entry = Aligned<{ ENTRY_LEN as usize }>;

/// The number of a fetch, and an offset in its payload.
pub(super) type Progress = (u16, u32);

fn entry(digest: &[u8], (fetch, offset): Progress) -> Entry {
    let mut entry: Entry = Aligned([0; _]);
    bytes::copy(&mut entry.0, &START);
    bytes::copy(&mut entry.0[6..], &fetch.to_le_bytes());
    bytes::copy(&mut entry.0[8..], &offset.to_le_bytes());
    bytes::copy(&mut entry.0[12..CHECKED_LEN], digest);
    let check = CRC.checksum(&entry.0[..CHECKED_LEN]);
    bytes::copy(&mut entry.0[CHECKED_LEN..], &check.to_le_bytes());
    entry
}

/// The length of a sector and of the ring. Both are 0 if the slot can hold no journal.
fn ring(slot: &(impl Slot + ?Sized)) -> (u32, u32) {
    let sector = slot.sector_len().map_or(0, |len| len.get());
    (sector, sector.saturating_mul(2).min(slot.capacity()))
}

#[derive(Default)]
pub(super) struct Journal {
    /// Where the next entry goes: the start of a sector, or after this run's last.
    next: u32,
    /// It has entries that stop being true once an image is written.
    pub(super) is_stale: bool,
}

#[twin]
impl Journal {
    /// Returns how many bytes of payload number `fetch` are stored.
    pub(super) async fn read(
        &mut self,
        slot: &mut (impl Slot + ?Sized),
        digest: &Digest,
        fetch: u16,
    ) -> u32 {
        let ((sector, len), mut at) = (ring(slot), 0);
        let (mut stored, mut latest, mut is_overwritten) = (0, None, false);
        while len - at >= ENTRY_LEN {
            let mut found: Entry = Aligned([0; _]);
            // One that cannot be read was torn.
            if slot.read(at, &mut found.0).await.is_ok() {
                is_overwritten |= at == 0 && found.0.starts_with(&MAGIC);
                let [_, _, _, _, _, _, a, b, c, d, e, f, ..] = found.0;
                let progress = (u16::from_le_bytes([a, b]), u32::from_le_bytes([c, d, e, f]));
                if !is_overwritten && found == entry(digest, progress) {
                    stored = stored.max(if progress.0 == fetch { progress.1 } else { 0 });
                    latest = latest.max(Some((progress, at)));
                } else {
                    self.is_stale |= found == entry(&found.0[12..], progress);
                }
            }
            at += ENTRY_LEN;
        }
        if let Some((_, at)) = latest {
            self.next = if at < sector && sector < len { sector } else { 0 };
        }
        stored
    }

    pub(super) async fn note(
        &mut self,
        slot: &mut (impl Slot + ?Sized),
        digest: &Digest,
        progress: Progress,
    ) -> Result<(), StorageError> {
        let (at, (_, len)) = (self.next, ring(slot));
        if len == 0 {
            return Ok(());
        }
        self.next = if len - at > ENTRY_LEN { at + ENTRY_LEN } else { 0 };
        slot.write(at, &entry(digest, progress).0).await
    }

    /// Erases the entries, if they are stale. The first sector goes last, since an envelope there
    /// hides those in the second.
    pub(super) async fn drop_stale(
        &mut self,
        slot: &mut (impl Slot + ?Sized),
    ) -> Result<(), Error> {
        let ((sector, len), nothing): (_, Entry) = (ring(slot), Aligned([0; _]));
        if self.is_stale && len > 0 {
            if sector < len {
                slot.write(sector, &nothing.0).await?;
            }
            slot.write(0, &nothing.0).await?;
            self.next = if len > ENTRY_LEN { ENTRY_LEN } else { 0 };
        }
        self.is_stale = false;
        Ok(())
    }
}
