//! What QEMU's host gives a program that talks, stores and runs for long: a UART, flash, entropy
//! and a clock. A product takes these from its chip's HAL.
//!
//! xtask runs such a program with `Firmware::start`.

mod clock;
mod flash;
mod rng;
mod uart;

pub use clock::now_ms;
pub use flash::{FlashError, HostFlash};
pub use rng::{HostRng, NoEntropy};
pub use uart::Uart;

use crate::{arch, harness};

/// Measures all the RAM that the program has used: its statics, and its stack at the deepest.
pub struct RamMeter {
    painted_up_to: usize,
}

impl RamMeter {
    /// Call this first in `main`, whose own frame is counted too. [`crate::meter::measure`] paints
    /// the stack again, and so makes this meter forget the calls before it.
    #[inline(always)]
    pub fn start() -> Self {
        Self { painted_up_to: arch::paint_stack() }
    }

    /// The peak so far, in bytes.
    pub fn peak(&self) -> usize {
        let Some(below) = arch::stack_used_below(self.painted_up_to) else {
            harness::fail("the stack overflowed")
        };
        arch::ram_in_use(self.painted_up_to) + below
    }
}
