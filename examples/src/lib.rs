//! What a board's HAL would give the programs. Under QEMU, these stand in for it.

#![no_std]

mod flash;
mod rng;

#[cfg(target_arch = "arm")]
pub use cortex_m_rt::entry;
pub use flash::RamFlash;
#[cfg(target_arch = "riscv32")]
pub use riscv_rt::entry;
pub use rng::HostRng;
