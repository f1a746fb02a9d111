//! The operation of the Ring-LWE programs: one whole side of an exchange, with both messages in RAM.

use core::hint::black_box;

use pqmote::kex::{Error, KeyExchange, scheme};

use crate::kex::{Recorded, Refusal, expect_message, expect_shared};

/// Plays the initiator if `role` is `I`, else the responder.
pub fn side<K: KeyExchange, const OFFER_LEN: usize, const REPLY_LEN: usize>(
    [role, received, random, sent, expected]: &[&[u8]; 5],
) -> Result<(), Refusal> {
    let (mut offer, mut reply, mut rng) = ([0; OFFER_LEN], [0; REPLY_LEN], Recorded(random));
    // Both buffers are there from start to end, whatever the optimiser could prove.
    let (offer, reply) = black_box((&mut offer[..], &mut reply[..]));
    let (shared, message) = if *role == b"I" {
        let (secret, offer) = K::offer(&mut rng, offer)?;
        (K::finish(secret, receive(reply, received)?)?, offer)
    } else {
        K::reply(receive(offer, received)?, &mut rng, reply)?
    };
    expect_message(message, sent)?;
    expect_shared(&shared, expected)
}

/// Makes a program of [`side`] for a scheme.
#[macro_export]
macro_rules! side_program {
    ($scheme:ty) => {
        use pqmote::kex::KeyExchange;
        $crate::program!(
            $crate::rlwe::side::<$scheme, { <$scheme>::OFFER_LEN }, { <$scheme>::REPLY_LEN }>
        );
    };
}

fn receive<'a>(buffer: &'a mut [u8], message: &[u8]) -> Result<&'a [u8], Error> {
    let buffer = scheme::reserve(buffer, message.len())?;
    buffer.copy_from_slice(message);
    Ok(buffer)
}
