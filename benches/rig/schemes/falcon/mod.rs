//! Falcon.

mod answers;
mod cases;
mod vectors;

use anyhow::Result;
use pqmote::falcon::{Falcon512, Falcon1024, Form, ParameterSet, SigningKey, VerifyingKey};
use pqmote::sig::Verifier;
use pqmote_checks::digests::{MESSAGE, Outputs, set};
use pqmote_checks::no_panic::NoPanic;
use pqmote_checks::residue::{Group, Row, Scenario, signature};
use pqmote_checks::signature::Signed;
use pqmote_checks::sizes::SignatureSizes;
use pqmote_checks::{Scheme, Step};
use pqmote_runner::code;
use pqmote_testkit::{ReplayRng, SeededRng};

pub const SCHEME: Scheme = Scheme {
    signatures: &[
        sizes::<Falcon512>("Falcon-512").for_updates("falcon512-verify", "--alg falcon-512"),
        sizes::<Falcon1024>("Falcon-1024").for_updates("falcon1024-verify", "--alg falcon-1024"),
    ],
    cases: cases::CASES,
    comparison: Some(cases::COMPARISON),
    vectors: &[("falcon", vectors::run)],
    digests: || {
        vec![set("falcon-512", outputs::<Falcon512>()), set("falcon-1024", outputs::<Falcon1024>())]
    },
    dsp_self_test: Some("pqmote_falcon::self_test"),
    residue: &[
        Row::new(
            "falcon-512",
            Group::Host,
            code!("residue", signer::<W, falcon::Falcon512>),
            scenario::<Falcon512>,
        ),
        Row::new(
            "falcon-1024",
            Group::Host,
            code!("residue", signer::<W, falcon::Falcon1024>),
            scenario::<Falcon1024>,
        ),
    ],
    no_panic: Some(NoPanic { calls: code!("chip/no_panic", CALLS), crates: &["pqmote_falcon"] }),
    steps: &[Step::new("firmware Falcon", answers::check)],
    ..Scheme::EMPTY
};

const fn sizes<P: ParameterSet>(name: &'static str) -> SignatureSizes {
    let lens = [P::PUBLIC_KEY_LEN, P::PADDED_SIGNATURE_LEN];
    SignatureSizes::new(name, "NIST round 3; not yet a standard", lens)
}

fn outputs<P: ParameterSet>() -> Outputs {
    let Signed { key, message, signature } = Signed::seeded::<SigningKey<P>>(1)?;
    // Another crate signs, so the verdicts are our part.
    let verifier = VerifyingKey::<P>::new(&key, Form::Padded)?;
    let verdicts = [&message[..], MESSAGE].map(|it| verifier.verify(it, &signature).is_ok().into());
    Ok(vec![key, message, signature, verdicts.into()])
}

fn scenario<P: ParameterSet>(rng: &mut SeededRng) -> Result<Scenario> {
    let (seed, random) = (rng.bytes(64), rng.bytes(64));
    let mut key = SigningKey::<P>::generate(&mut ReplayRng(&seed), Form::Padded)?;
    let scenario = Scenario::new(&seed, &random, &signature(&mut key, &random)?);
    Ok(scenario.hiding(&[("seed", &seed), ("randomness", &random), ("key", key.expose())]))
}
