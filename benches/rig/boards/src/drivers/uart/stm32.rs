//! USART1 of QEMU's STM32F405, which needs no clock, pins or baud rate set up. A real one does.

mod nvic;

use crate::drivers::Register;

const fn usart1(offset: usize) -> Register {
    // SAFETY: the offsets below are registers of USART1.
    unsafe { Register::at(0x4001_1000 + offset) }
}

const SR: Register = usart1(0x00);
const DR: Register = usart1(0x04);
const CR1: Register = usart1(0x0C);

const RE: u32 = 1 << 2;
const TE: u32 = 1 << 3;
/// The flag in SR, and its interrupt in CR1.
const RXNE: u32 = 1 << 5;
const TXE: u32 = 1 << 7;
const UE: u32 = 1 << 13;
const IRQ: usize = 37;

pub fn enable() {
    nvic::wake_on(IRQ, 168_000_000);
    CR1.write(UE | TE | RE | RXNE);
}

pub fn has_byte() -> bool {
    SR.read() & RXNE != 0
}

pub fn take_byte() -> u8 {
    DR.read() as u8
}

pub fn has_room() -> bool {
    SR.read() & TXE != 0
}

pub fn put_byte(byte: u8) {
    DR.write(byte.into());
}

pub fn halt() {
    nvic::halt_unless(IRQ, has_byte);
}
