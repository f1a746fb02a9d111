//! Falcon's verdicts on the chips.

use anyhow::Result;
use pqmote::falcon::{Falcon512, Falcon1024, Form, ParameterSet, SigningKey};
use pqmote::sig::Context;
use pqmote_checks::answers::{self, Answer};
use pqmote_checks::signature::Signed;
use pqmote_checks::{bench, boards, published};
use pqmote_runtime::inputs::Verification;
use pqmote_testkit::SeededRng;
use pqmote_testkit::falcon::{solve_for_key, with_norm};
use pqmote_testkit::sig::sign;
use pqmote_testkit::vectors::falcon::Case;
use pqmote_testkit::vectors::kat;

use super::cases::{VERIFY_512, VERIFY_1024};

/// The benchmarks' programs, on published signatures and on both sides of the norm's bound.
pub fn check() -> Result<()> {
    check_set::<Falcon512>(VERIFY_512, 34_034_726)?;
    check_set::<Falcon1024>(VERIFY_1024, 70_265_242)
}

fn check_set<P: ParameterSet>(case: bench::Case, bound: u32) -> Result<()> {
    let all = answers::<P>(bound)?;
    boards::all_of(case.boards).try_for_each(|it| answers::check(it, case.program, case.opt, &all))
}

fn answers<P: ParameterSet>(bound: u32) -> Result<Vec<Answer>> {
    let padded = |key: &[u8], message: &[u8], mut signature: Vec<u8>, refusal| {
        signature.resize(P::PADDED_SIGNATURE_LEN, 0);
        Answer::new(Verification { key, message, signature: &signature }, refusal)
    };
    let at_norm = |norm: u32, refusal| {
        let (key, signature) = solve_for_key(b"", &with_norm(norm - 2047 * 2047, P::N), -2047);
        padded(&key, b"", signature, refusal)
    };
    let mut compressing = SigningKey::<P>::generate(&mut SeededRng::new(0), Form::Compressed)?;
    let signature = &sign(&mut compressing, b"", Context::EMPTY, 0)?;
    let unpadded = Verification { key: compressing.public_key(), message: b"", signature };
    let mut answers = vec![
        Signed::seeded::<SigningKey<P>>(0)?.verification().into(),
        Answer::new(unpadded, Some("Malformed(Truncated)")),
        at_norm(bound, None),
        at_norm(bound + 1, Some("Mismatch")),
    ];
    if let Some(file) = published::find(&format!("falcon/falcon{}-KAT.rsp", P::N)) {
        for record in kat::read(&file)? {
            let Case { public_key, message, signature, .. } = Case::from_record(&record)?;
            if signature.len() <= P::PADDED_SIGNATURE_LEN {
                answers.push(padded(&public_key, &message, signature, None));
            }
        }
    }
    Ok(answers)
}
