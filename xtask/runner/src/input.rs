//! Inputs as the host writes them, and the content of a board's input region.

use std::ops::Range;

use anyhow::{Result, ensure};
use pqmote_boards::Board;
use pqmote_runtime::input::{Input, Sink};
use pqmote_runtime::inputs::Verification;

use crate::DoesNotFit;

const HEADER_LEN: usize = 8;

/// The input for one call of a program's operation.
#[derive(Clone, Default, PartialEq)]
pub struct Sample {
    bytes: Vec<u8>,
    last_string: Range<usize>,
}

impl Sink for Sample {
    fn word(&mut self, word: u32) {
        self.bytes.extend(word.to_le_bytes());
    }

    fn string(&mut self, bytes: &[u8]) {
        self.last_string = self.bytes.len()..self.bytes.len() + bytes.len();
        self.bytes.extend(bytes);
    }
}

impl Sample {
    pub fn of<'a, I: Input<'a>>(input: I) -> Self {
        let mut sample = Self::default();
        sample.word(I::TAG);
        input.write(&mut sample);
        sample
    }

    /// The input again, if it is of this type.
    pub fn read<'a, I: Input<'a>>(&'a self) -> Option<I> {
        I::read_tagged(&mut &self.bytes[..])
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// With a bit flipped in its last string of bytes, or in the message of a [`Verification`]: a
    /// malformed signature could be refused before all of the work is done.
    pub fn tampered(&self) -> Result<Self> {
        if let Some(input @ Verification { message: [first, rest @ ..], .. }) = self.read() {
            return Ok(Self::of(Verification { message: &[&[first ^ 1], rest].concat(), ..input }));
        }
        ensure!(!self.last_string.is_empty(), "the input ends with nothing to check");
        let mut tampered = self.clone();
        tampered.bytes[self.last_string.start.midpoint(self.last_string.end)] ^= 1;
        Ok(tampered)
    }
}

/// All that follows the magic bytes.
pub(crate) fn encode(samples: &[Sample]) -> Vec<u8> {
    let content: Vec<u8> = samples.iter().flat_map(Sample::as_bytes).copied().collect();
    [&(content.len() as u32).to_le_bytes(), &content[..]].concat()
}

/// Splits `samples` into runs that each fit the board's input region.
pub(crate) fn batches<'a>(mut samples: &'a [Sample], board: &Board) -> Result<Vec<&'a [Sample]>> {
    let (room, mut batches) = (board.input.len as usize - HEADER_LEN, Vec::new());
    while let Some(len) = samples.first().map(|first| first.bytes.len()) {
        let why = format!("the input has {len} bytes, and there is room for {room}");
        ensure!(len <= room, DoesNotFit(why));
        let mut total = 0;
        let fitting = samples.iter().take_while(|sample| {
            total += sample.bytes.len();
            total <= room
        });
        let batch;
        (batch, samples) = samples.split_at(fitting.count());
        batches.push(batch);
    }
    Ok(batches)
}

#[cfg(test)]
mod tests {
    use pqmote_runtime::inputs::Decapsulation;

    use super::*;

    pqmote_runtime::input! {
        pub enum Task<'a> {
            Rest,
            Check { at: u64, twice: bool, input: Verification<'a> },
        }
    }

    const INPUT: Verification = Verification { key: b"key", message: b"", signature: b"sig" };

    #[test]
    fn an_input_is_read_as_it_was_written_and_as_no_other_type() {
        let sample = Sample::of(Task::Check { at: 5 << 40 | 7, twice: true, input: INPUT });
        let Some(Task::Check { at, twice: true, input }) = sample.read() else { panic!() };
        assert_eq!((at, input.key, input.signature), (5 << 40 | 7, INPUT.key, INPUT.signature));
        assert!(matches!(Sample::of(Task::Rest).read(), Some(Task::Rest)));
        // It has three strings too.
        assert!(Sample::of(INPUT).read::<Decapsulation>().is_none());
        for len in 0..sample.bytes.len() {
            assert!(Task::read_tagged(&mut &sample.bytes[..len]).is_none());
        }
    }

    #[test]
    fn tampering_changes_the_message_or_else_the_last_string() {
        let expected = Sample::of(Verification { signature: b"shg", ..INPUT });
        assert!(Sample::of(INPUT).tampered().unwrap() == expected);
        let signed = |message| Sample::of(Verification { message, ..INPUT });
        assert!(signed(b"text").tampered().unwrap() == signed(b"uext"));
        assert!(Sample::of(Task::Rest).tampered().is_err());
    }
}
