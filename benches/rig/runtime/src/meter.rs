//! Measures the time and the stack of one call.

use core::hint::black_box;
use core::sync::atomic::{AtomicUsize, Ordering};

use embedded_hal::digital::OutputPin;
use pqmote_boards::drivers as board;

use crate::{arch, harness, region};

static MOST_RAM: AtomicUsize = AtomicUsize::new(0);

/// The most RAM in use during any measured call: the statics, and all of the stack.
pub fn most_ram() -> usize {
    MOST_RAM.load(Ordering::Relaxed)
}

/// What a call took.
pub struct Cost {
    /// Instructions under QEMU, cycles on a real board.
    pub count: u64,
    /// Bytes from the caller's stack pointer to the lowest word that the call changed.
    pub stack: usize,
}

/// Calls `operation`, through a pointer so that none of its frame can merge into this one.
#[inline(never)]
pub fn measure<A, T>(operation: fn(A) -> T, argument: A) -> (T, Cost) {
    let operation = black_box(operation);
    let mut trigger = board::prepare(region::asks_for_trigger());
    let top = arch::paint_stack();
    _ = trigger.as_mut().map(OutputPin::set_high);
    let start = board::start_counter();
    let result = operation(argument);
    let ticks = board::ticks_since(start);
    _ = trigger.as_mut().map(OutputPin::set_low);
    let Some(stack) = arch::stack_used_below(top) else { harness::fail("the stack overflowed") };
    MOST_RAM.store(most_ram().max(arch::ram_in_use(top - stack)), Ordering::Relaxed);
    (result, Cost { count: u64::from(ticks) * board::COUNT_PER_TWO_TICKS / 2, stack })
}
