//! Storage that the caller reads for us.

use core::ffi::{c_int, c_void};

use crate::border;
use crate::status::*;

/// Storage that starts with an image, such as a partition of a flash.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct Slot {
    /// Copies `len` bytes from `offset` to `out`. Neither number is aligned to anything.
    pub read: Option<
        unsafe extern "C" fn(user: *const c_void, offset: usize, out: *mut u8, len: usize) -> c_int,
    >,
    /// Passed to `read`.
    pub user: *const c_void,
    /// Nothing past this many bytes is read.
    pub size: usize,
}

/// The `read` of a slot that lies in the address space, at `user`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqmote_read_memory(
    user: *const c_void,
    offset: usize,
    out: *mut u8,
    len: usize,
) -> c_int {
    if user.is_null() || out.is_null() {
        return -1;
    }
    // SAFETY: the header's rules.
    unsafe { out.copy_from(user.cast::<u8>().add(offset), len) };
    0
}

/// A [`Slot`] that its owner has promised may be read.
#[derive(Debug)]
pub(crate) struct Reader(Slot);

impl Reader {
    pub(crate) unsafe fn new(slot: *const Slot) -> Result<Self> {
        // SAFETY: promised by the caller.
        let slot = *unsafe { border::value(slot) }?;
        slot.read.map(|_| Self(slot)).ok_or(PQMOTE_ERROR_POINTER)
    }

    pub(crate) fn size(&self) -> usize {
        self.0.size
    }

    /// Whether `out` now has the bytes from `offset` on.
    pub(crate) fn read(&self, offset: usize, out: &mut [u8]) -> bool {
        let Slot { read, user, size } = self.0;
        let is_inside = offset.checked_add(out.len()).is_some_and(|end| end <= size);
        // SAFETY: `new`'s caller promised a function that can read all of the slot.
        is_inside
            && read
                .is_some_and(|read| unsafe { read(user, offset, out.as_mut_ptr(), out.len()) } == 0)
    }
}
