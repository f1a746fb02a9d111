//! The handshake buffer, after the seed: what is kept from earlier messages, then the current one.

use core::ops::Range;

use pqmote_core::bytes;

use super::kind;
use crate::Error;
use crate::error::require;
use crate::seed::SEED_LEN;
use crate::wire::{Reader, Writer, range_in};

const HEADER_LEN: usize = 4;

/// How far a message has come.
#[derive(PartialEq)]
pub(crate) enum Progress {
    Partial,
    Whole,
}

/// Puts messages together from fragments of any length.
pub(crate) struct Messages<'a> {
    buffer: &'a mut [u8],
    kept: usize,
    header: [u8; HEADER_LEN],
    /// The bytes that have come of an unfinished message, its header included.
    received: usize,
}

impl<'a> Messages<'a> {
    pub fn new(buffer: &'a mut [u8]) -> Self {
        Self { buffer, kept: 0, header: [0; HEADER_LEN], received: 0 }
    }

    pub fn is_between_messages(&self) -> bool {
        self.received == 0
    }

    /// Takes bytes off `input`, up to the end of a message, whose type must be among `expected`.
    pub fn push(&mut self, input: &mut &[u8], expected: &[u8]) -> Result<Progress, Error> {
        while let Some(slot) = self.header.get_mut(self.received) {
            let Some(byte) = input.split_off_first() else { return Ok(Progress::Partial) };
            *slot = *byte;
            self.received += 1;
            require(expected.contains(&self.kind()), Error::UnexpectedMessage)?;
        }
        let (body, done) = (self.body_range(), self.received - HEADER_LEN);
        let piece = input.split_off(..input.len().min(body.len() - done)).unwrap_or_default();
        // A ticket is of no use to us, so it needs no room.
        if self.kind() != kind::NEW_SESSION_TICKET {
            let room = self.buffer.get_mut(body.start + done..body.end);
            bytes::copy(room.ok_or(Error::MessageTooLarge { needed: SEED_LEN + body.end })?, piece);
        }
        self.received += piece.len();
        if done + piece.len() < body.len() {
            return Ok(Progress::Partial);
        }
        self.received = 0;
        Ok(Progress::Whole)
    }

    pub fn kind(&self) -> u8 {
        let [kind, ..] = self.header;
        kind
    }

    pub fn header(&self) -> &[u8] {
        &self.header
    }

    fn body_range(&self) -> Range<usize> {
        self.kept..self.kept + (u32::from_be_bytes(self.header) & 0xFF_FFFF) as usize
    }

    /// The message that has just come whole.
    pub fn body(&self) -> Reader<'_> {
        Reader(self.get(self.body_range()))
    }

    pub fn get(&self, range: Range<usize>) -> &[u8] {
        self.buffer.get(range).unwrap_or_default()
    }

    pub fn range_of(&self, part: &[u8]) -> Range<usize> {
        range_in(self.buffer, part)
    }

    /// Moves `range` to the front, where it outlasts later messages. The current one is lost.
    pub fn keep(&mut self, range: Range<usize>) {
        self.kept = range.len();
        let cells = core::cell::Cell::from_mut(&mut *self.buffer).as_slice_of_cells();
        for (to, from) in cells.iter().zip(cells.get(range).unwrap_or_default()) {
            to.set(from.get());
        }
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
