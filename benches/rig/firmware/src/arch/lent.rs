//! An output buffer that lies in `main`'s frame, where the stack meter does not count it.

use core::ptr::null_mut;
use core::sync::atomic::AtomicPtr;
use core::sync::atomic::Ordering::Relaxed;

/// A value that `main` lends to the operation for good. No program uses interrupts or threads.
pub struct Lent<T>(AtomicPtr<T>);

impl<T> Lent<T> {
    /// Nothing yet.
    pub const fn empty() -> Self {
        Self(AtomicPtr::new(null_mut()))
    }

    /// Makes `value` available while the rest of the program runs.
    pub fn lend(&self, value: &mut T, rest: fn() -> !) -> ! {
        self.0.store(value, Relaxed);
        rest()
    }

    /// Calls `user` with the value. It fails if there is none, or if it is in use.
    #[inline(always)]
    pub fn with<R>(&self, user: impl FnOnce(&mut T) -> R) -> R {
        let pointer = self.0.load(Relaxed);
        self.0.store(null_mut(), Relaxed);
        // SAFETY: `lend` never returns or unwinds, so its borrow lasts. The pointer has just been
        // taken out, with nothing else running, so this is the only reference.
        let Some(value) = (unsafe { pointer.as_mut() }) else { crate::harness::fail("not lent") };
        let result = user(value);
        self.0.store(pointer, Relaxed);
        result
    }
}
