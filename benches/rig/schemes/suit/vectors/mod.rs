//! The envelopes of the SUIT manifest draft: their signatures, and then their procedures.

mod procedures;

use std::path::Path;

use anyhow::{Result, ensure};
use pqmote::suit::{Error, Policy, Scheme, TrustStore, TrustedKey};
use pqmote_testkit::vectors::suit::{self, Case};

use pqmote_checks::vectors::{Effort, Tally, each_file, tally_cases};

pub fn run(folder: &Path, _: Effort) -> Result<Tally> {
    each_file(folder, |path, file| {
        let run_case = |case: &Case| Tally::of(format!("{file}, {}", case.name), check(case));
        Ok(tally_cases(file, suit::read(path), run_case))
    })
}

fn check(case: &Case) -> Result<()> {
    let keys = [TrustedKey::new(Scheme::P256, &case.public_key)];
    let trust = TrustStore::new(&keys, Policy::ANY);
    let verdict = trust.authenticate(&case.envelope);
    if !case.is_signed {
        ensure!(matches!(verdict, Err(Error::Unsigned)), "an unsigned envelope gave {verdict:?}");
        return Ok(());
    }
    let digest = verdict?.digest();
    ensure!(case.manifest_digest.as_ref().is_none_or(|it| it == digest), "the digest differs");

    // The digest, the signature, and the manifest or a severable member.
    for at in [20, 100, case.envelope.len() - 1] {
        let mut changed = case.envelope.clone();
        changed[at] ^= 1;
        ensure!(trust.authenticate(&changed).is_err(), "a change to byte {at} was accepted");
    }
    procedures::check(trust, &case.envelope)
}
