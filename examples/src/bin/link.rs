//! A sensor sends a signed reading to a gateway. Both ends run here, and `carry` is their wire.
//!
//! Over a UART, `Link::wait` does what `carry` does. `cargo xtask demo link` shows that.

#![no_std]
#![no_main]

use examples::{HostRng, RamFlash};
use pqmote::counter::Counter;
use pqmote::link::{Address, Buffers, Config, Counters, Event, Link, Step, message_len};
use pqmote::mldsa::{MlDsa44, SeedKey, VerifyingKey};
use pqmote::prelude::*;
use semihosting::{println, process};

const SENSOR: Address = Address(*b"sensor 7");
const GATEWAY: Address = Address(*b"gateway1");
const LEN: usize = message_len(16, MlDsa44::SIGNATURE_LEN);

/// A product provisions its counters once, at the factory, and at each start opens them.
fn counters() -> Counters<Counter<RamFlash>> {
    let new = || Counter::provision(RamFlash::ERASED, 0..RamFlash::LEN, 0, []).expect("a counter");
    Counters { sent: new(), received: new() }
}

type End<'a> = Link<'a, VerifyingKey<'a, MlDsa44>, Counter<RamFlash>>;

/// Takes one step at `from`, and gives `to` any frame. Returns whether there was work.
fn carry(from: &mut End<'_>, to: &mut End<'_>) -> bool {
    match from.step(0).expect("working flash") {
        Step::Transmit(frame) => assert_eq!(to.receive(frame), frame.len()),
        Step::Event(Event::Received { payload, .. }) => {
            println!("received: {}", str::from_utf8(payload).unwrap_or("no text"));
        }
        Step::Event(Event::Sent { outcome, .. }) => println!("sent: {outcome:?}"),
        Step::Event(other) => println!("{other:?}"),
        Step::Idle { .. } => return false,
    }
    true
}

#[examples::entry]
fn main() -> ! {
    // Everyone can read these seeds. In a product each end has a secret one, and its peer's public key.
    let [sensor_key, gateway_key] =
        [[1; 32], [2; 32]].map(|seed| SeedKey::<MlDsa44>::from_seed(&seed));
    let (sensor_public, gateway_public) = (sensor_key.public_key(), gateway_key.public_key());

    let [ours, theirs] = &mut [Buffers::<LEN, LEN>::new(), Buffers::new()];
    let mut sensor =
        Link::new(Config::new(SENSOR, GATEWAY), &gateway_public, counters(), ours).expect("a link");
    let mut gateway = Link::new(Config::new(GATEWAY, SENSOR), &sensor_public, counters(), theirs)
        .expect("a link");

    sensor.send(&mut sensor_key.expanded_key(), &mut HostRng, b"21.5 C").expect("signing");
    while carry(&mut gateway, &mut sensor) || carry(&mut sensor, &mut gateway) {}
    process::exit(0)
}
