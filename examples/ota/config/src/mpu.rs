//! A skipped instruction can send a boot loader into its stack, which holds an envelope that anyone may
//! have written. The MPU makes that a fault. The registers are those of Armv7-M (DDI 0403, section B3.5).

use cortex_m::asm::{dsb, isb};

/// MPU_CTRL, MPU_RNR, MPU_RBAR and MPU_RASR.
const REGISTERS: *mut u32 = 0xE000_ED94_usize as _;
const SRAM: u32 = 0x2000_0000;
/// Execute never, full access, ordinary memory, 2^29 bytes, enabled.
const DATA_ONLY: u32 = 1 << 28 | 0b011 << 24 | 0b11 << 16 | 28 << 1 | 1;
/// On, with the default map for all other addresses.
const ON: u32 = 0b101;

/// Runs `boot` while nothing in RAM can be executed.
///
/// # Safety
///
/// The core is a Cortex-M3, M4 or M7 with an MPU that nothing else uses.
#[inline(always)]
pub unsafe fn without_code_in_ram<T>(boot: impl FnOnce() -> T) -> T {
    let set = |attributes, control| {
        for (register, value) in [(1, 0), (2, SRAM), (3, attributes), (0, control)] {
            // SAFETY: promised by the caller. All memory stays readable and writable.
            unsafe { REGISTERS.add(register).write_volatile(value) };
        }
        dsb();
        isb();
    };
    set(DATA_ONLY, ON);
    let outcome = boot();
    set(0, 0);
    outcome
}
