//! Byte helpers that cannot panic and link no library routine.

use core::sync::atomic::{Ordering, compiler_fence};

/// A buffer for a driver. Those that use DMA want it on a word boundary, and some panic otherwise.
#[repr(align(4))]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Aligned<const N: usize>(pub [u8; N]);

/// Copies as many bytes as both slices have.
///
/// On a microcontroller this stands in for `memcpy`, which can be a third of a small verifier.
pub fn copy(to: &mut [u8], from: &[u8]) {
    if cfg!(not(target_os = "none")) {
        let len = to.len().min(from.len());
        return to[..len].copy_from_slice(&from[..len]);
    }
    for (to, from) in to.iter_mut().zip(from) {
        *to = *from;
        keep_loop();
    }
}

/// Sets every byte to zero, in place of `memset` as [`copy`] is in place of `memcpy`.
pub(crate) fn clear(bytes: &mut [u8]) {
    for byte in bytes {
        *byte = 0;
        keep_loop();
    }
}

/// Stops the optimiser from turning a loop into a library call. It emits no instruction.
#[inline(always)]
pub fn keep_loop() {
    if cfg!(target_os = "none") {
        compiler_fence(Ordering::SeqCst);
    }
}

/// Repeats `$body` for `$i` from 0 to 7, so that its shifts are constants at any `opt-level`.
#[doc(hidden)]
#[macro_export]
macro_rules! eight_times {
    ($i:ident, $body:block) => { $crate::eight_times!($i, $body, 0 1 2 3 4 5 6 7) };
    ($i:ident, $body:block, $($value:literal)*) => { $({ let $i: usize = $value; $body })* };
}
