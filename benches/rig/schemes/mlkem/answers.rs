//! ML-KEM and its hybrid on the emulated boards.

use anyhow::{Context, Result};
use pqmote::kex::KeyExchange;
use pqmote::mlkem::{MlKem512, MlKem768, MlKem1024};
use pqmote_checks::answers::{self, Answer};
use pqmote_checks::boards::{emulated, with_m33};
use pqmote_checks::exchange::Transcript;
use pqmote_checks::published;
use pqmote_runner::{OptLevel, Program, Sample, program};
use pqmote_runtime::inputs::Decapsulation;
use pqmote_testkit::vectors::files_under;
use pqmote_testkit::vectors::mlkem::{self, Check};

use super::cases::{BOTH_SIDES, both_sides, encapsulation};
use super::inputs::{BothSides, Encapsulation, KnownAnswer};

pub const PROGRAM: Program = program!("mlkem-known-answers", "chip/answers", harness::run(check));

/// Both sides of the hybrid fit the smallest board, and get the host's key from its randomness.
pub fn both_sides_agree() -> Result<()> {
    let sample = both_sides(0)?;
    let input: BothSides = sample.read().context("it has this type")?;
    let other = BothSides { random: &pqmote_testkit::flipped(input.random, 0), ..input };
    let all = [Answer::new(input, None), Answer::new(other, Some("SharedSecret"))];
    emulated().try_for_each(|board| answers::check(board, BOTH_SIDES.program, OptLevel::Size, &all))
}

/// The chips compute what the host does, and what the published vectors say.
pub fn known_answers() -> Result<()> {
    let mut all = Vec::new();
    for path in published::find("ml-kem").map_or(Ok(Vec::new()), |it| files_under(&it))? {
        for case in mlkem::read(&path)?.iter().flatten() {
            all.extend(answer(&case.check).map(|answer| answer.of_case(&case.name)));
        }
    }
    for seed in 0..4 {
        for samples in [on_host::<MlKem512>, on_host::<MlKem768>, on_host::<MlKem1024>] {
            all.extend(samples(seed)?.map(Answer::from));
        }
    }
    with_m33().try_for_each(|board| answers::check(board, PROGRAM, OptLevel::Size, &all))
}

/// Both sides, and the initiator with an altered reply.
fn on_host<K: KeyExchange>(seed: u64) -> Result<[Sample; 3]> {
    let transcript = Transcript::seeded::<K>(seed)?;
    let reply = Sample::of(KnownAnswer::Reply { input: encapsulation(&transcript) });
    Ok([reply, initiator(&transcript), rejection::<K>(seed)?])
}

pub fn initiator(transcript: &Transcript) -> Sample {
    let Transcript { initiators_random: random, offer, reply, shared, .. } = transcript;
    Sample::of(KnownAnswer::Initiate { random, offer, reply, shared })
}

pub fn rejection<K: KeyExchange>(seed: u64) -> Result<Sample> {
    Ok(initiator(&Transcript::seeded::<K>(seed)?.altered::<K>(|reply| reply[7] ^= 1)?))
}

fn answer(check: &Check) -> Option<Answer> {
    let (input, is_valid) = match check {
        Check::KeyGeneration { seed, public_key, .. } => {
            (KnownAnswer::Offer { random: seed, offer: public_key }, true)
        }
        Check::Encapsulation { public_key: key, message: random, ciphertext, shared } => {
            (KnownAnswer::Reply { input: Encapsulation { key, random, ciphertext, shared } }, true)
        }
        Check::Decapsulation { key, public_key, ciphertext, shared } => {
            match (&key.seed, public_key) {
                (Some(random), Some(offer)) => {
                    (KnownAnswer::Initiate { random, offer, reply: ciphertext, shared }, true)
                }
                _ => {
                    let input = Decapsulation { key: key.expanded.as_ref()?, ciphertext, shared };
                    (KnownAnswer::Decapsulate { input }, true)
                }
            }
        }
        Check::PublicKey { key, valid } => (KnownAnswer::CheckOffer { offer: key }, *valid),
        Check::ExpandedKey { key, valid } => (KnownAnswer::CheckExpandedKey { key }, *valid),
        // These test how files are read, which is the host's job.
        Check::KeyFile { .. } => return None,
    };
    Some(Answer::new(input, (!is_valid).then_some("Scheme")))
}
