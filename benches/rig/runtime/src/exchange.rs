//! One whole side of any key exchange, with both messages in RAM.

use core::hint::black_box;

use pqmote_kex::{Error, KeyExchange, scheme};

use crate::expect::{Recorded, Refusal, expect_message, expect_shared};
use crate::inputs::Side;

/// Plays the side. The two lengths are those of `K`.
pub fn side<K: KeyExchange, const OFFER_LEN: usize, const REPLY_LEN: usize>(
    side: &Side<'_>,
) -> Result<(), Refusal> {
    let (mut offer, mut reply, mut rng) = ([0; OFFER_LEN], [0; REPLY_LEN], Recorded(side.random));
    // Both buffers are there from start to end, whatever the optimiser could prove.
    let (offer, reply) = black_box((&mut offer[..], &mut reply[..]));
    let (shared, message) = if side.is_initiator {
        let (secret, offer) = K::offer(&mut rng, offer)?;
        (K::finish(secret, receive(reply, side.received)?)?, offer)
    } else {
        K::reply(receive(offer, side.received)?, &mut rng, reply)?
    };
    expect_message(message, side.sent)?;
    expect_shared(&shared, side.shared)
}

fn receive<'a>(buffer: &'a mut [u8], message: &[u8]) -> Result<&'a [u8], Error> {
    let buffer = scheme::reserve(buffer, message.len())?;
    buffer.copy_from_slice(message);
    Ok(buffer)
}
