//! Reading and writing a device.

/// A device register.
#[derive(Clone, Copy)]
pub struct Register(usize);

impl Register {
    /// The register at `address`.
    ///
    /// # Safety
    ///
    /// The board has a register there, and no value written to it affects memory.
    pub const unsafe fn at(address: usize) -> Self {
        Self(address)
    }

    /// Reads it.
    #[inline(always)]
    pub fn read(self) -> u32 {
        // SAFETY: promised to `at`.
        unsafe { (self.0 as *const u32).read_volatile() }
    }

    /// Writes it.
    #[inline(always)]
    pub fn write(self, value: u32) {
        // SAFETY: promised to `at`.
        unsafe { (self.0 as *mut u32).write_volatile(value) }
    }

    /// Reads a register that is one byte wide.
    #[inline(always)]
    pub fn read_byte(self) -> u8 {
        // SAFETY: promised to `at`.
        unsafe { (self.0 as *const u8).read_volatile() }
    }

    /// Writes a register that is one byte wide.
    #[inline(always)]
    pub fn write_byte(self, value: u8) {
        // SAFETY: promised to `at`.
        unsafe { (self.0 as *mut u8).write_volatile(value) }
    }
}
