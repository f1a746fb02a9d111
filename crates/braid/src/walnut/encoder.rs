//! The message encoder. It yields the freely reduced word as it goes, and stores none of it.
//!
//! In `g(i, 8)` the last strand travels left to strand `i`, circles it and travels back. Between two
//! such generators the ways back and out cancel, up to the way from one `i` to the next.

use super::{Batch, Letter};

/// `E(digest)`, freely reduced: for each nibble `n`, high ones first, `g(2 * (n & 3) + 1, 8)` to the
/// power `(n >> 2) + 1`.
pub fn encode(digest: &[u8]) -> impl Iterator<Item = Letter> {
    let mut encoder = Encoder::START;
    let nibbles = digest.iter().flat_map(|byte| [Some(byte >> 4), Some(byte & 0xF)]);
    let steps = nibbles.chain([None]).map(move |nibble| match nibble {
        Some(nibble) => encoder.step(nibble),
        None => [encoder.way_back(), Batch(0)],
    });
    steps.flatten().flat_map(Batch::letters)
}

pub(super) struct Encoder {
    /// The `i` of the last generator, whose way back is still owed. That of `g(7, 8)` is empty.
    at: u32,
}

impl Encoder {
    /// The letters 7, 6, ..., 1.
    const LEFTWARDS: u32 = 0x7654_3210;
    /// The letters -1, -2, ..., -7.
    const RIGHTWARDS: u32 = 0x9ABC_DEF0;

    const START: Self = Self { at: 7 };

    /// Gives all of `E(digest)` to `take`, in order.
    #[inline(always)]
    pub(super) fn run(digest: &[u8], mut take: impl FnMut(Batch)) {
        let mut encoder = Self::START;
        for index in 0..2 * digest.len() {
            let [way, turns] = encoder.step(digest[index / 2] >> (4 - index % 2 * 4) & 0xF);
            take(way);
            take(turns);
        }
        take(encoder.way_back());
    }

    /// The way to the strand that `nibble` names, and the turns around it.
    #[inline(always)]
    fn step(&mut self, nibble: u8) -> [Batch; 2] {
        let (from, to) = (self.at, u32::from(nibble & 3) * 2 + 1);
        let half_turns = u32::from(nibble >> 2) * 2 + 2;
        let (way, half_turns) = if to <= from {
            (Batch::first(from - to, Self::LEFTWARDS << (4 * (7 - from))), half_turns)
        } else {
            // The way would end in `-to`, which cancels a half turn.
            (Batch::first(to - from - 1, self.way_back().0), half_turns - 1)
        };
        self.at = to;
        [way, Batch::repeat(to, half_turns)]
    }

    /// What ends the word.
    #[inline(always)]
    fn way_back(&self) -> Batch {
        Batch(Self::RIGHTWARDS << (4 * self.at))
    }
}
