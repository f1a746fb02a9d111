//! The scenarios on a chip, which reads its own dead stack.

use core::hint::black_box;
use core::ops::Range;

use super::{Claim, Scenario, Watch, Watched, as_the_caller};
use crate::{arch, harness};

/// The logger's frames stay within this much, above those of the call.
const GAP: usize = 512;

/// Sees the stack of this chip.
pub struct Machine;

impl Watch for Machine {
    fn watch<T>(claim: Claim, name: &str, call: impl FnOnce() -> T) -> T {
        let mut used = 0..0;
        let result = beneath_a_gap(call, &mut used);
        log(claim, name, used);
        result
    }
}

#[inline(never)]
fn beneath_a_gap<T>(call: impl FnOnce() -> T, used: &mut Range<usize>) -> T {
    let gap = [0_u8; GAP];
    black_box(&gap);
    let top = arch::paint_stack();
    arch::forget_registers();
    let result = as_the_caller(call);
    let Some(len) = arch::stack_used_below(top) else { harness::fail("the stack overflowed") };
    *used = top - len..top;
    black_box(&gap);
    result
}

#[inline(never)]
fn log(claim: Claim, name: &str, used: Range<usize>) {
    defmt::println!("call {=str} {=usize} {=str}", claim.name(), used.len(), name);
    for address in used.clone().step_by(4) {
        match arch::stack_word(address) {
            Some(0) => {}
            Some(word) => defmt::println!("{=usize} {=u32}", used.end - address, word),
            None => harness::fail("not the stack"),
        }
    }
}

/// Runs the scenario of each input, which `find` must know, and exits.
pub fn watch_each(find: fn(&[u8]) -> Option<Scenario>) -> ! {
    harness::for_each_input(|Watched { name, secrets }| {
        let Some(scenario) = find(name) else { harness::fail("no such scenario") };
        if black_box(scenario)(secrets).is_none() {
            harness::fail("a result is not the host's")
        }
        defmt::println!("end");
    })
}
