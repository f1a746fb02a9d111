//! `cargo xtask demo link`: two boards sign for each other, through a relay and power cuts.

use anyhow::{Context, Result, ensure};
use pqmote::hash::Sha256;
use pqmote::lms::{Form, SignatureInfo, VerifyingKey};
use pqmote::prelude::*;
use pqmote_boards::Board;
use pqmote_checks::text::grouped;
use pqmote_testkit::link::HEADER_LEN;

use super::device::Device;
use super::relay::{Fault, Relay};

const RAM_LIMIT: u64 = 16_000;
const ADDRESSES: [[u8; 8]; 2] = [*b"Cortex-M", *b"RISC-V32"];

/// The boards, on sides 0 and 1 of the relay.
struct Pair {
    devices: [Device; 2],
    keys: [Vec<u8>; 2],
    relay: Relay,
    /// How many messages each has signed.
    signed: [usize; 2],
}

/// `board` takes the place of the default one of its architecture.
pub fn run(board: Option<&'static Board>) -> Result<()> {
    let mut boards = pqmote_checks::boards::for_a_demo(None);
    if let Some(board) = board {
        ensure!(board.has_uart(), "this demo needs a UART, and {} has no driver", board.name);
        boards[usize::from(board.target.starts_with("riscv"))] = board;
    }
    let mut pair = Pair::provision([boards[0], boards[1]])?;
    pair.power_on(0)?;
    pair.power_on(1)?;

    println!("\nEach board signs a message, and verifies the other's");
    pair.exchange(0, "open the valve")?;
    pair.exchange(1, "the valve is open")?;

    println!("\nThe relay alters a message; its sender repeats the stored bytes");
    pair.relay.meddle_with(0, Fault::Alter);
    let counter = pair.sign(0, "10 litres")?;
    pair.devices[1].expect("refused: Signature(Mismatch)")?;
    pair.expect_delivery(0, counter, "10 litres")?;

    println!("\nThe relay replays the first message");
    pair.replay(0, 1)?;

    for side in [0, 1] {
        pair.cut_power_in_mid_message(side)?;
    }
    pair.finish()
}

impl Pair {
    fn provision(boards: [&'static Board; 2]) -> Result<Self> {
        let [arm, riscv] = ADDRESSES;
        let mut devices =
            [Device::new(boards[0], [arm, riscv])?, Device::new(boards[1], [riscv, arm])?];
        println!("Each board makes an LMS key (H10/W4) in its own flash, and gets the other's");
        devices.iter_mut().try_for_each(Device::provision)?;
        let keys = [devices[0].public_key()?, devices[1].public_key()?];
        Ok(Self { devices, keys, relay: Relay::default(), signed: [0; 2] })
    }

    fn power_on(&mut self, side: usize) -> Result<()> {
        self.relay.attach(side, self.devices[side].power_on(&self.keys[1 - side])?)
    }

    /// Returns the message's counter.
    fn sign(&mut self, sender: usize, text: &str) -> Result<usize> {
        self.signed[sender] += 1;
        self.devices[sender].sense(text)?;
        self.devices[sender].expect(&format!("signed {}", self.signed[sender]))?;
        Ok(self.signed[sender])
    }

    fn expect_delivery(&mut self, sender: usize, counter: usize, text: &str) -> Result<()> {
        self.devices[1 - sender].expect(&format!("accepted {counter}: {text}"))?;
        self.devices[sender].expect(&format!("sent {counter}: Acknowledged"))
    }

    fn exchange(&mut self, sender: usize, text: &str) -> Result<()> {
        let counter = self.sign(sender, text)?;
        self.expect_delivery(sender, counter, text)
    }

    fn replay(&mut self, sender: usize, counter: usize) -> Result<()> {
        self.relay.replay(1 - sender, &self.relay.overhear(sender, counter)?[counter - 1]);
        self.devices[1 - sender].expect("refused: Replayed")
    }

    fn cut_power_in_mid_message(&mut self, side: usize) -> Result<()> {
        let (name, peer) = (self.devices[side].name, 1 - side);
        println!("\n{name} loses power with a signature on the air");
        self.relay.meddle_with(side, Fault::Withhold);
        let counter = self.sign(side, "never arrives")?;
        self.relay.overhear(side, counter)?;
        self.devices[side].cut_power()?;
        self.power_on(side)?;

        println!("The relay replays the last message that {name} had accepted");
        self.replay(peer, self.signed[peer])?;
        println!("Both go on");
        self.exchange(side, "I am back")?;
        self.exchange(peer, "welcome back")
    }

    fn finish(mut self) -> Result<()> {
        println!("\n{:<12} {:>8}  leaves on the air", "board", "RAM");
        for (side, device) in self.devices.iter_mut().enumerate() {
            device.cut_power()?;
            let messages = self.relay.overhear(side, self.signed[side])?;
            let leaves = messages.iter().map(|message| leaf(message, &self.keys[side]));
            let leaves = leaves.collect::<Result<Vec<_>>>()?;
            let Device { name, peak_ram, .. } = *device;
            println!("{name:<12} {:>8}  {leaves:?}", grouped(peak_ram));
            ensure!(leaves.len() == self.signed[side], "{name} signed more than it was asked to");
            ensure!(leaves.is_sorted_by(|a, b| a < b), "{name} went back to a leaf");
            ensure!((1..=RAM_LIMIT).contains(&peak_ram), "{name} is not within {RAM_LIMIT} bytes");
        }
        println!(
            "\nRAM is the statics and the deepest stack of any boot, in bytes. The relay passed {} \
             packets of at most 20 bytes. No radio was involved.",
            grouped(self.relay.packets() as u64)
        );
        Ok(())
    }
}

/// The leaf that signed `message`, which the host verifies too.
fn leaf(message: &[u8], key: &[u8]) -> Result<u64> {
    let len = message.get(..HEADER_LEN).and_then(<[u8]>::last_chunk).context("no header")?;
    let signed_len = HEADER_LEN + usize::from(u16::from_be_bytes(*len));
    let (signed, signature) = message.split_at_checked(signed_len).context("no signature")?;
    VerifyingKey::hss(Sha256, key)?.verify(signed, signature)?;
    SignatureInfo::parse(signature, Form::Hss)?.index().context("no leaf")
}
