//! The Raspberry Pi Pico 2's first Cortex-M33, at 12 MHz, running from flash through the cache.
//!
//! This has been linked, and has not run on hardware.

use defmt_rtt as _;

pub(crate) use super::dwt::{COUNT_PER_TWO_TICKS, start_counter, ticks_since};
use super::pin::Pin;
use super::rp::{Chip, register};

const CHIP: Chip = Chip {
    clocks: 0x4001_0000,
    crystal: 0x4004_8000,
    resets: 0x4002_0000,
    pin_functions: 0x4002_8000,
    pads: 0x4003_8000,
    pin_resets: 1 << 6 | 1 << 9,
    outputs: [0xD000_0018, 0xD000_0020, 0xD000_0038],
};

pub(crate) fn prepare(trigger: bool) -> Option<Pin> {
    CHIP.use_crystal();
    // CLK_REF_DIV is 1, whatever the ROM left there.
    register(CHIP.clocks + 0x34).write(1 << 16);
    trigger.then(|| CHIP.trigger())
}
