//! UART0 of the mps2 boards.

mod nvic;

use crate::drivers::Register;

const fn uart0(offset: usize) -> Register {
    // SAFETY: the offsets below are registers of the first CMSDK UART.
    unsafe { Register::at(0x4000_4000 + offset) }
}

const DATA: Register = uart0(0x00);
const STATE: Register = uart0(0x04);
const CTRL: Register = uart0(0x08);
const INTCLEAR: Register = uart0(0x0C);
const BAUDDIV: Register = uart0(0x10);

const TX: u32 = 1 << 0;
const RX: u32 = 1 << 1;
const RX_INTERRUPT: u32 = 1 << 3;
const IRQ: usize = 0;
const CORE_HZ: u32 = 25_000_000;

pub fn enable() {
    nvic::wake_on(IRQ, CORE_HZ);
    BAUDDIV.write(CORE_HZ / 115_200);
    CTRL.write(TX | RX | RX_INTERRUPT);
}

pub fn has_byte() -> bool {
    STATE.read() & RX != 0
}

pub fn take_byte() -> u8 {
    DATA.read() as u8
}

pub fn has_room() -> bool {
    STATE.read() & TX == 0
}

pub fn put_byte(byte: u8) {
    DATA.write(byte.into());
}

pub fn halt() {
    INTCLEAR.write(RX);
    nvic::halt_unless(IRQ, has_byte);
}
