//! The harness for measuring flash. It is linked and never run.
//!
//! It holds no logger and no meter, so a routine such as `memcpy` is in the firmware only if the
//! operation needs it, and is then counted.

use core::hint::black_box;

/// Keeps `operation` in the firmware, with inputs that the optimiser cannot see.
pub fn run<I, E>(operation: fn(&I) -> Result<(), E>) -> ! {
    loop {
        black_box(operation);
    }
}

/// [`run`], for an operation that also takes an output.
pub fn run_with_output<I, O, E, F>(_: &mut O, _: F) -> !
where
    F: Fn(&I, &mut O) -> Result<(), E> + Copy,
{
    let call: fn((F, &I, &mut O)) -> _ = |(operation, input, out)| operation(input, out);
    loop {
        black_box(call);
    }
}

/// Halts.
pub fn fail(_: &str) -> ! {
    loop {
        black_box(());
    }
}

#[panic_handler]
#[cfg_attr(feature = "panic-places", inline(never))]
fn panic(info: &core::panic::PanicInfo<'_>) -> ! {
    if cfg!(feature = "panic-places") {
        black_box(info);
    }
    fail("")
}
