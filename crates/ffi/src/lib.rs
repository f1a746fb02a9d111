//! pqmote as a C library. `cbindgen` makes `include/pqmote.h` of the public items here.
//!
//! Every function trusts its caller to keep the rules at the top of that header, and checks the rest.
//! A scheme is a constant that points to its code, so a program links only the schemes that it names.

#![no_std]
#![allow(unsafe_code, reason = "this crate is the border to C")]
#![expect(clippy::missing_safety_doc, reason = "the header states the rules once")]

mod border;
mod kem;
mod key_pair;
mod mcuboot;
mod random;
mod schemes;
mod sign;
mod slot;
mod status;
mod suit;
mod verify;

pub use kem::*;
pub use mcuboot::*;
pub use random::Random;
pub use schemes::*;
pub use sign::*;
pub use slot::*;
pub use status::*;
pub use suit::*;
pub use verify::*;

// The tests' builds unwind, which needs `std`.
#[cfg(panic = "unwind")]
extern crate std;

/// The language demands it. A test checks that nothing in a chip's library calls it.
#[cfg(not(panic = "unwind"))]
#[panic_handler]
fn stop(_: &core::panic::PanicInfo<'_>) -> ! {
    unsafe extern "C" {
        safe fn abort() -> !;
    }
    abort()
}
