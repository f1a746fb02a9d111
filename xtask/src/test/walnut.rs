//! WalnutDSA on the emulated boards: the kernel against its twin, and verdicts against the host's.

use anyhow::{Result, bail};
use pqmote::braid::walnut::{Nist128, Nist256, ParameterSet, SingleBraid};
use pqmote_testkit::SeededRng;
use pqmote_testkit::vectors::cases::read;
use pqmote_testkit::vectors::walnut::SignatureCase;
use pqmote_testkit::walnut::Signed;

use super::emulated;
use crate::firmware::{Firmware, OptLevel, Sample};

pub fn on_every_board() -> Result<()> {
    let verifiers = [
        ("walnut-verify", answers::<SingleBraid>("single_braid")?),
        ("walnut-nist1-128-verify", answers::<Nist128>("nist1_128")?),
        ("walnut-nist1-256-verify", answers::<Nist256>("nist1_256")?),
    ];
    let self_test = ("walnut-self-test", kernel_cases());
    for board in emulated() {
        // Elsewhere the twin is the kernel.
        let self_test = (board.kernel == "thumb2").then_some(&self_test);
        for (program, answers) in verifiers.iter().chain(self_test) {
            let (samples, expected): (Vec<_>, Vec<_>) = answers.iter().cloned().unzip();
            let outcomes = Firmware::build(board, program, OptLevel::Size)?.run(&samples)?;
            let is_wrong =
                |number: &usize| outcomes[*number].refusal.is_none() != expected[*number];
            let wrong = (0..samples.len()).find(is_wrong);
            if let Some(number) = wrong {
                bail!("{program} on {}, case {number}: got {:?}", board.name, outcomes[number]);
            }
            println!("{}: {} cases of {program} agree", board.name, samples.len());
        }
    }
    Ok(())
}

/// Samples, each with whether it must be accepted: the host's signatures, and any published ones.
fn answers<V: ParameterSet>(file: &str) -> Result<Vec<(Sample, bool)>> {
    let mut answers = Vec::new();
    let mut add = |key: &[u8], message: &[u8], signature: &[u8], valid| {
        answers.push(([key, V::digest(message).as_ref(), signature].map(Vec::from).into(), valid));
    };
    for Signed { public_key, message, signature, .. } in (0..8).map(Signed::seeded::<V>) {
        add(&public_key, &message, &signature, true);
        add(&public_key, b"another message", &signature, false);
        add(&public_key, &message, &signature[..signature.len() - 1], false);
    }
    if let Some(path) = super::published::find(&format!("walnut/{file}.json")) {
        for case in read::<SignatureCase>(&path)? {
            let case = case?;
            case.msg.iter().for_each(|message| add(&case.pk, message, &case.sig, true));
            case.rejects.iter().for_each(|reject| add(&case.pk, &reject.msg, &reject.sig, false));
        }
    }
    Ok(answers)
}

/// Every pair of edge values and seeded ones, as states and as letters. Another kernel's name must
/// be refused.
fn kernel_cases() -> Vec<(Sample, bool)> {
    const STATE_LEN: usize = 9 * 8;

    let mut rng = SeededRng::new(3);
    let mut letters = rng.bytes(4 * 64);
    for nibble in 0..16_u32 {
        letters.extend([nibble << 28, nibble, nibble * 0x1111_1111].map(u32::to_le_bytes).concat());
    }
    let edges = [0x00, 0xFF, 0x80, 0x7F, 0x01].map(|byte| vec![byte; STATE_LEN]);
    let states = edges.into_iter().chain((0..64).map(|_| rng.bytes(STATE_LEN)));
    let mut cases: Vec<_> =
        states.map(|state| (vec![b"thumb2".into(), state, letters.clone()], true)).collect();
    cases.push((vec![b"portable".into(), vec![0; STATE_LEN], letters], false));
    cases
}
