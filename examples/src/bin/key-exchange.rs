//! Two sides agree on a key with X25519MLKEM768. Both run here.
//!
//! The exchange does not say who the other side is. Sign its two messages, or use TLS.

#![no_std]
#![no_main]

use examples::HostRng;
use pqmote::mlkem::X25519MlKem768 as Group;
use pqmote::prelude::*;
use semihosting::{println, process};

#[examples::entry]
fn main() -> ! {
    let (mut first, mut second) = ([0; Group::OFFER_LEN], [0; Group::REPLY_LEN]);

    // The initiator sends `offer`, and keeps `secret`.
    let (secret, offer) = Group::offer(&mut HostRng, &mut first).expect("an offer");
    // The responder sends `reply` back, and has its key.
    let (theirs, reply) = Group::reply(offer, &mut HostRng, &mut second).expect("a reply");
    // The initiator uses up `secret`, and has its key.
    let ours = Group::finish(secret, reply).expect("a key");

    println!("{} bytes out, and {} back", offer.len(), reply.len());
    println!("the keys are equal: {}", ours == theirs);
    process::exit(0)
}
