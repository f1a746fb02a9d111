//! Known answers for all three ML-KEM sets, through the key-exchange interface.

#![no_std]
#![no_main]

use pqmote::kex::KeyExchange;
use pqmote::mlkem::{MlKem512, MlKem768, MlKem1024};
use pqmote_firmware::kex::{Recorded, Refusal, expect_message, expect_shared};

/// The offer's length tells the set.
fn check(fields: &[&[u8]; 5]) -> Result<(), Refusal> {
    match fields[2].len() {
        MlKem512::OFFER_LEN => check_set::<MlKem512>(fields),
        MlKem768::OFFER_LEN => check_set::<MlKem768>(fields),
        _ => check_set::<MlKem1024>(fields),
    }
}

/// Plays each side whose randomness is given. With no reply, the initiator only makes its offer.
#[inline(never)]
fn check_set<K: KeyExchange>(
    [seed, message, offer, reply, shared]: &[&[u8]; 5],
) -> Result<(), Refusal> {
    let mut out = [0; MlKem1024::OFFER_LEN];
    if !message.is_empty() {
        let (ours, sent) = K::reply(offer, &mut Recorded(message), &mut out)?;
        expect_message(sent, reply)?;
        expect_shared(&ours, shared)?;
    }
    if !seed.is_empty() {
        let (secret, sent) = K::offer(&mut Recorded(seed), &mut out)?;
        expect_message(sent, offer)?;
        if !reply.is_empty() {
            expect_shared(&K::finish(secret, reply)?, shared)?;
        }
    }
    Ok(())
}

pqmote_firmware::program!(check);
