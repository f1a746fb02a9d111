use pqmote_sig::FormatError;

use super::{Letter, Overflow};

/// A checked word at four bits a letter, read where it lies. `N` is at most 9.
///
/// The bytes are the letter count (16 bits, big-endian), then a nibble for each letter, high nibble
/// first: `k - 1`, plus 8 if the letter is negative. An odd count ends in a zero nibble.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct PackedWord<'a, const N: usize> {
    nibbles: &'a [u8],
    len: u16,
}

impl<'a, const N: usize> PackedWord<'a, N> {
    /// The number of bytes that a word of `letters` letters takes.
    pub const fn encoded_len(letters: usize) -> usize {
        const { assert!(N >= 2 && N <= 9, "four bits hold the letters of 2 to 9 strands") };
        2 + letters.div_ceil(2)
    }

    /// Checks that `bytes` are exactly one word, of at most `max_letters` letters.
    #[inline]
    pub fn parse(bytes: &'a [u8], max_letters: usize) -> Result<Self, FormatError> {
        match Self::split(bytes, max_letters)? {
            (word, []) => Ok(word),
            _ => Err(FormatError::WrongLetterCount),
        }
    }

    /// Splits a word of at most `max_letters` letters off the front of `bytes`.
    #[inline]
    pub fn split(bytes: &'a [u8], max_letters: usize) -> Result<(Self, &'a [u8]), FormatError> {
        let (count, rest) = bytes.split_first_chunk().ok_or(FormatError::Truncated)?;
        let len = u16::from_be_bytes(*count);
        if usize::from(len) > max_letters {
            return Err(FormatError::TooManyLetters);
        }
        let (nibbles, rest) = rest
            .split_at_checked(Self::encoded_len(len.into()) - count.len())
            .ok_or(FormatError::WrongLetterCount)?;
        if len % 2 == 1 && nibbles.last().is_some_and(|last| last & 0xF != 0) {
            return Err(FormatError::NonZeroPadding);
        }
        if has_invalid_letter::<N>(nibbles) {
            return Err(FormatError::InvalidLetter);
        }
        Ok((Self { nibbles, len }, rest))
    }

    /// Packs `letters`, and returns the part of `out` that they fill.
    pub fn encode<'o>(letters: &[Letter<N>], out: &'o mut [u8]) -> Result<&'o [u8], Overflow> {
        let count = u16::try_from(letters.len()).map_err(|_| Overflow)?;
        let out = out.get_mut(..Self::encoded_len(letters.len())).ok_or(Overflow)?;
        out[..2].copy_from_slice(&count.to_be_bytes());
        let nibble = |letter: &Letter<N>| {
            (letter.index() - 1) as u8 | if letter.is_positive() { 0 } else { 8 }
        };
        for (byte, pair) in out[2..].iter_mut().zip(letters.chunks(2)) {
            *byte = nibble(&pair[0]) << 4 | pair.get(1).map_or(0, nibble);
        }
        Ok(out)
    }

    /// The number of letters.
    pub const fn len(self) -> usize {
        self.len as usize
    }

    /// Whether it has no letters.
    pub const fn is_empty(self) -> bool {
        self.len == 0
    }

    /// Its letters.
    pub fn letters(self) -> impl DoubleEndedIterator<Item = Letter<N>> + ExactSizeIterator + Clone {
        (0..self.len()).map(move |position| {
            let nibble = self.nibbles[position / 2] >> (4 - position % 2 * 4);
            Letter::with_sign(usize::from(nibble & 7) + 1, nibble & 8 == 0)
        })
    }

    pub(crate) fn nibbles(self) -> &'a [u8] {
        self.nibbles
    }
}

/// Looks at eight nibbles at once.
fn has_invalid_letter<const N: usize>(nibbles: &[u8]) -> bool {
    // Adding 9 - N to `k - 1` carries into bit 3 exactly if k >= N.
    let carries = |nibbles: u32| (nibbles & 0x7777_7777) + 0x1111_1111 * (9 - N as u32);
    let (words, tail) = nibbles.as_chunks();
    let all = words.iter().fold(0, |all, word| all | carries(u32::from_ne_bytes(*word)));
    tail.iter().fold(all, |all, byte| all | carries((*byte).into())) & 0x8888_8888 != 0
}
