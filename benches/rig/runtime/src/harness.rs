//! Runs an operation on each input. The runner parses the lines logged here.

use core::hint::black_box;

use crate::input::Input;
use crate::{meter, region};

/// Logs a verdict and a cost for each input, and exits.
pub fn run<I: Input<'static>, E: defmt::Format>(operation: fn(&I) -> Result<(), E>) -> ! {
    for_each_input(|input| log(meter::measure(operation, black_box(input))))
}

/// [`run`], for an operation that also takes an output, which the stack meter leaves out.
pub fn run_with_output<I: Input<'static>, O, E: defmt::Format, F>(out: &mut O, operation: F) -> !
where
    F: Fn(&I, &mut O) -> Result<(), E> + Copy,
{
    for_each_input(|input| {
        let arguments = (operation, black_box(input), &mut *out);
        log(meter::measure(|(operation, input, out)| operation(input, out), arguments))
    })
}

fn log((verdict, cost): (Result<(), impl defmt::Format>, meter::Cost)) {
    match verdict {
        Ok(()) => defmt::println!("accepted {=u64} {=usize}", cost.count, cost.stack),
        Err(why) => defmt::println!("refused {=u64} {=usize} {}", cost.count, cost.stack, why),
    }
}

/// [`run`], for a program that keeps state between calls and so works the meter itself.
pub fn run_self_measured<I: Input<'static>>(
    measure: fn(&I) -> Result<meter::Cost, &'static str>,
) -> ! {
    for_each_input(|input| match measure(input) {
        Ok(cost) => defmt::println!("accepted {=u64} {=usize}", cost.count, cost.stack),
        Err(why) => defmt::println!("refused 0 0 {=str}", why),
    })
}

/// Hands each input to a program that writes its own log, and exits.
pub fn for_each_input<I: Input<'static>>(mut run: impl FnMut(&I)) -> ! {
    for input in region::inputs() {
        run(&input);
    }
    succeed_with_ram()
}

/// The input of a program that takes one.
pub fn only_input<I: Input<'static>>() -> I {
    region::inputs().next().unwrap_or_else(|| fail("the input region is empty"))
}

/// As [`succeed`], and then says how much RAM the program needs with its harness.
fn succeed_with_ram() -> ! {
    defmt::println!("done");
    defmt::println!("ram {=usize}", meter::most_ram());
    exit(0)
}

/// Logs the line that ends a complete run, and exits.
pub fn succeed() -> ! {
    defmt::println!("done");
    exit(0)
}

/// Logs `why`, and exits with a failure.
pub fn fail(why: &str) -> ! {
    defmt::println!("failed: {=str}", why);
    exit(1)
}

/// Both QEMU and probe-rs end on a semihosting exit.
fn exit(status: i32) -> ! {
    defmt::flush();
    semihosting::process::exit(status)
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo<'_>) -> ! {
    if let Some(place) = info.location() {
        defmt::println!("at {=str}:{=u32}", place.file(), place.line());
    }
    fail("panic")
}
