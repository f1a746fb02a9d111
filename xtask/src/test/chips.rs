//! Checks that build firmware, and run it on the emulated boards.

use anyhow::{Context, Result, bail, ensure};
use pqmote::lms::{Height, Params, Width};
use pqmote_boards::{BOARDS, Board};
use pqmote_testkit::lms::{TestKey, params};
use pqmote_testkit::vectors::{self, files_under};
use pqmote_testkit::{STANDARD_HASHES, SeededRng, with_hash};
use rayon::prelude::*;

use super::{emulated, published};
use crate::firmware::cycles::COUNTER_SLACK;
use crate::firmware::{Firmware, Footprint, OptLevel, Sample};

pub fn self_test() -> Result<()> {
    for board in BOARDS.iter().filter(|board| board.is_emulated()) {
        let log = Firmware::build(board, "self-test", OptLevel::Speed)?.run_alone()?;
        let words: Vec<_> = log.iter().flat_map(|line| line.split(' ')).collect();
        let ["kernel", kernel, "calibration", nops, stack] = words[..] else {
            bail!("{}: unexpected log {log:?}", board.name)
        };
        println!(
            "{}: kernel {kernel} agrees with sha2, Keccak with sha3; 10000 nops read {nops}, 512 bytes read {stack}",
            board.name
        );
        ensure!(kernel == board.kernel, "the kernel should be {}", board.kernel);
        ensure!(nops.parse::<u64>()?.abs_diff(10_000) <= COUNTER_SLACK, "the counter is off");
        // The call to the calibration routine may push a frame record.
        ensure!((512..=512 + 16).contains(&stack.parse::<u64>()?), "the stack meter is off");
    }
    Ok(())
}

/// A sample for the `known-answers` program, and whether it must be accepted.
type Answer = (Sample, bool);

pub fn known_answers() -> Result<()> {
    let mut answers = host_answers();
    if let Some(folder) = published::find("lms") {
        for path in files_under(&folder)? {
            answers.extend(
                vectors::lms::read(&path)?.into_iter().flatten().flat_map(published_answers),
            );
        }
    }
    let (samples, expected): (Vec<_>, Vec<_>) = answers.into_iter().unzip();

    let programs: Vec<_> = emulated()
        .map(|board| Firmware::build(board, "known-answers", OptLevel::Size))
        .collect::<Result<_>>()?;
    programs.par_iter().try_for_each(|firmware| {
        let board = firmware.board.name;
        for (number, (outcome, valid)) in firmware.run(&samples)?.iter().zip(&expected).enumerate()
        {
            let as_expected = match &outcome.refusal {
                None => *valid,
                Some(why) => !valid && why.starts_with("Verify"),
            };
            ensure!(as_expected, "{board}, case {number}, valid: {valid}, got {outcome:?}");
        }
        println!("{board}: {} LMS cases agree", samples.len());
        Ok(())
    })
}

/// What the host computes with the portable hashes, for each hash and width.
fn host_answers() -> Vec<Answer> {
    let mut shapes = Vec::from_iter(Width::ALL.iter().map(|width| params(&[(5, width.get())])));
    shapes.extend([
        Params::bare(shapes[2].levels()[0]),
        params(&[(5, 2), (5, 4)]),
        params(&[(5, 4); 8]),
    ]);
    let (mut answers, mut rng) = (Vec::new(), SeededRng::new(2));
    for (hash, shape) in
        STANDARD_HASHES.into_iter().flat_map(|hash| shapes.iter().map(move |shape| (hash, *shape)))
    {
        let (seed, message) = (rng.bytes(hash.output_len()), rng.bytes(answers.len()));
        let (key, signature) = with_hash!(hash, |hash| {
            let mut key = TestKey::from_seed(hash, shape, [7; 16], seed.clone());
            (key.public_key(), key.sign_at(shape.capacity() * 2 / 3, &message))
        });
        let sample = |message: &[u8], signature: &[u8], seed: &[u8]| {
            [&key[..], message, signature, seed].map(Vec::from).into()
        };
        answers.push((
            sample(&message, &signature, if is_cheap_to_sign(&shape) { &seed } else { &[] }),
            true,
        ));
        answers.push((sample(b"another message", &signature, &[]), false));
        answers.push((sample(&message, &signature[..signature.len() - 1], &[]), false));
    }
    answers
}

/// Every signature that has no seed. Of the others, one per key, signed again if that is cheap.
fn published_answers(case: vectors::lms::Case) -> Vec<Answer> {
    let count = if case.secret.is_some() { 1 } else { usize::MAX };
    let seed =
        case.secret.filter(|secret| is_cheap_to_sign(&secret.params)).map(|secret| secret.seed);
    let answer = |signed: vectors::lms::Signed| {
        let seed = seed.clone().filter(|_| signed.randomiser.is_none()).unwrap_or_default();
        (vec![case.public_key.clone(), signed.message, signed.signature, seed], signed.valid)
    };
    case.signatures.into_iter().take(count).map(answer).collect()
}

/// Whether an emulated Cortex-M0 can make the key in seconds, and hold the signature.
fn is_cheap_to_sign(params: &Params) -> bool {
    matches!(params.levels(), [only] if only.height == Height::H5 && only.width == Width::W2)
}

/// Looks for each hash's round constants: they must be in its own firmware, and not in the other's.
pub fn only_the_named_hash_is_linked() -> Result<()> {
    let sha256 = [0x428a_2f98_u32, 0x7137_4491].map(u32::to_le_bytes).concat();
    // The constant of round 3, 0x8000_0000_8000_8000, as its even and its odd bits.
    let keccak = [0, 0x8000_8080_u32].map(u32::to_le_bytes).concat();
    let board = Board::named("qemu-m4").context("no qemu-m4")?;
    for (program, expected) in
        [("lms-verify", [true, false]), ("lms-verify-shake256", [false, true])]
    {
        let image = Footprint::measure(board, program, OptLevel::Size)?.image;
        let found =
            [&sha256[..], &keccak].map(|constant| image.windows(8).any(|bytes| bytes == constant));
        ensure!(found == expected, "{program}: SHA-256 and Keccak are linked: {found:?}");
    }
    Ok(())
}
