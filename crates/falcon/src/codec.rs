//! Public keys and signatures as bytes (section 3.11). Bits run from the top of each byte.

use pqmote_sig::FormatError;

use crate::ring::Q;
use crate::{Form, ParameterSet};

pub(crate) const NONCE_LEN: usize = 40;

/// A header is one of these plus log n.
const PUBLIC_KEY: u8 = 0x00;
const SIGNATURE: u8 = 0x30;

/// As in the submission's own decoder. It is over 12 standard deviations of a coefficient.
const MAX_MAGNITUDE: u32 = 2047;

/// Four coefficients of a public key, of 14 bits each.
pub(crate) type Quad = [u8; 7];

#[inline(always)]
pub(crate) fn unpack(&[a, b, c, d, e, f, g]: &Quad) -> [i32; 4] {
    let (front, back) = (u32::from_be_bytes([a, b, c, d]), u32::from_be_bytes([d, e, f, g]));
    [front >> 18, front >> 4, back >> 14, back].map(|bits| (bits & 0x3FFF) as i32)
}

/// The coefficients of a public key, each checked to be below q.
pub(crate) fn public_key<P: ParameterSet>(bytes: &[u8]) -> Result<&[Quad], FormatError> {
    let quads = key_body::<P>(bytes, PUBLIC_KEY, P::PUBLIC_KEY_LEN)?.as_chunks().0;
    let signs = |all: i32, quad| unpack(quad).iter().fold(all, |all, value| all & (value - Q));
    if quads.iter().fold(-1, signs) < 0 { Ok(quads) } else { Err(FormatError::ValueOutOfRange) }
}

/// What follows the header of a key that must have `len` bytes.
pub(crate) fn key_body<P: ParameterSet>(
    bytes: &[u8],
    kind: u8,
    len: usize,
) -> Result<&[u8], FormatError> {
    let body = after_header::<P>(bytes, kind, FormatError::OtherParameterSet)?;
    FormatError::expect_len(bytes.len(), len)?;
    Ok(body)
}

fn after_header<P: ParameterSet>(
    bytes: &[u8],
    kind: u8,
    other_set: FormatError,
) -> Result<&[u8], FormatError> {
    let (header, body) = bytes.split_first().ok_or(FormatError::Truncated)?;
    match header.wrapping_sub(kind) {
        log_n if log_n == P::LOG_N => Ok(body),
        9 | 10 => Err(other_set),
        _ => Err(FormatError::UnknownType),
    }
}

/// The nonce of a signature, and its second polynomial.
pub(crate) fn signature<P: ParameterSet>(
    bytes: &[u8],
    form: Form,
) -> Result<(&[u8; NONCE_LEN], Compressed<'_>), FormatError> {
    let body = after_header::<P>(bytes, SIGNATURE, FormatError::TypeDiffersFromKey)?;
    if form == Form::Padded {
        FormatError::expect_len(bytes.len(), P::PADDED_SIGNATURE_LEN)?;
    }
    let (nonce, bytes) = body.split_first_chunk().ok_or(FormatError::Truncated)?;
    Ok((nonce, Compressed { bytes, form, position: 0 }))
}

/// Reads the coefficients of s2 in order (algorithm 18).
#[derive(Clone, Copy)]
pub(crate) struct Compressed<'a> {
    bytes: &'a [u8],
    form: Form,
    /// In bits. Each coefficient ends in a set bit, so this never passes the end.
    position: usize,
}

impl Compressed<'_> {
    /// Reads the next coefficients, and returns the sum of their squares. Bounds: at most 1,024.
    #[inline(never)]
    pub(crate) fn read(&mut self, out: &mut [i16]) -> Result<u32, FormatError> {
        let (bytes, mut position, mut norm) = (self.bytes, self.position, 0);
        for coefficient in out {
            // A sign, seven low bits, and the high bits as a run of zeros that a one ends.
            let window = window(bytes, position);
            let (mut magnitude, mut run) = ((window >> 24) & 0x7F, window << 8);
            position += 9;
            while run >> 31 == 0 {
                (magnitude, run, position) = (magnitude + 128, run << 1, position + 1);
                if magnitude > MAX_MAGNITUDE {
                    return Err(match (position - 1).div_ceil(8) > bytes.len() {
                        true => FormatError::Truncated,
                        false => FormatError::ValueOutOfRange,
                    });
                }
            }
            if window >> 23 == 0b1_0000_0001 {
                return Err(FormatError::NotCanonical); // Minus zero.
            }
            *coefficient = if window >> 31 == 0 { magnitude as i16 } else { -(magnitude as i16) };
            norm += magnitude * magnitude;
        }
        self.position = position;
        Ok(norm)
    }

    /// Checks what follows the last coefficient.
    pub(crate) fn end(&self) -> Result<(), FormatError> {
        let rest = self.bytes.get(self.position.div_ceil(8)..).unwrap_or_default();
        if self.form == Form::Compressed && !rest.is_empty() {
            return Err(FormatError::TrailingBytes);
        }
        if window(self.bytes, self.position) != 0 || rest.iter().any(|byte| *byte != 0) {
            return Err(FormatError::NonZeroPadding);
        }
        Ok(())
    }

    /// Reads to the end, and keeps nothing.
    #[inline(never)]
    pub(crate) fn check<P: ParameterSet>(mut self) -> Result<(), FormatError> {
        let mut discarded = [0; 32];
        for _ in 0..P::N / discarded.len() {
            self.read(&mut discarded)?;
        }
        self.end()
    }
}

/// At least 25 bits from `position` on, at the top of a word. Zeros follow the end.
#[inline(always)]
fn window(bytes: &[u8], position: usize) -> u32 {
    let at = position / 8;
    let word = match bytes.get(at..at + 4) {
        Some(&[a, b, c, d]) => u32::from_be_bytes([a, b, c, d]),
        _ => last_word(bytes, at),
    };
    word << (position % 8)
}

#[cold]
#[inline(never)]
fn last_word(bytes: &[u8], at: usize) -> u32 {
    (at..at + 4).fold(0, |word, at| word << 8 | u32::from(*bytes.get(at).unwrap_or(&0)))
}
