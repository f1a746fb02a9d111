use core::mem::{self, MaybeUninit};
use core::pin::Pin;

/// An `Option` for a secret of any type. Moving the secret out of an `Option` would leave its bytes
/// there; this zeroes them.
pub struct Slot<T> {
    /// Initialised whenever `is_full`.
    place: MaybeUninit<T>,
    is_full: bool,
}

impl<T> Slot<T> {
    /// A slot with nothing in it.
    #[inline(always)]
    pub const fn empty() -> Self {
        Self { place: MaybeUninit::uninit(), is_full: false }
    }

    /// A slot with `value` in it.
    #[inline(always)]
    pub const fn new(value: T) -> Self {
        Self { place: MaybeUninit::new(value), is_full: true }
    }

    /// Replaces the content.
    #[inline(always)]
    pub fn put(&mut self, value: T) {
        self.clear();
        self.place.write(value);
        self.is_full = true;
    }

    /// Moves any content into `consume`.
    #[inline(always)]
    pub fn take<R>(&mut self, consume: impl FnOnce(T) -> R) -> Option<R> {
        if !mem::take(&mut self.is_full) {
            return None;
        }
        // SAFETY: it was full, and is now marked as empty, so nothing reads the value again.
        let result = Some(consume(unsafe { self.place.assume_init_read() }));
        self.zero();
        result
    }

    /// The content, which is pinned if the slot is.
    pub(crate) fn pinned(self: Pin<&mut Self>) -> Option<Pin<&mut T>> {
        // SAFETY: it is full. Every method that moves the content needs `&mut Self`, and a slot is
        // `Unpin` only if its content is. Dropping it drops the content where it lies.
        self.is_full.then(|| unsafe { self.map_unchecked_mut(|it| it.place.assume_init_mut()) })
    }

    /// Drops any content where it lies.
    pub fn clear(&mut self) {
        if mem::take(&mut self.is_full) {
            // SAFETY: it was full, and is now marked as empty, so nothing drops the value again.
            unsafe { self.place.assume_init_drop() };
            self.zero();
        }
    }

    #[inline(always)]
    fn zero(&mut self) {
        // SAFETY: the pointer is to one `MaybeUninit`, which may hold any bytes.
        unsafe { self.place.as_mut_ptr().write_bytes(0, 1) };
        zeroize::optimization_barrier(&self.place);
    }
}

impl<T> Drop for Slot<T> {
    fn drop(&mut self) {
        self.clear();
    }
}
