//! From C's pointers to references. Each function needs a pointer that is NULL, or is valid for its
//! length while the reference is used.

use core::slice;

use pqmote::Secret;
use pqmote::sig::Context;

use crate::status::*;

/// The address and length of an argument.
pub(crate) type Span = (*const u8, usize);

pub(crate) fn span_of<T>(value: *const T) -> Span {
    (value.cast(), size_of::<T>())
}

#[inline(always)]
pub(crate) fn check<T>(pointer: *const T) -> Result {
    if pointer.is_null() || !pointer.is_aligned() { Err(PQMOTE_ERROR_POINTER) } else { Ok(()) }
}

#[inline(always)]
pub(crate) unsafe fn value<'a, T>(pointer: *const T) -> Result<&'a T> {
    // SAFETY: checked, and otherwise promised by the caller.
    check(pointer).map(|()| unsafe { &*pointer })
}

#[inline(always)]
pub(crate) unsafe fn input<'a>(start: *const u8, len: usize) -> Result<&'a [u8]> {
    if len == 0 {
        return Ok(&[]);
    }
    // A negative number has become such a length.
    if start.is_null() || len > isize::MAX as usize {
        return Err(PQMOTE_ERROR_POINTER);
    }
    // SAFETY: checked, and otherwise promised by the caller.
    Ok(unsafe { slice::from_raw_parts(start, len) })
}

/// The first `needed` bytes of a buffer, which must lie apart from the `others`.
pub(crate) unsafe fn output<'a>(
    (start, len): (*mut u8, usize),
    needed: usize,
    others: &[Span],
) -> Result<&'a mut [u8]> {
    if start.is_null() || len > isize::MAX as usize {
        return Err(PQMOTE_ERROR_POINTER);
    }
    if len < needed {
        return Err(PQMOTE_ERROR_SHORT_BUFFER);
    }
    check_apart((start, needed), others)?;
    // SAFETY: checked, and otherwise promised by the caller.
    Ok(unsafe { slice::from_raw_parts_mut(start, needed) })
}

pub(crate) fn check_apart(output: Span, others: &[Span]) -> Result {
    let starts_in = |a: Span, b: Span| a.0.addr().wrapping_sub(b.0.addr()) < b.1;
    let overlaps = |&it: &Span| it.1 != 0 && (starts_in(it, output) || starts_in(output, it));
    if others.iter().any(overlaps) { Err(PQMOTE_ERROR_POINTER) } else { Ok(()) }
}

pub(crate) unsafe fn context<'a>(start: *const u8, len: usize) -> Result<Context<'a>> {
    // SAFETY: promised by the caller.
    Context::new(unsafe { input(start, len) }?).or(Err(PQMOTE_ERROR_CONTEXT))
}

/// An output as the place for a private key. A borrowed `Secret` is not wiped.
pub(crate) fn as_secret<const LEN: usize>(out: &mut [u8]) -> Result<&mut Secret<LEN>> {
    let bytes: &mut [u8; LEN] = out.first_chunk_mut().ok_or(PQMOTE_ERROR_SHORT_BUFFER)?;
    // SAFETY: `Secret` is a transparent wrapper of its array.
    Ok(unsafe { &mut *(&raw mut *bytes).cast() })
}
