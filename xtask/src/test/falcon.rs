//! Falcon's verdicts on the chips.

use anyhow::{Context, Result, ensure};
use pqmote::falcon::{Falcon512, Falcon1024, Form, ParameterSet};
use pqmote_boards::Board;
use pqmote_testkit::falcon::{solve_for_key, with_norm};
use pqmote_testkit::vectors::falcon::Case;
use pqmote_testkit::vectors::kat;

use crate::bench::falcon::falcon;
use crate::firmware::{Firmware, OptLevel, Sample};

/// The benchmarks' programs, on published signatures and on both sides of the norm's bound.
pub fn known_answers() -> Result<()> {
    run_set::<Falcon512>(34_034_726, &["qemu-m0", "qemu-m3", "qemu-m4", "qemu-rv32"])?;
    run_set::<Falcon1024>(70_265_242, &["qemu-m4", "qemu-rv32"])
}

fn run_set<P: ParameterSet>(bound: u32, boards: &[&str]) -> Result<()> {
    let (samples, expected): (Vec<_>, Vec<_>) = answers::<P>(bound)?.into_iter().unzip();
    let program = format!("falcon{}-verify", P::N);
    for name in boards {
        let board = Board::named(name).with_context(|| format!("no {name}"))?;
        let outcomes = Firmware::build(board, &program, OptLevel::Speed)?.run(&samples)?;
        let refusals: Vec<_> = outcomes.iter().map(|outcome| outcome.refusal.as_deref()).collect();
        ensure!(refusals == expected, "{program} on {name}: {refusals:?}, not {expected:?}");
        println!("{name}: {} cases of {program} agree", samples.len());
    }
    Ok(())
}

/// Samples, each with the refusal that it must get.
fn answers<P: ParameterSet>(bound: u32) -> Result<Vec<(Sample, Option<&'static str>)>> {
    let padded = |key, message, mut signature: Vec<u8>| {
        signature.resize(P::PADDED_SIGNATURE_LEN, 0);
        vec![key, message, signature]
    };
    let at_norm = |norm: u32| {
        let (key, signature) = solve_for_key(b"", &with_norm(norm - 2047 * 2047, P::N), -2047);
        padded(key, Vec::new(), signature)
    };
    let mut answers = vec![
        (falcon::<P>(0, Form::Padded)?, None),
        (falcon::<P>(0, Form::Compressed)?, Some("Malformed(Truncated)")),
        (at_norm(bound), None),
        (at_norm(bound + 1), Some("Mismatch")),
    ];
    if let Some(file) = super::published::find(&format!("falcon/falcon{}-KAT.rsp", P::N)) {
        for record in kat::read(&file)? {
            let Case { public_key, message, signature, .. } = Case::from_record(&record)?;
            if signature.len() <= P::PADDED_SIGNATURE_LEN {
                answers.push((padded(public_key, message, signature), None));
            }
        }
    }
    Ok(answers)
}
