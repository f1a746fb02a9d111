//! The rows of NewHope and of the exchanges with reconciliation.

use anyhow::{Result, ensure};
use pqmote::Secret;
use pqmote_kex::KeyExchange;
use pqmote_rlwe::hazmat::DingMiniature;
use pqmote_rlwe::research::NewHopeUsenix;
use pqmote_rlwe::{Cca, Cpa, ExpandedKey};
use pqmote_testkit::kex::Exchange;
use pqmote_testkit::{ReplayRng, SeededRng};
use shake::{ExtendableOutput, Shake256};

use super::Row;
use super::same_matrix::Family;
use crate::bench::rlwe::{INITIATOR, RESPONDER, seeded_sides, sides};
use crate::firmware::Sample;

/// A seed decides both the secret and the polynomial `a`, so the sampling of `a` is left out.
const fn newhope(program: &'static str, samples: fn() -> Result<Vec<Sample>>) -> Row {
    Row { public: &["7uniform6sample"], ..Row::new(program, samples) }
}

/// Addresses are slow to log, so only the fewest operations that reach every sampler, transform and
/// reconciliation have them compared.
pub const ROWS: &[Row] = &[
    Row {
        unwatched: &["keccak_f1600", "7uniform6sample"],
        ..Row::new("newhope1024cca-decaps", decapsulations::<1024, { ExpandedKey::<1024>::LEN }>)
    },
    Row::new("traced", decapsulations_at_512).of("NewHope512-CCA").path_only(),
    newhope("newhope512cca", initiators::<Cca<512>>).path_only(),
    newhope("newhope1024cca", initiators::<Cca<1024>>).path_only(),
    newhope("newhope512cpa", initiators::<Cpa<512>>).on_shared_build(),
    newhope("newhope1024cpa", initiators::<Cpa<1024>>).path_only(),
    newhope("newhope-usenix", responders::<NewHopeUsenix>).on_shared_build(),
    // A real size runs tens of millions of instructions, and does not fit `qemu-m0`.
    Row {
        public: &["6expand7uniform", "8encoding13check_reduced"],
        ..Row::new("ding-miniature", responders::<DingMiniature>)
    },
];

fn responders<K: KeyExchange>() -> Result<Vec<Sample>> {
    (0..2).map(|seed| Ok(seeded_sides::<K>(seed)?[RESPONDER].clone())).collect()
}

/// Under different secrets, a genuine reply and one that is altered at both ends.
pub fn initiators<K: KeyExchange>() -> Result<Vec<Sample>> {
    let sample = |(seed, is_genuine): (u64, bool)| {
        let mut rng = SeededRng::new(seed);
        let (random, mut offer, mut reply) =
            (rng.bytes(96), vec![0; K::OFFER_LEN], vec![0; K::REPLY_LEN]);
        let (secret, _) = K::offer(&mut ReplayRng(&random), &mut offer)?;
        let (sent, _) = K::reply(&offer, &mut rng, &mut reply)?;
        if !is_genuine {
            reply[..64].fill(0);
            reply[K::REPLY_LEN - 1] ^= 1;
        }
        let shared = K::finish(secret, &reply)?;
        ensure!((shared == sent) == is_genuine, "sample {seed} is not what it should be");
        Ok(sides([&random, &[]], &offer, &reply, shared.expose())[INITIATOR].clone())
    };
    (0..).zip([true, false]).map(sample).collect()
}

fn decapsulations<const N: usize, const LEN: usize>() -> Result<Vec<Sample>> {
    let mut storage = Secret::<LEN>::zeroed();
    let family = Family {
        key: Exchange::<Cca<N>>::new(0).secret.expand(&mut storage).expose().into(),
        modulus: 12289,
        hash: |public_key| {
            let mut hash = [0; 32];
            Shake256::digest_xof(public_key, &mut hash);
            hash
        },
        decapsulate: |key, reply| Ok(ExpandedKey::<N>::new(key)?.decapsulate(reply)?),
    };
    family.decapsulations::<Cca<N>>()
}

/// In the fields that the program `traced` takes.
fn decapsulations_at_512() -> Result<Vec<Sample>> {
    let fields =
        |it: Sample| vec![b"N".into(), it[1].clone(), it[0].clone(), vec![], it[2].clone()];
    Ok(decapsulations::<512, { ExpandedKey::<512>::LEN }>()?.into_iter().map(fields).collect())
}
