use semihosting::sys::arm_compat::sys_elapsed;

/// The host's milliseconds since QEMU started.
pub fn now_ms() -> u64 {
    // QEMU's tick is a nanosecond.
    sys_elapsed().unwrap_or_else(|_| crate::harness::fail("the host has no clock")) / 1_000_000
}
