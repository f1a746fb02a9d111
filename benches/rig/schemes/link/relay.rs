//! Stands in for two BLE modules: it joins two UARTs in 20-byte packets, and can meddle.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use pqmote_testkit::link::{Frame, HEADER_LEN, Recorder, burst, kind};

const PACKET_LEN: usize = 20;
const PATIENCE: Duration = Duration::from_secs(300);

#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    /// Flips a bit of the payload and mends the frame's CRC, until the other board has refused.
    Alter,
    /// Drops the last fragment of every message.
    Withhold,
}

#[derive(Default)]
struct Port {
    uart: Option<TcpStream>,
    /// For what this port's board sends.
    fault: Option<Fault>,
    /// Each different message that it has sent, in order.
    messages: Vec<Vec<u8>>,
    packets: usize,
}

impl Port {
    /// What is for a board without power is lost.
    fn deliver(&mut self, bytes: &[u8]) {
        for packet in bytes.chunks(PACKET_LEN) {
            let sent = self.uart.as_ref().is_some_and(|mut uart| uart.write_all(packet).is_ok());
            self.packets += usize::from(sent);
        }
    }

    /// What the other board gets for a frame from this one.
    fn pass(&mut self, bytes: Vec<u8>, recorder: &mut Recorder) -> Vec<u8> {
        let Some(mut frame) = Frame::decode(&bytes).filter(Frame::is_fragment) else {
            return bytes;
        };
        self.messages.extend(recorder.overhear(&frame).filter(|new| !self.messages.contains(new)));
        let payload = HEADER_LEN.checked_sub(frame.position.into());
        match (self.fault, payload.and_then(|start| frame.body.get_mut(start))) {
            (Some(Fault::Alter), Some(byte)) => {
                *byte ^= 1;
                frame.encode()
            }
            (Some(Fault::Withhold), _) if frame.kind == kind::END_OF_MESSAGE => Vec::new(),
            _ => bytes,
        }
    }
}

#[derive(Default)]
struct Shared {
    ports: Mutex<[Port; 2]>,
    overheard: Condvar,
}

impl Shared {
    fn ports(&self) -> MutexGuard<'_, [Port; 2]> {
        self.ports.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Ends when the board's QEMU does.
    fn forward(&self, side: usize, uart: TcpStream) {
        let mut recorder = Recorder::default();
        for mut frame in BufReader::new(uart).split(0).map_while(Result::ok) {
            frame.push(0);
            let mut ports = self.ports();
            if Frame::decode(&frame).is_some_and(|frame| frame.kind == kind::REFUSED) {
                ports[1 - side].fault.take_if(|fault| *fault == Fault::Alter);
            }
            let passed = ports[side].pass(frame, &mut recorder);
            ports[1 - side].deliver(&passed);
            self.overheard.notify_all();
        }
    }
}

/// Its two sides are 0 and 1.
#[derive(Default)]
pub struct Relay {
    shared: Arc<Shared>,
    forwarders: [Option<JoinHandle<()>>; 2],
}

impl Relay {
    /// Connects a board. The last one on that side must have lost its power.
    pub fn attach(&mut self, side: usize, uart: TcpStream) -> Result<()> {
        if let Some(forwarder) = self.forwarders[side].take() {
            forwarder.join().map_err(|_| anyhow!("the relay failed"))?;
        }
        let port = &mut self.shared.ports()[side];
        (port.uart, port.fault) = (Some(uart.try_clone()?), None);
        let shared = Arc::clone(&self.shared);
        self.forwarders[side] = Some(thread::spawn(move || shared.forward(side, uart)));
        Ok(())
    }

    pub fn meddle_with(&self, sender: usize, fault: Fault) {
        self.shared.ports()[sender].fault = Some(fault);
    }

    /// Waits until the board has sent `count` different messages, and returns all that it has.
    pub fn overhear(&self, sender: usize, count: usize) -> Result<Vec<Vec<u8>>> {
        let too_few = |ports: &mut [Port; 2]| ports[sender].messages.len() < count;
        let waited =
            self.shared.overheard.wait_timeout_while(self.shared.ports(), PATIENCE, too_few);
        let (ports, _) =
            waited.ok().filter(|(_, wait)| !wait.timed_out()).context("no message came")?;
        Ok(ports[sender].messages.clone())
    }

    pub fn replay(&self, receiver: usize, message: &[u8]) {
        self.shared.ports()[receiver].deliver(&burst(0, message));
    }

    pub fn packets(&self) -> usize {
        self.shared.ports().iter().map(|port| port.packets).sum()
    }
}
