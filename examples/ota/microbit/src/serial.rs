//! The serial port, and files over it.
//!
//! The board writes the line `get NAME OFFSET`. The host answers with a count in two bytes, little-endian,
//! and that many bytes of the file: at most `PIECE_LEN`, and none at its end.

use core::fmt::{self, Write};

use embassy_nrf::pac::{UART0, uart::vals};

pub const PIECE_LEN: usize = 1024;

pub struct Serial(());

impl Serial {
    /// On the pins that lead to the board's USB port.
    pub fn open() -> Self {
        UART0.pseltxd().write_value(24);
        UART0.pselrxd().write_value(25);
        UART0.baudrate().write(|it| it.set_baudrate(vals::Baudrate::Baud115200));
        UART0.enable().write(|it| it.set_enable(vals::Enable::Enabled));
        UART0.tasks_starttx().write_value(1);
        UART0.tasks_startrx().write_value(1);
        Self(())
    }

    pub fn say(&mut self, line: fmt::Arguments<'_>) {
        // Writing never fails.
        _ = writeln!(self, "{line}");
    }

    /// What does not fit in `buffer` is dropped.
    pub fn get<'b>(&mut self, name: &str, offset: u32, buffer: &'b mut [u8]) -> &'b [u8] {
        self.say(format_args!("get {name} {offset}"));
        let len = usize::from(u16::from_le_bytes([self.byte(), self.byte()]));
        for at in 0..len {
            let byte = self.byte();
            buffer.get_mut(at).into_iter().for_each(|place| *place = byte);
        }
        &buffer[..len.min(buffer.len())]
    }

    fn byte(&mut self) -> u8 {
        while UART0.events_rxdrdy().read() == 0 {}
        UART0.events_rxdrdy().write_value(0);
        UART0.rxd().read().rxd()
    }
}

impl Write for Serial {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for byte in text.bytes() {
            UART0.txd().write(|it| it.set_txd(byte));
            while UART0.events_txdrdy().read() == 0 {}
            UART0.events_txdrdy().write_value(0);
        }
        Ok(())
    }
}
