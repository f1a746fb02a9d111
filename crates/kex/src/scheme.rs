//! The checks that every scheme starts with, so that all give the same errors.

use rand_core::TryCryptoRng;

use crate::Error;

/// Refuses `input` unless it has exactly `expected` bytes.
#[inline(always)]
pub fn check_len(input: &[u8], expected: usize) -> Result<(), Error> {
    match input.len() {
        actual if actual == expected => Ok(()),
        actual => Err(Error::WrongLength { expected, actual }),
    }
}

/// `input` as an array, if it has exactly `N` bytes.
#[inline(always)]
pub fn as_array<const N: usize>(input: &[u8]) -> Result<&[u8; N], Error> {
    input.try_into().map_err(|_| Error::WrongLength { expected: N, actual: input.len() })
}

/// The first `needed` bytes of the caller's buffer.
#[inline(always)]
pub fn reserve(out: &mut [u8], needed: usize) -> Result<&mut [u8], Error> {
    out.get_mut(..needed).ok_or(Error::BufferTooSmall { needed })
}

/// Fills `bytes` from `rng`, in one draw.
#[inline(always)]
pub fn draw<R: TryCryptoRng + ?Sized>(rng: &mut R, bytes: &mut [u8]) -> Result<(), Error> {
    rng.try_fill_bytes(bytes).map_err(|_| Error::RngFailed)
}
