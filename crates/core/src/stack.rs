//! How an operation on secrets wipes the stack that it used.
//!
//! ```text
//! | the caller            |  not wiped: it has the arguments and the result
//! | the operation's frame |  measured as it runs, so whatever was inlined or moved there counts
//! | the functions beneath |  a length that the operation states
//! ```
//!
//! The stated lengths come from `cargo xtask test "residue in the other builds"`, which fails if
//! any is too short. Inlining moves bytes into the measured part, and so only makes a wipe longer.

use core::cell::Cell;
use core::future::poll_fn;
use core::pin::pin;
use core::task::Poll;

pub use crate::arch::slot::Slot;
use crate::arch::stack::{call_beneath, pointer, zero_down_to};

/// Beneath an operation that only copies secrets, or passes them to others that wipe.
pub const GLUE: usize = 192;

/// Beneath an operation whose only deep call is the caller's random number generator.
pub const GENERATOR: usize = 1024;

/// Evaluates `$body` in a frame of its own, and then wipes that frame and `$len` bytes beneath it.
/// The body is a closure's: `?` and `return` leave only the body.
///
/// The body must borrow a secret argument. Moving one in would copy it within the caller's frame.
#[doc(hidden)]
#[macro_export]
macro_rules! wiping {
    ($len:expr, $body:expr $(,)?) => {
        $crate::stack::wipe_to_marks(|marks| {
            marks.cover($len);
            $body
        })
    };
}

/// The lowest address that an operation has said that it uses.
pub struct Marks(Cell<usize>);

impl Marks {
    /// Extends the wipe to the calling function's frame and `len` bytes beneath it.
    // A call, because the caller's frame is sure to be set up by then.
    #[inline(never)]
    pub fn cover(&self, len: usize) {
        self.0.set(self.0.get().min(pointer().saturating_sub(for_this_target(len))));
    }
}

/// The stated lengths are those of 32-bit chips. A host has wider registers, vector code with large
/// frames, and stack to spare.
#[inline(always)]
fn for_this_target(len: usize) -> usize {
    let is_host = cfg!(any(target_pointer_width = "64", target_os = "linux", windows));
    match (is_host, cfg!(debug_assertions)) {
        (false, _) => len,
        (true, false) => len + len / 2 + (4 << 10),
        (true, true) => len + (12 * len).min(128 << 10) + (32 << 10),
    }
}

/// Runs `operation`, and then wipes the stack down to its lowest mark, also if it unwinds.
#[inline(always)]
pub fn wipe_to_marks<T>(operation: impl FnOnce(&Marks) -> T) -> T {
    struct Wipe(Marks);

    impl Drop for Wipe {
        #[inline(always)]
        fn drop(&mut self) {
            zero_down_to(self.0.0.get());
        }
    }

    // With the wipe in a destructor, the result goes straight to the caller's place, with no copy.
    let wipe = Wipe(Marks(Cell::new(usize::MAX)));
    call_beneath(operation, &wipe.0)
}

/// Runs an async `operation`, and wipes the stack down to its lowest mark after each poll. The
/// future itself holds the operation's variables, so it is wiped when it ends or is dropped.
pub async fn wipe_each_poll<T>(operation: impl AsyncFnOnce(&Marks) -> T) -> T {
    let marks = Marks(Cell::new(usize::MAX));
    let mut future = pin!(Slot::new(operation(&marks)));
    poll_fn(|context| {
        wipe_to_marks(|this_poll| {
            let poll = future.as_mut().pinned().map_or(Poll::Pending, |it| it.poll(context));
            this_poll.0.set(marks.0.replace(usize::MAX));
            this_poll.cover(GENERATOR);
            poll
        })
    })
    .await
}
