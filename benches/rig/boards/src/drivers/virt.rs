//! QEMU's RISC-V `virt`. With `-icount shift=0`, `minstret` counts instructions.

use defmt_semihosting as _;
use riscv::register::minstret;

pub(crate) const COUNT_PER_TWO_TICKS: u64 = 2;

#[inline(always)]
pub(crate) fn prepare(_trigger: bool) -> Option<super::pin::Pin> {
    None
}

#[inline(always)]
pub(crate) fn start_counter() -> u32 {
    minstret::read() as u32
}

#[inline(always)]
pub(crate) fn ticks_since(start: u32) -> u32 {
    (minstret::read() as u32).wrapping_sub(start)
}
