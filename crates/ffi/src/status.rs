//! How a call ended.

use pqmote::sig::VerifyError;

/// How a call ended. It is a struct so that `if (pqmote_verify(...))` does not compile.
#[repr(C)]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Status {
    /// `PQMOTE_OK`, or a `PQMOTE_ERROR_`.
    pub code: u32,
}

/// Done, or valid. Half of its bits are set, so neither zeroed nor erased memory holds it.
pub const PQMOTE_OK: u32 = 0x3CA5_965A;
/// A pointer is NULL or is not aligned, or an output overlaps another argument.
pub const PQMOTE_ERROR_POINTER: u32 = 2;
/// A buffer is too short.
pub const PQMOTE_ERROR_SHORT_BUFFER: u32 = 3;
/// The verification has not begun, has ended, or was moved.
pub const PQMOTE_ERROR_ORDER: u32 = 4;
/// A key or a seed has the wrong length or form, or is one that anyone could guess or sign for.
pub const PQMOTE_ERROR_KEY: u32 = 5;
/// A signature, a ciphertext, an envelope or an image has the wrong length or form.
pub const PQMOTE_ERROR_MALFORMED: u32 = 6;
/// The signature is not this key's signature of this message, or the image is not the signed one.
pub const PQMOTE_ERROR_MISMATCH: u32 = 7;
/// The context string is over 255 bytes, or the scheme has none.
pub const PQMOTE_ERROR_CONTEXT: u32 = 8;
/// The random number generator failed, or gave blank bytes.
pub const PQMOTE_ERROR_RANDOM: u32 = 9;
/// The slot could not be read.
pub const PQMOTE_ERROR_READ: u32 = 10;
/// The signatures that the image or the envelope needs are not in it.
pub const PQMOTE_ERROR_UNSIGNED: u32 = 11;
/// The format has no place for this scheme, or the image or the envelope uses what is not implemented.
pub const PQMOTE_ERROR_UNSUPPORTED: u32 = 12;
/// The update is for another vendor, class or slot.
pub const PQMOTE_ERROR_WRONG_DEVICE: u32 = 13;
/// The update's sequence number is too low.
pub const PQMOTE_ERROR_ROLLBACK: u32 = 14;
/// The device asks for no signature, or for more than it has keys, or has too many keys.
pub const PQMOTE_ERROR_POLICY: u32 = 15;

/// An error is its code.
pub(crate) type Result<T = ()> = core::result::Result<T, u32>;

#[inline(always)]
pub(crate) fn status_of(call: impl FnOnce() -> Result) -> Status {
    Status { code: call().err().unwrap_or(PQMOTE_OK) }
}

pub(crate) fn code_of(error: VerifyError) -> u32 {
    match error {
        VerifyError::Malformed(_) => PQMOTE_ERROR_MALFORMED,
        VerifyError::ContextUnsupported => PQMOTE_ERROR_CONTEXT,
        _ => PQMOTE_ERROR_MISMATCH,
    }
}
