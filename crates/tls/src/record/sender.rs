use pqmote_core::{bytes, wiping};

use super::{HEADER_LEN, MAX_FRAGMENT_LEN, Protection, TAG_LEN, content};
use crate::RECORD_OVERHEAD;
use crate::suite::SuiteList;

/// Makes records in the send buffer.
pub(crate) struct Sender<'a, L: SuiteList> {
    buffer: &'a mut [u8],
    /// The bytes from `start` to `end` wait for the transport.
    start: usize,
    end: usize,
    /// The most that the peer takes in one record.
    pub limit: usize,
    pub protection: Protection<L>,
    /// The cipher has failed, so there is no room for any further record.
    pub is_broken: bool,
}

impl<'a, L: SuiteList> Sender<'a, L> {
    #[inline(always)]
    pub fn new(buffer: &'a mut [u8]) -> Self {
        Self {
            buffer,
            start: 0,
            end: 0,
            limit: MAX_FRAGMENT_LEN,
            protection: Protection::none(),
            is_broken: false,
        }
    }

    pub fn pending(&self) -> &[u8] {
        self.buffer.get(self.start..self.end).unwrap_or_default()
    }

    pub fn sent(&mut self, len: usize) {
        self.start = self.start.saturating_add(len);
        if self.start >= self.end {
            (self.start, self.end) = (0, 0);
        }
    }

    /// How much of `len` bytes goes into one record.
    pub fn fragment_len(&self, len: usize) -> usize {
        len.min(self.limit).min(self.buffer.len().saturating_sub(RECORD_OVERHEAD))
    }

    /// Where to put the `len` bytes of the next record, if it fits behind those that wait.
    fn room(&mut self, len: usize) -> Option<&mut [u8]> {
        let record = self.buffer.get_mut(self.end..self.end + len + RECORD_OVERHEAD)?;
        record.get_mut(HEADER_LEN..HEADER_LEN + len).filter(|_| !self.is_broken)
    }

    /// Makes a record of the `len` bytes that were put in [`room`](Self::room).
    #[inline(never)]
    fn commit(&mut self, kind: u8, len: usize) -> Option<()> {
        let is_protected = self.protection.is_on() && kind != content::CHANGE_CIPHER_SPEC;
        let (outer_kind, body_len) = match is_protected {
            true => (content::APPLICATION_DATA, len + 1 + TAG_LEN),
            false => (kind, len),
        };
        let record = self.buffer.get_mut(self.end..self.end + HEADER_LEN + body_len)?;
        let (header, body) = record.split_first_chunk_mut()?;
        let [high, low] = (body_len as u16).to_be_bytes();
        *header = [outer_kind, 3, 3, high, low];
        if is_protected {
            let (data, tag) = body.split_last_chunk_mut()?;
            *data.last_mut()? = kind;
            let sealed = self.protection.seal(header, data);
            self.is_broken = sealed.is_none();
            *tag = sealed?;
        }
        self.end += HEADER_LEN + body_len;
        Some(())
    }

    /// Makes a record of the `len` bytes that `fill` writes, if there is room. The wipe takes in
    /// `fill`, because a copy can pass plaintext through the stack.
    #[must_use]
    pub fn push_with(&mut self, kind: u8, len: usize, fill: &mut dyn FnMut(&mut [u8])) -> bool {
        wiping!(L::RECORD_STACK, self.room(len).map(fill).and_then(|()| self.commit(kind, len)))
            .is_some()
    }

    /// Makes a record of `data`, if there is room.
    #[must_use]
    pub fn push(&mut self, kind: u8, data: &[u8]) -> bool {
        self.push_with(kind, data.len(), &mut |room| bytes::copy(room, data))
    }
}
