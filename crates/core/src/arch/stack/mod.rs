//! Zeroing the free stack. Every target has the same items:
//!
//! - `pointer()`: about where the stack ends now.
//! - `call_beneath(operation, argument)`: a call whose frames all lie where `zero_down_to` reaches.
//! - `zero_down_to(bottom)`: zeroes from the caller's frame to that address, or a little further.

#[cfg_attr(
    any(target_arch = "arm", all(target_arch = "riscv32", not(target_abi = "ilp32e"))),
    path = "exact.rs"
)]
#[cfg_attr(
    not(any(target_arch = "arm", all(target_arch = "riscv32", not(target_abi = "ilp32e")))),
    path = "portable.rs"
)]
mod chosen;

pub(crate) use chosen::{call_beneath, pointer, zero_down_to};

/// Inlined, the operation would keep its variables in the caller's frame, above what is wiped.
#[inline(never)]
pub(crate) fn in_a_frame_of_its_own<A, T>(operation: impl FnOnce(A) -> T, argument: A) -> T {
    operation(argument)
}
