//! What the checks of constant time trace and disassemble.

use anyhow::{Result, bail};
use pqmote::mldsa::{ExpandedKey, MlDsa44, MlDsa65, MlDsa87, Mu, ParameterSet};
use pqmote::sig::Context;
use shake::{ExtendableOutput, Shake256};

use pqmote_checks::timing::{Row, Timing};
use pqmote_runner::{OptLevel, Sample};
use pqmote_runtime::inputs::Signing;

use super::answers;
use super::cases::{GENERATE, Hedged, SIGN, expanded_key};
use super::inputs::{KnownAnswer, Set, Task};

pub const TIMING: Timing = Timing {
    rows: ROWS,
    every_set: &[answers::PROGRAM],
    one_set: &[SIGN.program],
    short_multiply: &[answers::PROGRAM],
    ..Timing::NONE
};

/// The first drops bytes that are never used, and the second writes the finished signature.
const PUBLIC_IN_SIGNING: &[&str] = &["reject_positions_above", "HintBits7publish"];

/// These differ from ML-DSA-44 in their constants, so one core traces them.
const fn larger_set(samples: fn() -> Result<Vec<Sample>>) -> Row {
    Row {
        public: PUBLIC_IN_SIGNING,
        runs_on: |board, _| board == "qemu-m3",
        ..Row::new(answers::PROGRAM, samples).path_only()
    }
}

const ROWS: &[Row] = &[
    Row {
        public: PUBLIC_IN_SIGNING,
        has_dsp_kernel: true,
        // One level on each core: a trace takes seconds.
        runs_on: |board, opt| {
            matches!(
                (board, opt.name()),
                ("qemu-m0", "s") | ("qemu-m3" | "qemu-m4" | "qemu-rv32", "3")
            )
        },
        ..Row::new(SIGN.program, || {
            (0..2).map(|n| Ok(Sample::of(accepted_at_once::<MlDsa44>(n)?.signing()))).collect()
        })
    },
    larger_set(|| from_mu::<MlDsa65>(Set::MlDsa65)).of("signing at 65"),
    larger_set(|| from_mu::<MlDsa87>(Set::MlDsa87)).of("signing at 87"),
    // Two seeds give two matrices. Signing covers the products, and the transforms.
    Row {
        public: &["reject_nibbles", "multiply_add_entry"],
        unwatched: &["keccak", "3ntt"],
        runs_on: |board, opt| board == "qemu-m3" && opt == OptLevel::Speed,
        ..Row::new(GENERATE.program, || GENERATE.first_samples(2))
    },
];

/// A signature that needs one attempt, which runs all the code that a rejected one does. Every key
/// gets the same ρ, so that the matrix is sampled in the same way.
fn accepted_at_once<P: ParameterSet>(number: u64) -> Result<Hedged> {
    let mut key = expanded_key::<P>(number);
    key[..32].fill(0);
    for message in 100 * number..100 * (number + 1) {
        let sample = Hedged::new::<P>(key.clone(), message)?;
        if is_first_attempt::<P>(&sample)? {
            return Ok(sample);
        }
    }
    bail!("no signature came from a first attempt")
}

fn from_mu<P: ParameterSet>(set: Set) -> Result<Vec<Sample>> {
    let sample = |number| {
        let signed = accepted_at_once::<P>(number)?;
        let mu = mu::<P>(&signed.key, &signed.message)?;
        let input = Signing { message: mu.as_bytes(), ..signed.signing() };
        Ok(Sample::of(KnownAnswer { set, task: Task::SignMu { input } }))
    };
    (0..2).map(sample).collect()
}

fn mu<P: ParameterSet>(key: &[u8], message: &[u8]) -> Result<Mu> {
    let mut mu = ExpandedKey::<P>::new(key)?.key_hash().mu_hasher(Context::EMPTY);
    mu.update(message);
    Ok(mu.finish())
}

/// Whether z starts within β of the first attempt's y.
fn is_first_attempt<P: ParameterSet>(
    Hedged { key, message, random, signature }: &Hedged,
) -> Result<bool> {
    // The bytes before z, the bits in a field of y or z, and β (table 1).
    let (start, bits, beta) = match P::SIGNATURE_LEN {
        MlDsa44::SIGNATURE_LEN => (32, 18, 78),
        MlDsa65::SIGNATURE_LEN => (48, 20, 196),
        _ => (64, 20, 120),
    };
    // ρ″, and then a counter of zero.
    let (mu, mut seed, mut y) = (mu::<P>(key, message)?, [0; 66], [0; 16]);
    Shake256::digest_xof([&key[32..64], random, mu.as_bytes()].concat(), &mut seed[..64]);
    Shake256::digest_xof(seed, &mut y);
    let [y, z] = [y, signature[start..][..16].try_into()?].map(u128::from_le_bytes);
    let field = |fields: u128, index: u32| fields >> (bits * index) & ((1 << bits) - 1);
    Ok((0..6).all(|index| field(y, index).abs_diff(field(z, index)) <= beta))
}
