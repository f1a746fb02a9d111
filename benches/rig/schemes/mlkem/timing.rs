//! What the checks of constant time trace and disassemble.

use anyhow::Result;
use pqmote::Secret;
use pqmote::kex::KeyExchange;
use pqmote::mlkem::{
    ExpandedKey, MlKem512, MlKem768, MlKem1024, ParameterSet, SEED_LEN, X25519MlKem768,
};
use pqmote_checks::exchange::{Transcript, genuine_and_altered};
use pqmote_checks::timing::{Family, Row, Timing};
use pqmote_runner::{OptLevel, Program, Sample, program};
use pqmote_runtime::inputs::Decapsulation;
use sha3::{Digest, Sha3_256};

use super::answers::{self, initiator, rejection};
use super::cases::{BOTH_SIDES, DECAPSULATE, ENCAPSULATE, GENERATE};
use super::inputs::KnownAnswer;

const HYBRID: Program =
    program!("x25519mlkem768-side", "chip/operations", harness::run(hybrid_side));

pub const TIMING: Timing = Timing {
    rows: ROWS,
    every_set: &[answers::PROGRAM, BOTH_SIDES.program, HYBRID],
    one_set: &[GENERATE.program, ENCAPSULATE.program, DECAPSULATE.program],
    short_multiply: &[answers::PROGRAM, HYBRID],
    ..Timing::NONE
};

/// A seed decides both the secret and the matrix, so the sampling of the matrix is left out.
const fn seeded(program: Program, samples: fn() -> Result<Vec<Sample>>) -> Row {
    Row { public: &["reject_until_full"], ..Row::new(program, samples) }
}

const ROWS: &[Row] = &[
    seeded(GENERATE.program, || GENERATE.first_samples(2)),
    seeded(ENCAPSULATE.program, || ENCAPSULATE.first_samples(2)).with_dsp_kernel(),
    Row {
        has_dsp_kernel: true,
        unwatched: &["keccak_f1600", "reject_until_full"],
        ..Row::new(DECAPSULATE.program, || {
            decapsulations::<MlKem768, { MlKem768::EXPANDED_KEY_LEN }>(|input| Sample::of(input))
        })
    },
    Row::new(answers::PROGRAM, expanded::<MlKem512, { MlKem512::EXPANDED_KEY_LEN }>)
        .of("512, expanded")
        .path_only(),
    Row::new(answers::PROGRAM, expanded::<MlKem1024, { MlKem1024::EXPANDED_KEY_LEN }>)
        .of("1024, expanded")
        .path_only(),
    seeded(answers::PROGRAM, from_a_seed::<MlKem512>).of("512, from a seed").on_shared_build(),
    seeded(answers::PROGRAM, from_a_seed::<MlKem1024>).of("1024, from a seed").on_shared_build(),
    // Two scalar multiplications take long, so CI traces one core for each kind of multiply.
    Row {
        runs_on: |board, opt| opt == OptLevel::Speed || ["qemu-m3", "qemu-m4"].contains(&board),
        ..seeded(HYBRID, genuine_and_altered::<X25519MlKem768>).path_only()
    },
];

fn decapsulations<P: ParameterSet + KeyExchange, const LEN: usize>(
    sample: fn(Decapsulation<'_>) -> Sample,
) -> Result<Vec<Sample>> {
    let mut storage = Secret::<LEN>::zeroed();
    let family = Family {
        key: ExpandedKey::<P>::from_seed(&[1; SEED_LEN], &mut storage).expose().into(),
        modulus: 3329,
        hash: |public_key| Sha3_256::digest(public_key).into(),
        decapsulate: |key, ciphertext| Ok(ExpandedKey::<P>::new(key)?.decapsulate(ciphertext)?),
    };
    family.decapsulations::<P>(sample)
}

fn expanded<P: ParameterSet + KeyExchange, const LEN: usize>() -> Result<Vec<Sample>> {
    decapsulations::<P, LEN>(|input| Sample::of(KnownAnswer::Decapsulate { input }))
}

/// The initiator, with a genuine reply and with an altered one.
fn from_a_seed<K: KeyExchange>() -> Result<Vec<Sample>> {
    Ok(vec![initiator(&Transcript::seeded::<K>(0)?), rejection::<K>(1)?])
}
