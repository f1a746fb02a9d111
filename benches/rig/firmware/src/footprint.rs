//! The harness for measuring flash. It is linked and never run.
//!
//! It holds no logger and no meter, so a routine such as `memcpy` is in the firmware only if the
//! operation needs it, and is then counted.

use core::hint::black_box;

/// Keeps `operation` in the firmware, with inputs that the optimiser cannot see.
pub fn run<const N: usize, E>(operation: fn(&[&[u8]; N]) -> Result<(), E>) -> ! {
    loop {
        black_box(operation);
    }
}

/// Halts.
pub fn fail(_: &str) -> ! {
    loop {
        black_box(());
    }
}

#[panic_handler]
#[cfg_attr(feature = "no-panic", inline(never))]
fn panic(info: &core::panic::PanicInfo<'_>) -> ! {
    if cfg!(feature = "no-panic") {
        black_box(info);
    }
    fail("")
}
