//! The UART of RISC-V `virt`, with the interrupt controller and the timer that end a halt.

use riscv::register::mie;

use crate::drivers::Register;

const fn device(address: usize) -> Register {
    // SAFETY: the addresses below are registers of the UART, the PLIC and the CLINT.
    unsafe { Register::at(address) }
}

const IRQ: usize = 10;

const DATA: Register = device(0x1000_0000);
const INTERRUPT_ENABLE: Register = device(0x1000_0001);
const LINE_STATUS: Register = device(0x1000_0005);
const PRIORITY: Register = device(0x0C00_0000 + 4 * IRQ);
const ENABLED: Register = device(0x0C00_2000);
const CLAIM: Register = device(0x0C20_0004);
const MTIMECMP: [Register; 2] = [device(0x0200_4000), device(0x0200_4004)];
const MTIME: [Register; 2] = [device(0x0200_BFF8), device(0x0200_BFFC)];

const DATA_READY: u8 = 1 << 0;
const TRANSMITTER_EMPTY: u8 = 1 << 5;
const TICKS_IN_10_MS: u64 = 100_000;

pub fn enable() {
    PRIORITY.write(1);
    ENABLED.write(1 << IRQ);
    INTERRUPT_ENABLE.write_byte(DATA_READY);
    // SAFETY: `mstatus.MIE` stays clear, so these end a `wfi` and are never taken.
    unsafe {
        mie::set_mext();
        mie::set_mtimer();
    }
}

pub fn has_byte() -> bool {
    LINE_STATUS.read_byte() & DATA_READY != 0
}

pub fn take_byte() -> u8 {
    DATA.read_byte()
}

pub fn has_room() -> bool {
    LINE_STATUS.read_byte() & TRANSMITTER_EMPTY != 0
}

pub fn put_byte(byte: u8) {
    DATA.write_byte(byte);
}

pub fn halt() {
    CLAIM.write(CLAIM.read());
    // High word first: a carry between the reads can only end the halt early.
    let now = u64::from(MTIME[1].read()) << 32 | u64::from(MTIME[0].read());
    let wake = now + TICKS_IN_10_MS;
    MTIMECMP[1].write((wake >> 32) as u32);
    MTIMECMP[0].write(wake as u32);
    if !has_byte() {
        riscv::asm::wfi();
    }
}
