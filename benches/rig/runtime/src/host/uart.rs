use core::convert::Infallible;

use embedded_io::{ErrorType, Read, ReadReady, Write};
use pqmote_boards::drivers::uart;

use super::now_ms;
use crate::harness;

/// xtask gives up by then, so a program that still waits has been left behind.
const ABANDONED_MS: u64 = 600_000;

/// The board's first UART. Waiting on it halts the core, so QEMU rests too.
pub struct Uart {
    last_heard_ms: u64,
}

impl Uart {
    /// Enables the UART. Bytes that came earlier may be lost, so let the firmware speak first.
    ///
    /// Interrupts stay masked: they only end a halt.
    pub fn enable() -> Self {
        uart::enable();
        Self { last_heard_ms: now_ms() }
    }

    /// Halts until a byte is there, or for at most 10 ms.
    pub fn wait(&mut self) {
        if now_ms() - self.last_heard_ms > ABANDONED_MS {
            harness::fail("the UART has been silent for ten minutes");
        }
        uart::halt();
    }
}

impl ErrorType for Uart {
    type Error = Infallible;
}

impl ReadReady for Uart {
    fn read_ready(&mut self) -> Result<bool, Infallible> {
        Ok(uart::has_byte())
    }
}

impl Read for Uart {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Infallible> {
        while !buffer.is_empty() && !uart::has_byte() {
            self.wait();
        }
        let slots = buffer.iter_mut().take_while(|_| uart::has_byte());
        let count = slots.map(|slot| *slot = uart::take_byte()).count();
        self.last_heard_ms = now_ms();
        Ok(count)
    }
}

impl Write for Uart {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, Infallible> {
        for &byte in bytes {
            while !uart::has_room() {}
            uart::put_byte(byte);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> Result<(), Infallible> {
        while !uart::has_room() {}
        Ok(())
    }
}
