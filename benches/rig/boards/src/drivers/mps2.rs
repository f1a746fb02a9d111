//! QEMU's mps2 boards. With `-icount shift=0`, a tick of the 25 MHz timer is 40 instructions.
//! The AN505 has 20 MHz, which makes 50.

use defmt_semihosting as _;

use crate::drivers::Register;

// SAFETY: CTRL, VALUE and RELOAD of the first CMSDK timer, which counts down.
const TIMER: [Register; 3] =
    unsafe { [Register::at(0x4000_0000), Register::at(0x4000_0004), Register::at(0x4000_0008)] };

pub(crate) const COUNT_PER_TWO_TICKS: u64 = if cfg!(board = "mps2_an505") { 100 } else { 80 };

#[inline(always)]
pub(crate) fn prepare(_trigger: bool) -> Option<super::pin::Pin> {
    None
}

#[inline(always)]
pub(crate) fn start_counter() -> u32 {
    let [control, value, reload] = TIMER;
    control.write(0);
    reload.write(u32::MAX);
    value.write(u32::MAX);
    control.write(1);
    u32::MAX
}

#[inline(always)]
pub(crate) fn ticks_since(start: u32) -> u32 {
    let [_, value, _] = TIMER;
    start - value.read()
}
