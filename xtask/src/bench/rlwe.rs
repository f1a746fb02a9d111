//! The NewHope and Ding-style cases, their budgets and their inputs.
//!
//! An `-initiator` or `-responder` case is that whole side of an exchange. Its stack includes both
//! messages, and its flash both sides.

use anyhow::Result;
use pqmote_kex::KeyExchange;
use pqmote_rlwe::research::{DingParam1, DingParam3, NewHopeUsenix};
use pqmote_rlwe::{Cca, Cpa, ExpandedKey};
use pqmote_testkit::kex::Exchange;
use pqmote_testkit::{ReplayRng, SeededRng};

use super::cases::{ALL, Budget, Case, Samples};
use crate::firmware::{OptLevel, Sample};

const EXCHANGES: u64 = 8;
pub const INITIATOR: usize = 0;
pub const RESPONDER: usize = 1;

const DECAPS: Case = Case {
    name: "newhope1024cca-decaps",
    profile: "fast",
    program: "newhope1024cca-decaps",
    opt: OptLevel::Size,
    inputs: decapsulations,
    boards: ALL,
    budgets: &[Budget { board: "qemu-m4", limits: [1_490_000, 8_000, 24_000] }],
};

const RAM_PER_SIDE: &[Budget] =
    &[Budget { board: "qemu-m4", limits: [u64::MAX, 100_000, u64::MAX] }];

macro_rules! cases {
    ($($program:literal: $scheme:ty, $budgets:expr;)*) => {
        &[DECAPS, $(
            side::<$scheme, INITIATOR>(concat!($program, "-initiator"), $program, $budgets),
            side::<$scheme, RESPONDER>(concat!($program, "-responder"), $program, $budgets),
        )*]
    };
}

pub const CASES: &[Case] = cases! {
    "newhope512cpa": Cpa<512>, &[];
    "newhope1024cpa": Cpa<1024>, &[];
    "newhope512cca": Cca<512>, &[];
    "newhope1024cca": Cca<1024>, &[];
    "newhope-usenix": NewHopeUsenix, &[];
    "ding-param1": DingParam1, &[];
    "ding-param3": DingParam3, RAM_PER_SIDE;
};

const fn side<K: KeyExchange, const ROLE: usize>(
    name: &'static str,
    program: &'static str,
    budgets: &'static [Budget],
) -> Case {
    let inputs = || {
        let sample = |seed| Ok(seeded_sides::<K>(seed)?[ROLE].clone());
        Samples::seeded(EXCHANGES, sample)
    };
    Case { name, program, inputs, budgets, boards: &["qemu-m4"], ..DECAPS }
}

/// The initiator's and the responder's sample of an exchange that the host runs.
pub fn seeded_sides<K: KeyExchange>(seed: u64) -> Result<[Sample; 2]> {
    let mut rng = SeededRng::new(seed);
    let random = [rng.bytes(64), rng.bytes(32)];
    let (mut offer, mut reply) = (vec![0; K::OFFER_LEN], vec![0; K::REPLY_LEN]);
    K::offer(&mut ReplayRng(&random[INITIATOR]), &mut offer)?;
    let (shared, _) = K::reply(&offer, &mut ReplayRng(&random[RESPONDER]), &mut reply)?;
    Ok(sides([&random[INITIATOR], &random[RESPONDER]], &offer, &reply, shared.expose()))
}

/// In the order of the fields that `benches/rig/firmware/src/rlwe.rs` reads.
pub fn sides(random: [&[u8]; 2], offer: &[u8], reply: &[u8], shared: &[u8]) -> [Sample; 2] {
    [
        [b"I", reply, random[INITIATOR], offer, shared].map(Vec::from).into(),
        [b"R", offer, random[RESPONDER], reply, shared].map(Vec::from).into(),
    ]
}

fn decapsulations() -> Result<Samples> {
    Samples::seeded(EXCHANGES, decapsulation)
}

/// An encoded key, a ciphertext, and what the host makes of it.
fn decapsulation(seed: u64) -> Result<Sample> {
    let Exchange { secret, reply, .. } = Exchange::<Cca<1024>>::new(seed);
    let key = secret
        .expand(&mut pqmote::Secret::<{ ExpandedKey::<1024>::LEN }>::zeroed())
        .expose()
        .to_vec();
    let shared = Cca::finish(secret, &reply)?.expose().to_vec();
    Ok(vec![key, reply, shared])
}
