//! A model of a serial NOR flash. It panics where a chip would silently ignore a command.

use std::convert::Infallible;

use embedded_hal::spi::{ErrorType, Operation, SpiDevice};

pub struct Chip {
    memory: Vec<u8>,
    is_write_enabled: bool,
    busy_ns: u32,
}

impl Chip {
    /// A chip that has been used before.
    pub fn new(len: u32) -> Self {
        Self { memory: vec![0x5A; len as usize], is_write_enabled: false, busy_ns: 0 }
    }

    /// What happens between the two edges of chip select.
    fn execute(&mut self, sent: &[u8], reply: &mut [u8]) {
        match *sent {
            [] => {}
            [0x05] => reply.fill(u8::from(self.busy_ns > 0) | u8::from(self.is_write_enabled) << 1),
            _ if self.busy_ns > 0 => panic!("a command while busy"),
            [0x06] => self.is_write_enabled = true,
            [command, high, middle, low, ref data @ ..] => {
                let at = u32::from_be_bytes([0, high, middle, low]) as usize;
                if command == 0x03 {
                    return reply.copy_from_slice(&self.memory[at..][..reply.len()]);
                }
                assert!(std::mem::take(&mut self.is_write_enabled), "writing is not enabled");
                self.busy_ns = self.change(command, at, data);
            }
            _ => panic!("an unknown command"),
        }
    }

    /// Returns how long it takes.
    fn change(&mut self, command: u8, at: usize, data: &[u8]) -> u32 {
        match (command, data) {
            (0x02, _) => {
                let page = &mut self.memory[at & !0xFF..][..256];
                (at..).zip(data).for_each(|(at, byte)| page[at % 256] &= byte);
                700_000
            }
            (0x20, []) => {
                self.memory[at & !0xFFF..][..4096].fill(0xFF);
                45_000_000
            }
            _ => panic!("an unknown command"),
        }
    }
}

impl ErrorType for Chip {
    type Error = Infallible;
}

impl SpiDevice for Chip {
    fn transaction(&mut self, operations: &mut [Operation<'_, u8>]) -> Result<(), Infallible> {
        let (mut sent, mut reply) = (Vec::new(), &mut [][..]);
        for operation in operations {
            match operation {
                Operation::Write(bytes) => sent.extend_from_slice(bytes),
                Operation::Read(buffer) => reply = buffer,
                Operation::DelayNs(ns) => self.busy_ns = self.busy_ns.saturating_sub(*ns),
                _ => panic!("the chip is half duplex"),
            }
        }
        self.execute(&sent, reply);
        Ok(())
    }
}
