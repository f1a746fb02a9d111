use zeroize::Zeroize;

use crate::arch::stack::in_a_frame_of_its_own;

/// Secret bytes: wiped on drop, never printed, and not `Clone`.
///
/// Moving a value can leave a copy on the stack, so fill it where it will stay, or see
/// [`wipe_stack_after`].
#[repr(transparent)]
pub struct Secret<const N: usize>([u8; N]);

impl<const N: usize> Secret<N> {
    /// All zeros, to be filled through [`Self::expose_mut`].
    pub const fn zeroed() -> Self {
        Self([0; N])
    }

    /// The bytes.
    pub const fn expose(&self) -> &[u8; N] {
        &self.0
    }

    /// The bytes, for writing.
    pub const fn expose_mut(&mut self) -> &mut [u8; N] {
        &mut self.0
    }
}

impl<const N: usize> Drop for Secret<N> {
    fn drop(&mut self) {
        self.0.zeroize();
    }
}

crate::opaque_debug!([const N: usize] Secret<N>);

/// Runs `operation`, and then overwrites the `LEN` bytes of stack in which it started.
///
/// The recommended schemes and TLS wipe the stack that they use. This is for your own variables:
/// dropping a secret wipes only its last place, and not the copies that moves left. It is also for
/// NewHope and the `research` schemes, which wipe no stack.
///
/// `LEN` must cover all the stack that `operation` uses, its own variables and any interrupt
/// included, and that much must be free. Registers are not cleared. Nor is the result, so give out
/// secrets through a reference.
///
/// ```
/// use pqmote_core::{Secret, wipe_stack_after};
/// # use pqmote_core::keccak::Shake256;
/// # fn derive(key: &mut [u8; 32]) { Shake256::new().absorb(b"seed").finish(key) }
///
/// let mut key = Secret::<32>::zeroed();
/// wipe_stack_after::<4096, _>(|| derive(key.expose_mut()));
/// assert_ne!(key.expose(), &[0; 32]);
/// ```
#[inline(always)]
pub fn wipe_stack_after<const LEN: usize, T>(operation: impl FnOnce() -> T) -> T {
    let result = in_a_frame_of_its_own(|()| operation(), ());
    zeroize::zeroize_stack::<LEN>();
    result
}
