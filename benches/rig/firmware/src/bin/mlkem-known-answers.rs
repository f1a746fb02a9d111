//! Known answers for all three ML-KEM sets, through the key-exchange interface.

#![no_std]
#![no_main]

use pqmote::kex::KeyExchange;
use pqmote::mlkem::{ExpandedKey, MlKem512, MlKem768, MlKem1024, ParameterSet};
use pqmote_firmware::kex::{Recorded, Refusal, expect_message, expect_shared};

/// The offer's length tells the set. With no offer, the first field is an expanded key.
fn check(fields: &[&[u8]; 5]) -> Result<(), Refusal> {
    match fields[2].len() {
        0 => match fields[0].len() {
            MlKem512::EXPANDED_KEY_LEN => check_expanded::<MlKem512>(fields),
            MlKem768::EXPANDED_KEY_LEN => check_expanded::<MlKem768>(fields),
            _ => check_expanded::<MlKem1024>(fields),
        },
        MlKem512::OFFER_LEN => check_set::<MlKem512>(fields),
        MlKem768::OFFER_LEN => check_set::<MlKem768>(fields),
        _ => check_set::<MlKem1024>(fields),
    }
}

/// Plays each side whose randomness is given. With no reply, the responder only accepts the offer,
/// and the initiator only makes it.
#[inline(never)]
fn check_set<K: KeyExchange>(
    [seed, message, offer, reply, shared]: &[&[u8]; 5],
) -> Result<(), Refusal> {
    let mut out = [0; MlKem1024::OFFER_LEN];
    if !message.is_empty() {
        let (ours, sent) = K::reply(offer, &mut Recorded(message), &mut out)?;
        if !reply.is_empty() {
            expect_message(sent, reply)?;
            expect_shared(&ours, shared)?;
        }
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

/// Checks the key, and decapsulates if there is a reply.
#[inline(never)]
fn check_expanded<P: ParameterSet>([key, _, _, reply, shared]: &[&[u8]; 5]) -> Result<(), Refusal> {
    let key = ExpandedKey::<P>::new(key)?;
    if reply.is_empty() { Ok(()) } else { expect_shared(&key.decapsulate(reply)?, shared) }
}

pqmote_firmware::program!(check);
