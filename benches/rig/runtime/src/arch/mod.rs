//! What needs `unsafe`: the linker's symbols, and the stack below its pointer.

#![allow(unsafe_code)]

#[cfg_attr(target_arch = "arm", path = "cortex_m.rs")]
#[cfg_attr(target_arch = "riscv32", path = "riscv.rs")]
mod cpu;

use core::arch::asm;

pub use cpu::{entry, forget_registers, use_512_bytes_of_stack};

unsafe extern "C" {
    static _input_start: u8;
    static _input_end: u8;
    static _ram_origin: u8;
    static _stack_start: u8;
    /// The end of the statics, and so the lowest address of the stack.
    static __sheap: u32;
}

const PAINT: u32 = 0xC5AC_CE55;

/// The board's input region.
pub fn input_region() -> &'static [u8] {
    let (start, end) = (&raw const _input_start, &raw const _input_end);
    // SAFETY: the board's table row names readable memory that nothing writes while this runs.
    unsafe { core::slice::from_raw_parts(start, end.addr() - start.addr()) }
}

/// Paints all of the free stack, and returns the stack pointer.
#[inline(always)]
pub fn paint_stack() -> usize {
    // SAFETY: nothing lives between the statics and the stack pointer, and interrupts are not used.
    unsafe { cpu::fill_up_to_stack_pointer(&raw const __sheap, PAINT) }
}

/// How far below `top` the paint is gone, or `None` if none is left.
#[inline(always)]
pub fn stack_used_below(top: usize) -> Option<usize> {
    let bottom = &raw const __sheap;
    let mut word = bottom;
    // SAFETY: `paint_stack` initialised every word from `bottom` to `top`.
    while word.addr() < top && unsafe { word.read_volatile() } == PAINT {
        word = word.wrapping_add(1);
    }
    (word != bottom).then_some(top - word.addr())
}

/// The word at `address`, if that is in the stack's RAM. It may belong to a frame that has ended.
pub fn stack_word(address: usize) -> Option<u32> {
    let bottom = &raw const __sheap;
    let is_stack = (bottom.addr()..(&raw const _stack_start).addr()).contains(&address);
    // SAFETY: the word is aligned and in RAM, and nothing else runs.
    is_stack.then(|| unsafe { bottom.with_addr(address & !3).read_volatile() })
}

/// The bytes of the statics, and of the stack down to `stack_pointer`.
pub fn ram_in_use(stack_pointer: usize) -> usize {
    let statics = (&raw const __sheap).addr() - (&raw const _ram_origin).addr();
    statics + ((&raw const _stack_start).addr() - stack_pointer)
}

/// Executes 10,000 `nop`s, for calibrating the counter.
#[inline(never)]
pub fn ten_thousand_nops() {
    // SAFETY: `nop` does nothing.
    unsafe { asm!(".rept 10000", "nop", ".endr", options(nomem, nostack, preserves_flags)) }
}
