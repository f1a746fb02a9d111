//! LMS on the emulated boards, against the host and the published vectors.

use anyhow::{Result, ensure};
use pqmote::lms::{Height, Params, Width};
use pqmote_checks::answers::{self, Answer};
use pqmote_checks::{boards, published};
use pqmote_runner::{Footprint, OptLevel, Program, program};
use pqmote_runtime::inputs::Verification;
use pqmote_testkit::lms::{TestKey, params};
use pqmote_testkit::vectors::{self, files_under};
use pqmote_testkit::{STANDARD_HASHES, SeededRng, with_hash};

use super::cases::{WITH_SHA256, WITH_SHAKE256};
use super::inputs::KnownAnswer;

pub const PROGRAM: Program =
    program!("lms-known-answers", "chip/ram_index chip/answers", harness::run(check));

pub fn check() -> Result<()> {
    let mut all = host_answers();
    for path in published::find("lms").map_or(Ok(Vec::new()), |it| files_under(&it))? {
        all.extend(vectors::lms::read(&path)?.into_iter().flatten().flat_map(published_answers));
    }
    boards::emulated().try_for_each(|board| answers::check(board, PROGRAM, OptLevel::Size, &all))
}

fn answer(signed: Verification<'_>, seed: &[u8], is_valid: bool) -> Answer {
    Answer::new(KnownAnswer { signed, seed }, (!is_valid).then_some("Verify"))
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
        let signed = Verification { key: &key, message: &message, signature: &signature };
        answers.extend([
            answer(signed, if is_cheap_to_sign(&shape) { &seed } else { &[] }, true),
            answer(Verification { message: b"another message", ..signed }, &[], false),
            answer(
                Verification { signature: &signature[..signature.len() - 1], ..signed },
                &[],
                false,
            ),
        ]);
    }
    answers
}

/// Every signature that has no seed. Of the others, one per key, signed again if that is cheap.
fn published_answers(case: vectors::lms::Case) -> Vec<Answer> {
    let count = if case.secret.is_some() { 1 } else { usize::MAX };
    let seed =
        case.secret.filter(|secret| is_cheap_to_sign(&secret.params)).map(|secret| secret.seed);
    let of = |it: &vectors::lms::Signed| {
        let seed = seed.as_deref().filter(|_| it.randomiser.is_none()).unwrap_or_default();
        let (key, message, signature) = (&case.public_key, &it.message, &it.signature);
        answer(Verification { key, message, signature }, seed, it.valid)
    };
    case.signatures.iter().take(count).map(of).collect()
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
    let board = boards::named("qemu-m4")?;
    for (program, expected) in [(WITH_SHA256, [true, false]), (WITH_SHAKE256, [false, true])] {
        let image = Footprint::measure(board, program, OptLevel::Size)?.image;
        let found =
            [&sha256[..], &keccak].map(|constant| image.windows(8).any(|bytes| bytes == constant));
        ensure!(found == expected, "{}: SHA-256 and Keccak are linked: {found:?}", program.name);
    }
    Ok(())
}
