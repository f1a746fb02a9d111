//! The operations of the benchmarks.

use pqmote::Secret;
use pqmote::kex::KeyExchange;
use pqmote::mlkem::{EncapsulationKey, ExpandedKey, ParameterSet, X25519MlKem768 as Hybrid};
use pqmote_runtime::exchange::side;
use pqmote_runtime::expect::{Recorded, Refusal, expect_message, expect_shared};
use pqmote_runtime::inputs::{Decapsulation, KeyGeneration, Side};

use super::inputs::{BothSides, Encapsulation};

/// From the seed to both encoded keys.
#[inline(always)]
pub fn generate<P: ParameterSet, const N: usize>(
    KeyGeneration { random, key }: &KeyGeneration<'_>,
    out: &mut Secret<N>,
) -> Result<(), Refusal> {
    expect_message(ExpandedKey::<P>::generate(&mut Recorded(random), out)?.expose(), key)
}

/// With the check of the encoded key.
#[inline(always)]
pub fn encapsulate<P: ParameterSet, const N: usize>(
    input: &Encapsulation<'_>,
    out: &mut [u8; N],
) -> Result<(), Refusal> {
    let key = EncapsulationKey::<P>::new(input.key)?;
    let (shared, ciphertext) = key.encapsulate(&mut Recorded(input.random), out)?;
    expect_message(ciphertext, input.ciphertext)?;
    expect_shared(&shared, input.shared)
}

/// With the checks of the expanded key.
#[inline(always)]
pub fn decapsulate<P: ParameterSet>(input: &Decapsulation<'_>) -> Result<(), Refusal> {
    expect_shared(&ExpandedKey::<P>::new(input.key)?.decapsulate(input.ciphertext)?, input.shared)
}

pub fn both_sides(BothSides { random, shared }: &BothSides<'_>) -> Result<(), Refusal> {
    let mut rng = Recorded(random);
    let (mut outbound, mut inbound) = ([0; Hybrid::OFFER_LEN], [0; Hybrid::REPLY_LEN]);
    let (secret, offer) = Hybrid::offer(&mut rng, &mut outbound)?;
    let (responder, reply) = Hybrid::reply(offer, &mut rng, &mut inbound)?;
    let initiator = Hybrid::finish(secret, reply)?;
    expect_shared(&responder, shared)?;
    expect_shared(&initiator, shared)
}

pub fn hybrid_side(input: &Side<'_>) -> Result<(), Refusal> {
    side::<Hybrid, { Hybrid::OFFER_LEN }, { Hybrid::REPLY_LEN }>(input)
}
