//! What the RP2040 and the RP2350 share: the same blocks, at other addresses.

use super::pin::Pin;
use crate::drivers::Register;

/// The base address of each block, and what else differs.
pub(super) struct Chip {
    pub clocks: usize,
    pub crystal: usize,
    pub resets: usize,
    pub pin_functions: usize,
    pub pads: usize,
    /// The reset bits of those two.
    pub pin_resets: u32,
    /// GPIO_OUT_SET, GPIO_OUT_CLR and GPIO_OE_SET.
    pub outputs: [usize; 3],
}

const TRIGGER: usize = 15;

pub(super) const fn register(address: usize) -> Register {
    // SAFETY: every caller names a register of its chip's clocks, resets, timers or pins.
    unsafe { Register::at(address) }
}

impl Chip {
    /// Runs the core from the crystal. The flash's clock is a fixed fraction of the core's.
    pub(super) fn use_crystal(&self) {
        // XOSC: STARTUP is 1 ms; CTRL is enabled, for 1 to 15 MHz; STATUS says when it is stable.
        register(self.crystal + 0x0C).write(47);
        register(self.crystal).write(0xFAB << 12 | 0xAA0);
        while register(self.crystal + 0x04).read() >> 31 == 0 {}
        // CLK_REF from XOSC, and CLK_SYS from CLK_REF. SELECTED is eight bytes after each CTRL.
        for (control, source) in [(self.clocks + 0x30, 2), (self.clocks + 0x3C, 0)] {
            register(control).write(register(control).read() & !0b11 | source);
            while register(control + 8).read() != 1 << source {}
        }
    }

    /// Takes blocks out of reset.
    pub(super) fn release(&self, blocks: u32) {
        let (reset, done) = (register(self.resets), register(self.resets + 8));
        reset.write(reset.read() & !blocks);
        while done.read() & blocks != blocks {}
    }

    /// The trigger is GP15.
    pub(super) fn trigger(&self) -> Pin {
        let ([set, clear, make_output], mask) = (self.outputs.map(register), 1 << TRIGGER);
        self.release(self.pin_resets);
        make_output.write(mask);
        // Function 5 is SIO. The pad drives 4 mA, and is neither disabled nor isolated.
        register(self.pin_functions + 8 * TRIGGER + 4).write(5);
        register(self.pads + 4 * TRIGGER + 4).write(0x50);
        Pin { high: (set, mask), low: (clear, mask) }
    }
}
