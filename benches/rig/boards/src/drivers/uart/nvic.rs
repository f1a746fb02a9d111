//! Halting a Cortex-M until an interrupt or SysTick is pending, with no handler for either.

use crate::drivers::Register;

const fn system(offset: usize) -> Register {
    // SAFETY: the offsets below are registers of the System Control Space. With PRIMASK set, what
    // they make pending is never taken.
    unsafe { Register::at(0xE000_E000 + offset) }
}

const SYST_CSR: Register = system(0x010);
const SYST_RVR: Register = system(0x014);
const SYST_CVR: Register = system(0x018);
const ICSR: Register = system(0xD04);
const PENDSTCLR: u32 = 1 << 25;

/// Lets interrupt `irq` end a halt, and SysTick too, a hundred times a second.
pub(super) fn wake_on(irq: usize, core_hz: u32) {
    cortex_m::interrupt::disable();
    system(0x100 + irq / 32 * 4).write(1 << (irq % 32)); // ISER
    SYST_RVR.write(core_hz / 100);
    SYST_CVR.write(0);
    SYST_CSR.write(0b111); // The core's clock, the interrupt, enabled.
}

pub(super) fn halt_unless(irq: usize, is_ready: fn() -> bool) {
    system(0x280 + irq / 32 * 4).write(1 << (irq % 32)); // ICPR
    ICSR.write(PENDSTCLR);
    if !is_ready() {
        cortex_m::asm::wfi();
    }
}
