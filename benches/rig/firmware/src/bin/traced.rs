//! Operations on secrets that the constant-time check traces, and that no benchmark runs alone.
//!
//! A sample is a task, what was received, the secret, what must come of it, and the shared secret.

#![no_std]
#![no_main]

use pqmote::hash::Sha256;
use pqmote::kex::KeyExchange;
use pqmote::lms::{Height, Level, Params, PrivateKey, Width};
use pqmote::mlkem::X25519MlKem768 as Hybrid;
use pqmote::rlwe::ExpandedKey;
use pqmote_firmware::kex::{Refusal, expect_message, expect_shared};
use pqmote_firmware::rlwe::side;

fn run(fields: &[&[u8]; 5]) -> Result<(), Refusal> {
    match fields[0] {
        b"L" => lms_leaf(fields).ok_or(Refusal::Message),
        b"N" => newhope512_decapsulation(fields),
        _ => hybrid(fields),
    }
}

/// Computes one leaf into a cache that has room for the whole tree.
#[inline(never)]
fn lms_leaf([_, _, seed, expected, _]: &[&[u8]; 5]) -> Option<()> {
    let (params, mut cache) = (Params::hss(&[Level::new(Height::H5, Width::W2)]).ok()?, [0; 2064]);
    let mut key = PrivateKey::from_seed(Sha256, params, &[0; 16], seed).ok()?;
    key.attach_cache(&mut cache).ok()?;
    key.prepare(0, 1).ok()?;
    expect_message(key.cache(), expected).ok()
}

#[inline(never)]
fn newhope512_decapsulation([_, reply, key, _, shared]: &[&[u8]; 5]) -> Result<(), Refusal> {
    expect_shared(&ExpandedKey::<512>::new(key)?.decapsulate(reply)?, shared)
}

#[inline(never)]
fn hybrid(fields: &[&[u8]; 5]) -> Result<(), Refusal> {
    side::<Hybrid, { Hybrid::OFFER_LEN }, { Hybrid::REPLY_LEN }>(fields)
}

pqmote_firmware::program!(run);
