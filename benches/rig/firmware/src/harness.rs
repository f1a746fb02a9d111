//! Runs an operation on each sample of the input. xtask parses the lines logged here.

use core::hint::black_box;

use crate::{input, meter};

/// Logs a verdict and a cost for every `N` fields of the input, and exits.
pub fn run<const N: usize, E: defmt::Format>(operation: fn(&[&[u8]; N]) -> Result<(), E>) -> ! {
    let Some(mut fields) = input::Fields::open() else { fail("the input region holds no input") };
    while let Some(sample) = fields.next_sample() {
        let (verdict, cost) = meter::measure(operation, black_box(&sample));
        match verdict {
            Ok(()) => defmt::println!("accepted {=u64} {=usize}", cost.count, cost.stack),
            Err(why) => defmt::println!("refused {=u64} {=usize} {}", cost.count, cost.stack, why),
        }
    }
    succeed_with_ram()
}

/// [`run`], for a program that keeps state between calls and so works the meter itself.
pub fn run_self_measured<const N: usize>(
    measure: fn(&[&[u8]; N]) -> Result<meter::Cost, &'static str>,
) -> ! {
    for_each_sample(|sample| match measure(sample) {
        Ok(cost) => defmt::println!("accepted {=u64} {=usize}", cost.count, cost.stack),
        Err(why) => defmt::println!("refused 0 0 {=str}", why),
    })
}

/// Hands every `N` fields of the input to a program that writes its own log, and exits.
pub fn for_each_sample<const N: usize>(mut run: impl FnMut(&[&[u8]; N])) -> ! {
    let Some(mut fields) = input::Fields::open() else { fail("the input region holds no input") };
    while let Some(sample) = fields.next_sample() {
        run(&sample);
    }
    succeed_with_ram()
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
