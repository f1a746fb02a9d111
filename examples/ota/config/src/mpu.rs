//! A skipped instruction can make a boot loader jump into an envelope or an image that anyone may have
//! written. The MPU makes that a fault. The registers are those of Armv7-M (DDI 0403, section B3.5).

use cortex_m::asm::{dsb, isb};

const MPU_CTRL: *mut u32 = 0xE000_ED94_usize as _;
const MPU_RBAR: *mut u32 = 0xE000_ED9C_usize as _;
const MPU_RASR: *mut u32 = 0xE000_EDA0_usize as _;

/// In MPU_CTRL: on, with the default map for all other addresses.
const ON: u32 = 0b101;
/// In MPU_RBAR: the low bits are the number of a region.
const SELECT: u32 = 1 << 4;
const EXECUTE_NEVER: u32 = 1 << 28;

/// For MPU_RASR: ordinary memory with full access, in the `eighths` of 2^`order` bytes whose bits are set.
const fn region(order: u32, eighths: u8) -> u32 {
    0b011 << 24 | 1 << 17 | (!eighths as u32) << 8 | (order - 1) << 1 | 1
}

/// Runs `boot` while only the first `LEN` bytes of the address space can be executed.
///
/// # Safety
///
/// The core is a Cortex-M3 or M4 with an MPU that nothing else uses, and the boot loader lies at address 0.
#[inline(always)]
pub unsafe fn with_code_only_below<const LEN: u32, T>(boot: impl FnOnce() -> T) -> T {
    // The other eighths of the address space hold peripherals, and are never executed (section B3.1).
    let all_memory = region(32, 0b0001_1011) | EXECUTE_NEVER;
    let boot_loader = const {
        let order = LEN.next_power_of_two().ilog2();
        let eighth = 1 << (order - 3);
        assert!(LEN.is_multiple_of(eighth), "an MPU region cannot end there");
        region(order, u8::MAX >> (8 - LEN / eighth))
    };
    // Where two regions overlap, the later one counts.
    let set = |control, regions: [u32; 2]| {
        // SAFETY: promised by the caller. All memory stays readable and writable.
        unsafe {
            MPU_CTRL.write_volatile(0);
            for (number, attributes) in (0..).zip(regions) {
                MPU_RBAR.write_volatile(SELECT | number);
                MPU_RASR.write_volatile(attributes);
            }
            MPU_CTRL.write_volatile(control);
        }
        dsb();
        isb();
    };
    set(ON, [all_memory, boot_loader]);
    let outcome = boot();
    set(0, [0; 2]);
    outcome
}
