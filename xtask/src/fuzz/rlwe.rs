//! The corpus that `fuzz/fuzz_targets/rlwe.rs` starts from, in the layout that it describes.

use pqmote_kex::KeyExchange;
use pqmote_rlwe::research::{DingParam1, DingParam3, NewHopeUsenix};
use pqmote_rlwe::{Cca, Cpa};
use pqmote_testkit::ReplayRng;

pub(super) fn seeds() -> Vec<Vec<u8>> {
    let schemes = [
        exchange::<Cpa<512>>().1,
        exchange::<Cpa<1024>>().1,
        with_key::<512>(),
        with_key::<1024>(),
        exchange::<NewHopeUsenix>().1,
        exchange::<DingParam1>().1,
        exchange::<DingParam3>().1,
    ];
    let mut seeds = Vec::new();
    for (scheme, inputs) in (0..).zip(schemes) {
        seeds.extend(inputs.into_iter().map(|input| [vec![scheme], input].concat()));
    }
    seeds
}

fn exchange<K: KeyExchange>() -> (K::Secret, Vec<Vec<u8>>) {
    let mut rng = ReplayRng(&[7; 96]);
    let (mut offer, mut reply) = (vec![0; K::OFFER_LEN], vec![0; K::REPLY_LEN]);
    let (secret, _) = K::offer(&mut rng, &mut offer).expect("the buffer and the bytes suffice");
    _ = K::reply(&offer, &mut rng, &mut reply).expect("the offer is genuine");
    (secret, vec![offer, reply])
}

fn with_key<const N: usize>() -> Vec<Vec<u8>> {
    let (secret, mut inputs) = exchange::<Cca<N>>();
    inputs.push(secret.expand(&mut [0; 4096]).expect("every key fits").to_vec());
    inputs
}
