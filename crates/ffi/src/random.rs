//! The caller's generator, and secrets that nobody filled in.

use core::ffi::{c_int, c_void};

use pqmote::sig::FormatError;
use pqmote_core::ct::Mask;
use rand_core::utils::next_word_via_fill;
use rand_core::{TryCryptoRng, TryRng};

use crate::status::*;

/// A cryptographic random number generator. `fill` has the form of Mbed TLS's `f_rng`.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct Random {
    /// Writes `len` random bytes to `out`.
    pub fill: Option<unsafe extern "C" fn(user: *mut c_void, out: *mut u8, len: usize) -> c_int>,
    /// Passed to `fill`.
    pub user: *mut c_void,
}

/// A [`Random`] that its owner has promised may be called.
pub(crate) struct Generator(Random);

impl Generator {
    pub(crate) unsafe fn new(random: *const Random) -> Result<Self> {
        // SAFETY: promised by the caller.
        let random = *unsafe { crate::border::value(random) }?;
        random.fill.map(|_| Self(random)).ok_or(PQMOTE_ERROR_POINTER)
    }
}

impl TryRng for Generator {
    type Error = FormatError;

    fn try_next_u32(&mut self) -> core::result::Result<u32, FormatError> {
        next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> core::result::Result<u64, FormatError> {
        next_word_via_fill(self)
    }

    /// The schemes draw 32 bytes at a time, so blank ones are no accident.
    fn try_fill_bytes(&mut self, out: &mut [u8]) -> core::result::Result<(), FormatError> {
        // SAFETY: `new`'s caller promised a function that writes only to `out`.
        let code =
            self.0.fill.map(|fill| unsafe { fill(self.0.user, out.as_mut_ptr(), out.len()) });
        if code == Some(0) && !is_blank(out) { Ok(()) } else { Err(FormatError::InvalidKey) }
    }
}

impl TryCryptoRng for Generator {}

/// Whether all the bytes are the same, as in zeroed memory and erased flash.
pub(crate) fn is_blank(secret: &[u8]) -> bool {
    let (Some((_, later)), Some((_, earlier))) = (secret.split_first(), secret.split_last()) else {
        return true;
    };
    // Public: the answer is no for every real secret.
    Mask::equal(earlier, later).declassify()
}
