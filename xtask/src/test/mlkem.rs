//! ML-KEM and the key-exchange example on the emulated boards.

use anyhow::{Result, ensure};
use pqmote::kex::KeyExchange;
use pqmote::mlkem::{MlKem512, MlKem768, MlKem1024};
use pqmote_testkit::vectors::files_under;
use pqmote_testkit::vectors::mlkem::{self, Check};
use pqmote_testkit::{ReplayRng, SeededRng};

use super::emulated;
use crate::bench::mlkem::both_sides;
use crate::firmware::{Firmware, OptLevel, Sample};

/// The example agrees on the key that the host gets from the same randomness.
pub fn example() -> Result<()> {
    let sample = both_sides(0)?;
    let mut other_randomness = sample.clone();
    other_randomness[0][0] ^= 1;
    for board in emulated() {
        let firmware = Firmware::build(board, "key-exchange", OptLevel::Size)?;
        let outcomes = firmware.run(&[sample.clone(), other_randomness.clone()])?;
        let refusals: Vec<_> = outcomes.iter().map(|outcome| outcome.refusal.as_deref()).collect();
        ensure!(refusals == [None, Some("SharedSecret")], "{}: {outcomes:?}", board.name);
        println!("{}: both sides agree on a key, in {} bytes", board.name, outcomes[0].stack);
    }
    Ok(())
}

/// The chips compute what the host does, and what the published vectors say.
pub fn known_answers() -> Result<()> {
    let (mut samples, mut is_valid): (Vec<_>, Vec<_>) = published()?.into_iter().unzip();
    for seed in 0..4 {
        for sample in [exchange::<MlKem512>, exchange::<MlKem768>, exchange::<MlKem1024>] {
            samples.push(sample(seed)?);
        }
        for sample in [rejection::<MlKem512>, rejection::<MlKem768>, rejection::<MlKem1024>] {
            samples.push(sample(seed)?);
        }
    }
    is_valid.resize(samples.len(), true);
    for board in emulated() {
        let outcomes =
            Firmware::build(board, "mlkem-known-answers", OptLevel::Size)?.run(&samples)?;
        for (number, (outcome, valid)) in outcomes.iter().zip(&is_valid).enumerate() {
            let as_expected = match &outcome.refusal {
                None => *valid,
                Some(why) => !valid && why.starts_with("Scheme"),
            };
            ensure!(as_expected, "{}, case {number}, valid: {valid}, got {outcome:?}", board.name);
        }
        println!("{}: {} ML-KEM cases agree", board.name, samples.len());
    }
    Ok(())
}

/// Both sides, for the `mlkem-known-answers` program.
pub fn exchange<K: KeyExchange>(seed: u64) -> Result<Sample> {
    let mut rng = SeededRng::new(seed);
    let (seed, message) = (rng.bytes(64), rng.bytes(32));
    let (mut offer, mut reply) = (vec![0; K::OFFER_LEN], vec![0; K::REPLY_LEN]);
    K::offer(&mut ReplayRng(&seed), &mut offer)?;
    let (shared, _) = K::reply(&offer, &mut ReplayRng(&message), &mut reply)?;
    Ok(vec![seed, message, offer, reply, shared.expose().into()])
}

/// The initiator alone, with an altered reply.
pub fn rejection<K: KeyExchange>(seed: u64) -> Result<Sample> {
    let mut sample = exchange::<K>(seed)?;
    sample[1].clear();
    sample[3][7] ^= 1;
    let (secret, _) = K::offer(&mut ReplayRng(&sample[0]), &mut vec![0; K::OFFER_LEN])?;
    sample[4] = K::finish(secret, &sample[3])?.expose().into();
    Ok(sample)
}

/// Samples, each with whether it must be accepted.
fn published() -> Result<Vec<(Sample, bool)>> {
    let mut samples = Vec::new();
    for path in super::published::find("ml-kem").map_or(Ok(Vec::new()), |it| files_under(&it))? {
        let cases = mlkem::read(&path)?.into_iter().flatten();
        samples.extend(cases.filter_map(|case| match case.check {
            Check::KeyGeneration { seed, public_key, .. } => {
                Some((vec![seed, vec![], public_key, vec![], vec![]], true))
            }
            Check::Encapsulation { public_key, message, ciphertext, shared } => {
                Some((vec![vec![], message, public_key, ciphertext, shared], true))
            }
            Check::Decapsulation { key, public_key, ciphertext, shared } => {
                let (key, public_key) =
                    key.seed.zip(public_key).or(key.expanded.map(|key| (key, vec![])))?;
                Some((vec![key, vec![], public_key, ciphertext, shared], true))
            }
            Check::PublicKey { key, valid } => {
                Some((vec![vec![], vec![0; 32], key, vec![], vec![]], valid))
            }
            Check::ExpandedKey { key, valid } => {
                Some((vec![key, vec![], vec![], vec![], vec![]], valid))
            }
            // These test how files are read, which is the host's job.
            Check::KeyFile { .. } => None,
        }));
    }
    Ok(samples)
}
