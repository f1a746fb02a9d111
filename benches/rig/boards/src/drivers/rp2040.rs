//! The Raspberry Pi Pico, at its crystal's 12 MHz, running from flash through the cache.
//!
//! This has been linked, and has not run on hardware.

use defmt_rtt as _;

use super::pin::Pin;
use super::rp::{Chip, register};
use crate::drivers::Register;

// SAFETY: the linker script gives this section the first 256 bytes of flash.
#[unsafe(link_section = ".boot")]
#[used]
static BOOT: [u8; 256] = rp2040_boot2::BOOT_LOADER_W25Q080;

const CHIP: Chip = Chip {
    clocks: 0x4000_8000,
    crystal: 0x4002_4000,
    resets: 0x4000_C000,
    pin_functions: 0x4001_4000,
    pads: 0x4001_C000,
    pin_resets: 1 << 5 | 1 << 8,
    outputs: [0xD000_0014, 0xD000_0018, 0xD000_0024],
};

const CRYSTAL_MHZ: u32 = 12;
const TIMER_RESET: u32 = 1 << 21;
const MICROSECONDS: Register = register(0x4005_4028);
const PAUSE_IN_DEBUG: Register = register(0x4005_402C);
const TIMER_TICK: Register = register(0x4005_802C);
/// Its control, reload and current values.
const SYSTICK: [Register; 3] =
    [register(0xE000_E010), register(0xE000_E014), register(0xE000_E018)];

pub(crate) const COUNT_PER_TWO_TICKS: u64 = 2;

pub(crate) fn prepare(trigger: bool) -> Option<Pin> {
    CHIP.use_crystal();
    TIMER_TICK.write(1 << 9 | CRYSTAL_MHZ);
    CHIP.release(TIMER_RESET);
    // The probe may keep the second core halted.
    PAUSE_IN_DEBUG.write(0);
    let [control, reload, _] = SYSTICK;
    reload.write(0xFF_FFFF);
    control.write(0b101); // From the core's clock, with no interrupt.
    trigger.then(|| CHIP.trigger())
}

#[inline(always)]
pub(crate) fn start_counter() -> u32 {
    let ([_, _, current], start) = (SYSTICK, MICROSECONDS.read());
    current.write(0);
    start
}

#[inline(always)]
pub(crate) fn ticks_since(start: u32) -> u32 {
    let [_, _, current] = SYSTICK;
    cycles(current.read(), MICROSECONDS.read().wrapping_sub(start))
}

/// SysTick counts down from zero, and has only 24 bits. An interrupt at each wrap would spoil the
/// stack figure, so the timer tells how many there were.
#[inline(always)]
const fn cycles(systick: u32, microseconds: u32) -> u32 {
    let roughly = microseconds.wrapping_mul(CRYSTAL_MHZ);
    let error = (systick.wrapping_neg().wrapping_sub(roughly) << 8).cast_signed() >> 8;
    roughly.wrapping_add_signed(error)
}

// Just before the third wrap with the timer ahead, and just after it with the timer behind.
const _: () = assert!(cycles(1, (3 << 24) / 12 + 2) == (3 << 24) - 1);
const _: () = assert!(cycles(0xFF_FFFF, (3 << 24) / 12 - 2) == (3 << 24) + 1);
