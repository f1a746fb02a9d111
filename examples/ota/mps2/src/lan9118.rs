//! The board's Ethernet controller, polled each millisecond. It has only what QEMU's model needs.

use core::task::Context;

use embassy_net::driver::{Capabilities, Driver, HardwareAddress, LinkState, RxToken, TxToken};
use embassy_time::Instant;

const BASE: usize = if cfg!(feature = "an505") { 0x4200_0000 } else { 0x4020_0000 };
const RX_DATA: usize = 0x00;
const TX_DATA: usize = 0x20;
const RX_STATUS: usize = 0x40;
const TX_STATUS: usize = 0x48;
const TX_CFG: usize = 0x70;
const RX_FIFO_INF: usize = 0x7C;
const MAC_CSR_CMD: usize = 0xA4;
const MAC_CSR_DATA: usize = 0xA8;

const FRAME_LEN: usize = 1514;
const CRC_LEN: usize = 4;

fn read(register: usize) -> u32 {
    // SAFETY: it is a register of the controller, which only this file uses.
    unsafe { ((BASE + register) as *const u32).read_volatile() }
}

fn write(register: usize, value: u32) {
    // SAFETY: it is a register of the controller, which only this file uses.
    unsafe { ((BASE + register) as *mut u32).write_volatile(value) }
}

pub struct Lan9118;

impl Lan9118 {
    pub fn start() -> Self {
        const TX_ON: u32 = 1 << 1;
        const PROMISCUOUS_RX_TX: u32 = 1 << 18 | 1 << 3 | 1 << 2;
        const WRITE_MAC_CR: u32 = 1 << 31 | 1;
        write(TX_CFG, TX_ON);
        write(MAC_CSR_DATA, PROMISCUOUS_RX_TX);
        write(MAC_CSR_CMD, WRITE_MAC_CR);
        Self
    }
}

impl Driver for Lan9118 {
    type RxToken<'a> = Frame;
    type TxToken<'a> = Frame;

    fn receive(&mut self, context: &mut Context<'_>) -> Option<(Frame, Frame)> {
        embassy_time_driver::schedule_wake(Instant::now().as_ticks() + 1, context.waker());
        let waiting = read(RX_FIFO_INF) >> 16 & 0xFF;
        (waiting > 0).then_some((Frame, Frame))
    }

    fn transmit(&mut self, _: &mut Context<'_>) -> Option<Frame> {
        Some(Frame)
    }

    fn link_state(&mut self, _: &mut Context<'_>) -> LinkState {
        LinkState::Up
    }

    fn capabilities(&self) -> Capabilities {
        let mut capabilities = Capabilities::default();
        capabilities.max_transmission_unit = FRAME_LEN;
        capabilities
    }

    fn hardware_address(&self) -> HardwareAddress {
        HardwareAddress::Ethernet([2, 0, 0, 0, 0, 1])
    }
}

pub struct Frame;

impl RxToken for Frame {
    fn consume<R, F: FnOnce(&mut [u8]) -> R>(self, receive: F) -> R {
        let (len, mut words) = (read(RX_STATUS) as usize >> 16 & 0x7FF, [[0; 4]; 512]);
        words[..len.div_ceil(4)].fill_with(|| read(RX_DATA).to_le_bytes());
        receive(&mut words.as_flattened_mut()[..len.saturating_sub(CRC_LEN)])
    }
}

impl TxToken for Frame {
    fn consume<R, F: FnOnce(&mut [u8]) -> R>(self, len: usize, fill: F) -> R {
        const FIRST_AND_LAST: u32 = 1 << 13 | 1 << 12;
        let mut words = [[0; 4]; FRAME_LEN.div_ceil(4)];
        let result = fill(&mut words.as_flattened_mut()[..len]);
        write(TX_DATA, FIRST_AND_LAST | len as u32);
        write(TX_DATA, len as u32);
        words[..len.div_ceil(4)].iter().for_each(|word| write(TX_DATA, u32::from_le_bytes(*word)));
        read(TX_STATUS);
        result
    }
}
