//! QEMU's STM32F405. Its timers run at 1 GHz, so with `-icount shift=0` a tick is an instruction.

use defmt_semihosting as _;

use crate::drivers::Register;

// SAFETY: CR1 and CNT of TIM2.
const TIMER: [Register; 2] = unsafe { [Register::at(0x4000_0000), Register::at(0x4000_0024)] };

pub(crate) const COUNT_PER_TWO_TICKS: u64 = 2;

#[inline(always)]
pub(crate) fn prepare(_trigger: bool) -> Option<super::pin::Pin> {
    None
}

#[inline(always)]
pub(crate) fn start_counter() -> u32 {
    let [control, count] = TIMER;
    control.write(1);
    count.read()
}

#[inline(always)]
pub(crate) fn ticks_since(start: u32) -> u32 {
    let [_, count] = TIMER;
    count.read().wrapping_sub(start)
}
