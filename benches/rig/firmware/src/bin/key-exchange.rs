//! Agree on a key with X25519MLKEM768. Both sides run here, in the 16 KB of the smallest board.
//!
//! The host supplies the random bytes, and the secret that it gets from them. In a product, give
//! each side its chip's generator, and authenticate the two messages.

#![no_std]
#![no_main]

use pqmote::mlkem::X25519MlKem768 as Group;
use pqmote::prelude::*;
use pqmote_firmware::kex::{Recorded, Refusal, expect_shared};

fn agree([random, expected]: &[&[u8]; 2]) -> Result<(), Refusal> {
    let mut rng = Recorded(random);
    let (mut outbound, mut inbound) = ([0; Group::OFFER_LEN], [0; Group::REPLY_LEN]);

    // The initiator sends `offer`, and keeps `secret`.
    let (secret, offer) = Group::offer(&mut rng, &mut outbound)?;
    // The responder sends `reply` back, and has its key.
    let (responder, reply) = Group::reply(offer, &mut rng, &mut inbound)?;
    // The initiator uses up `secret`, and has the same key.
    let initiator = Group::finish(secret, reply)?;

    expect_shared(&responder, expected)?;
    expect_shared(&initiator, expected)
}

pqmote_firmware::program!(agree);
