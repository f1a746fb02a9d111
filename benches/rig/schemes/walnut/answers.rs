//! WalnutDSA on the emulated boards: the kernel against its twin, and verdicts against the host's.

use anyhow::Result;
use pqmote::braid::walnut::{Nist128, Nist256, ParameterSet, SingleBraid};
use pqmote_testkit::SeededRng;
use pqmote_testkit::vectors::cases::read;
use pqmote_testkit::vectors::walnut::SignatureCase;
use pqmote_testkit::walnut::Signed;

use pqmote_checks::answers::{self, Answer};
use pqmote_checks::boards::emulated;
use pqmote_runner::{OptLevel, Program, program};
use pqmote_runtime::inputs::Verification;

use super::cases::{VERIFY, VERIFY_128, VERIFY_256};
use super::inputs::KernelTest;

pub const KERNEL: Program = program!("walnut-self-test", "chip/operations", harness::run(compare));

pub fn check() -> Result<()> {
    let verifiers = [
        (VERIFY, answers::<SingleBraid>("single_braid")?),
        (VERIFY_128, answers::<Nist128>("nist1_128")?),
        (VERIFY_256, answers::<Nist256>("nist1_256")?),
    ];
    let self_test = (KERNEL, kernel_cases());
    for board in emulated() {
        // Elsewhere the twin is the kernel.
        let self_test = (board.kernel == "thumb2").then_some(&self_test);
        for (program, all) in verifiers.iter().chain(self_test) {
            answers::check(board, *program, OptLevel::Size, all)?;
        }
    }
    Ok(())
}

/// The host's signatures, and any published ones.
fn answers<V: ParameterSet>(file: &str) -> Result<Vec<Answer>> {
    let mut answers = Vec::new();
    let mut add = |key: &[u8], message: &[u8], signature: &[u8], is_valid: bool| {
        let digest = V::digest(message);
        let input = Verification { key, message: digest.as_ref(), signature };
        answers.push(Answer::new(input, (!is_valid).then_some("")));
    };
    for Signed { public_key, message, signature, .. } in (0..8).map(Signed::seeded::<V>) {
        add(&public_key, &message, &signature, true);
        add(&public_key, b"another message", &signature, false);
        add(&public_key, &message, &signature[..signature.len() - 1], false);
    }
    if let Some(path) = pqmote_checks::published::find(&format!("walnut/{file}.json")) {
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
fn kernel_cases() -> Vec<Answer> {
    const STATE_LEN: usize = 9 * 8;

    let mut rng = SeededRng::new(3);
    let mut letters = rng.bytes(4 * 64);
    for nibble in 0..16_u32 {
        letters.extend([nibble << 28, nibble, nibble * 0x1111_1111].map(u32::to_le_bytes).concat());
    }
    let edges = [0x00, 0xFF, 0x80, 0x7F, 0x01].map(|byte| vec![byte; STATE_LEN]);
    let states = edges.into_iter().chain((0..64).map(|_| rng.bytes(STATE_LEN)));
    let test = KernelTest { kernel: b"thumb2", state: &[0; STATE_LEN], letters: &letters };
    let other =
        Answer::new(KernelTest { kernel: b"portable", ..test }, Some("this build has another"));
    states
        .map(|state| Answer::new(KernelTest { state: &state, ..test }, None))
        .chain([other])
        .collect()
}
