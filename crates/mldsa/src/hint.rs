//! The hint h: as a signer collects it, and as a signature holds it (algorithms 20 and 21).

use pqmote_core::ct::{Mask, declassify};
use pqmote_sig::FormatError;
use zeroize::Zeroizing;

use crate::field::canonical_sum;
use crate::params::{MAX_K, ParameterSet};
use crate::poly::Poly;
use crate::rounding::decompose;

/// A bit for each coefficient. It is secret until its attempt is accepted.
#[derive(Default)]
pub(crate) struct HintBits(Zeroizing<[[u32; 8]; MAX_K]>);

impl HintBits {
    /// Marks where adding `shift` changes the high bits of `r` (algorithm 39), and returns how many
    /// such places the row has. Bounds: `r` in `0..Q`, and `shift` within ±Q.
    #[inline(never)]
    pub fn set_row<P: ParameterSet>(&mut self, row: usize, r: &Poly, shift: &Poly) -> u32 {
        let parts = r.0.as_chunks::<32>().0.iter().zip(shift.0.as_chunks::<32>().0);
        let mut count = 0;
        for (word, (r, shift)) in self.0[row.min(MAX_K - 1)].iter_mut().zip(parts) {
            for (r, shift) in r.iter().zip(shift) {
                let change = decompose::<P>(*r).0 ^ decompose::<P>(canonical_sum(*r, *shift)).0;
                let differs = Mask::is_negative(-change).bits();
                *word = *word >> 1 | differs << 31;
                count += differs & 1;
            }
        }
        count
    }

    /// Writes the hint of an accepted attempt, which is public, so this branches on it.
    #[inline(never)]
    pub fn publish(&self, positions: &mut [u8], ends: &mut [u8]) {
        declassify(&*self.0);
        positions.fill(0);
        let mut count = 0;
        for (words, end) in self.0.iter().zip(ends) {
            for at in (0..=u8::MAX).filter(|at| words[usize::from(at >> 5)] >> (at & 31) & 1 == 1) {
                if let Some(position) = positions.get_mut(usize::from(count)) {
                    (*position, count) = (at, count + 1);
                }
            }
            *end = count;
        }
    }
}

/// The hint in a signature, in its one valid encoding.
#[derive(Clone, Copy)]
pub(crate) struct Hint<'a> {
    positions: &'a [u8],
    /// Where each row's positions end.
    ends: &'a [u8],
}

impl<'a> Hint<'a> {
    pub fn new(positions: &'a [u8], ends: &'a [u8]) -> Result<Self, FormatError> {
        let mut start = 0;
        for end in ends.iter().map(|end| usize::from(*end)) {
            let row = positions.get(start..end).ok_or(FormatError::MalformedHint)?;
            if !row.is_sorted_by(|a, b| a < b) {
                return Err(FormatError::MalformedHint);
            }
            start = end;
        }
        if positions.iter().skip(start).any(|unused| *unused != 0) {
            return Err(FormatError::MalformedHint);
        }
        Ok(Self { positions, ends })
    }

    /// The positions of the ones in each row.
    pub fn rows(self) -> impl Iterator<Item = &'a [u8]> {
        self.ends.iter().scan(0, move |start, end| {
            let end = usize::from(*end);
            self.positions.get(core::mem::replace(start, end)..end)
        })
    }
}
