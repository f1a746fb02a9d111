//! The memory for what comes in: what is kept from earlier messages, the current one, and a record.
//!
//! ```text
//! apart:   | kept | message ...        |      | record             |
//! shared:  | kept | message so far | record                        |
//! ```
//!
//! In a shared buffer each fragment moves down to the end of its message, so it overwrites nothing
//! that is still to be read.

use core::cell::Cell;
use core::ops::Range;

use pqmote_core::bytes;

use super::kind;
use crate::Error;
use crate::error::require;
use crate::seed::SEED_LEN;
use crate::wire::{Reader, Writer, range_in};

const HEADER_LEN: usize = 4;

/// A part of a message's body, which may be empty.
pub struct Piece {
    /// Where it is in the record. That holds only for a message that [streams](Messages::streams).
    pub(super) range: Range<usize>,
    /// Where it is in the body.
    pub(super) offset: usize,
    pub(super) is_first: bool,
    pub(crate) is_last: bool,
}

/// Puts messages together from fragments of any length.
pub(crate) struct Messages<'a> {
    /// The handshake buffer after its seed, or else the shared one.
    buffer: &'a mut [u8],
    records: Records<'a>,
    kept: usize,
    header: [u8; HEADER_LEN],
    /// The bytes that have come of an unfinished message, its header included.
    received: usize,
}

enum Records<'a> {
    Apart(&'a mut [u8]),
    /// From this offset on.
    Shared(usize),
}

impl<'a> Messages<'a> {
    pub fn new(receive: &'a mut [u8], handshake: Option<&'a mut [u8]>) -> Self {
        let (buffer, records) = match handshake {
            Some(handshake) => (handshake, Records::Apart(receive)),
            None => (receive, Records::Shared(0)),
        };
        Self { buffer, records, kept: 0, header: [0; HEADER_LEN], received: 0 }
    }

    /// The length of the receive buffer.
    pub fn receive_len(&self) -> usize {
        if let Records::Apart(buffer) = &self.records { buffer.len() } else { self.buffer.len() }
    }

    /// For a server that keeps its client's certificate: in a shared buffer, that must leave room for
    /// any record. A lower limit was announced before the certificate's length was known.
    pub fn check_room_behind_kept(&self) -> Result<(), Error> {
        let needed = self.kept + crate::FULL_RECORD_LEN;
        let is_apart = matches!(self.records, Records::Apart(_));
        require(
            is_apart || self.kept == 0 || needed <= self.buffer.len(),
            Error::RecordTooLarge { needed },
        )
    }

    pub fn record_room(&mut self) -> &mut [u8] {
        match &mut self.records {
            Records::Apart(buffer) => buffer,
            Records::Shared(at) => self.buffer.get_mut(*at..).unwrap_or_default(),
        }
    }

    /// A part of the last record's content.
    #[inline(never)]
    pub fn record(&self, range: Range<usize>) -> &[u8] {
        let room = match &self.records {
            Records::Apart(buffer) => buffer,
            Records::Shared(at) => self.buffer.get(*at..).unwrap_or_default(),
        };
        room.get(range).unwrap_or_default()
    }

    /// The last record is used up. The next one goes behind all that is still needed.
    pub fn release_record(&mut self) {
        let stored = if self.streams() { 0 } else { self.received.saturating_sub(HEADER_LEN) };
        if let Records::Shared(at) = &mut self.records {
            *at = self.kept + stored;
        }
    }

    pub fn is_between_messages(&self) -> bool {
        self.received == 0
    }

    /// Whether the current message is read piece by piece, and so takes no room however long it is.
    pub fn streams(&self) -> bool {
        matches!(self.kind(), kind::NEW_SESSION_TICKET | kind::CERTIFICATE_REQUEST)
    }

    /// Takes bytes off `input`, a range of the record, up to the end of a message, whose type must be
    /// among `expected`. None if its header is not whole yet.
    pub fn push(
        &mut self,
        input: &mut Range<usize>,
        expected: &[u8],
    ) -> Result<Option<Piece>, Error> {
        let is_first = self.received < HEADER_LEN;
        while self.received < HEADER_LEN {
            let Some(&byte) = self.record(input.clone()).first() else { return Ok(None) };
            self.header.get_mut(self.received).into_iter().for_each(|slot| *slot = byte);
            (input.start, self.received) = (input.start + 1, self.received + 1);
            require(expected.contains(&self.kind()), Error::UnexpectedMessage)?;
        }
        let (body, offset) = (self.body_range(), self.received - HEADER_LEN);
        let range = input.start..input.end.min(input.start + body.len() - offset);
        if !self.streams() {
            let too_large = Error::MessageTooLarge { needed: SEED_LEN + body.end };
            let room = self.buffer.get_mut(body.start + offset..body.end).ok_or(too_large)?;
            match &self.records {
                Records::Apart(record) => {
                    bytes::copy(room, record.get(range.clone()).unwrap_or_default())
                }
                Records::Shared(at) => {
                    self.move_down(at + range.start..at + range.end, body.start + offset)
                }
            }
        }
        let is_last = offset + range.len() == body.len();
        input.start = range.end;
        self.received = if is_last { 0 } else { self.received + range.len() };
        Ok(Some(Piece { range, offset, is_first, is_last }))
    }

    #[inline(never)]
    fn move_down(&mut self, from: Range<usize>, to: usize) {
        let cells = Cell::from_mut(&mut *self.buffer).as_slice_of_cells();
        for (to, from) in
            cells.get(to..).unwrap_or_default().iter().zip(cells.get(from).unwrap_or_default())
        {
            to.set(from.get());
        }
    }

    pub fn kind(&self) -> u8 {
        let [kind, ..] = self.header;
        kind
    }

    pub fn header(&self) -> [u8; HEADER_LEN] {
        self.header
    }

    pub fn body_len(&self) -> usize {
        (u32::from_be_bytes(self.header) & 0xFF_FFFF) as usize
    }

    fn body_range(&self) -> Range<usize> {
        self.kept..self.kept + self.body_len()
    }

    /// The message that has just come whole.
    #[inline(never)]
    pub fn body(&self) -> Reader<'_> {
        Reader(self.get(self.body_range()))
    }

    pub fn get(&self, range: Range<usize>) -> &[u8] {
        self.buffer.get(range).unwrap_or_default()
    }

    pub fn get_mut(&mut self, range: Range<usize>) -> &mut [u8] {
        self.buffer.get_mut(range).unwrap_or_default()
    }

    pub fn range_of(&self, part: &[u8]) -> Range<usize> {
        range_in(self.buffer, part)
    }

    /// Moves `range` to the front, where it outlasts later messages. The current one is lost.
    pub fn keep(&mut self, range: Range<usize>) {
        self.kept = range.len();
        self.move_down(range, 0);
    }

    pub fn kept(&self) -> &[u8] {
        self.get(0..self.kept)
    }

    /// What is kept, and the room behind it for a message of ours.
    pub fn writer(&mut self) -> (&[u8], Writer<'_>) {
        self.split(self.kept)
    }

    /// The message that has just come, and the room behind it. Nothing may have been kept.
    pub fn body_and_writer(&mut self) -> (&[u8], Writer<'_>) {
        self.split(self.body_range().end)
    }

    fn split(&mut self, at: usize) -> (&[u8], Writer<'_>) {
        let (front, back) = self.buffer.split_at_mut_checked(at).unwrap_or_default();
        (front, Writer::new(back, at))
    }
}
