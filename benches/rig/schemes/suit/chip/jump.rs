//! The memory that an application runs from, and the jump into it.

#![allow(unsafe_code)]

use core::sync::atomic::AtomicBool;
use core::sync::atomic::Ordering::Relaxed;

use pqmote::suit::Boot;

unsafe extern "C" {
    static mut _application_start: u8;
    static _application_end: u8;
}

/// The board's application flash, which QEMU emulates as RAM. Only the bootloader links with it.
pub struct ApplicationMemory(&'static mut [u8]);

impl ApplicationMemory {
    /// Gives it to the first caller. No program uses interrupts or threads.
    pub fn take() -> Option<Self> {
        static IS_TAKEN: AtomicBool = AtomicBool::new(false);
        let (start, end) = (&raw mut _application_start, &raw const _application_end);
        (!IS_TAKEN.swap(true, Relaxed)).then(|| {
            // SAFETY: the board has this memory apart from the bootloader's, and it is taken once.
            Self(unsafe { core::slice::from_raw_parts_mut(start, end.addr() - start.addr()) })
        })
    }

    /// All of it.
    pub fn bytes(&mut self) -> &mut [u8] {
        self.0
    }

    /// Starts the application, as a reset would if it were the only program.
    pub fn jump(self, _checked: &Boot<'_>) -> ! {
        // SAFETY: the image has the digest that a trusted key signed for this class of device, and
        // its signer vouches that it was linked to run from here.
        unsafe { start(self.0.as_ptr()) }
    }
}

/// The image starts with its vector table, which gives the stack pointer and the entry point.
#[cfg(target_arch = "arm")]
unsafe fn start(image: *const u8) -> ! {
    // SAFETY: promised by the caller. No interrupt is enabled while the table changes.
    unsafe {
        (*cortex_m::peripheral::SCB::PTR).vtor.write(image.addr() as u32);
        cortex_m::asm::dsb();
        cortex_m::asm::isb();
        cortex_m::asm::bootload(image.cast())
    }
}

/// The image starts with its entry point, which sets up its own stack and trap vector.
#[cfg(target_arch = "riscv32")]
unsafe fn start(image: *const u8) -> ! {
    riscv::asm::fence_i();
    // SAFETY: promised by the caller.
    unsafe { core::arch::asm!("jr {image}", image = in(reg) image, options(noreturn)) }
}
