//! Known answers for all three sets, through the key-exchange interface.

use pqmote::kex::KeyExchange;
use pqmote::mlkem::{ExpandedKey, MlKem512, MlKem768, MlKem1024, ParameterSet};
use pqmote_runtime::expect::{Recorded, Refusal, expect_message, expect_shared};
use pqmote_runtime::inputs::Decapsulation;

use super::inputs::{Encapsulation, KnownAnswer};

pub fn check(answer: &KnownAnswer<'_>) -> Result<(), Refusal> {
    match answer {
        KnownAnswer::CheckExpandedKey { key }
        | KnownAnswer::Decapsulate { input: Decapsulation { key, .. } } => match key.len() {
            MlKem512::EXPANDED_KEY_LEN => check_expanded::<MlKem512>(key, answer),
            MlKem768::EXPANDED_KEY_LEN => check_expanded::<MlKem768>(key, answer),
            _ => check_expanded::<MlKem1024>(key, answer),
        },
        KnownAnswer::Offer { offer, .. }
        | KnownAnswer::Initiate { offer, .. }
        | KnownAnswer::CheckOffer { offer }
        | KnownAnswer::Reply { input: Encapsulation { key: offer, .. } } => match offer.len() {
            MlKem512::OFFER_LEN => check_side::<MlKem512>(offer, answer),
            MlKem768::OFFER_LEN => check_side::<MlKem768>(offer, answer),
            _ => check_side::<MlKem1024>(offer, answer),
        },
    }
}

#[inline(never)]
fn check_side<K: KeyExchange>(offer: &[u8], answer: &KnownAnswer<'_>) -> Result<(), Refusal> {
    let mut out = [0; MlKem1024::OFFER_LEN];
    if let KnownAnswer::Offer { random, .. } | KnownAnswer::Initiate { random, .. } = answer {
        let (secret, sent) = K::offer(&mut Recorded(random), &mut out)?;
        expect_message(sent, offer)?;
        let KnownAnswer::Initiate { reply, shared, .. } = answer else { return Ok(()) };
        return expect_shared(&K::finish(secret, reply)?, shared);
    }
    let expected = if let KnownAnswer::Reply { input } = answer { Some(input) } else { None };
    let random = expected.map_or(&[0; 32][..], |input| input.random);
    let (ours, sent) = K::reply(offer, &mut Recorded(random), &mut out)?;
    let Some(expected) = expected else { return Ok(()) };
    expect_message(sent, expected.ciphertext)?;
    expect_shared(&ours, expected.shared)
}

#[inline(never)]
fn check_expanded<P: ParameterSet>(key: &[u8], answer: &KnownAnswer<'_>) -> Result<(), Refusal> {
    let key = ExpandedKey::<P>::new(key)?;
    let KnownAnswer::Decapsulate { input } = answer else { return Ok(()) };
    expect_shared(&key.decapsulate(input.ciphertext)?, input.shared)
}
