//! The COSE examples among a scheme's vectors, through the code that authenticates an envelope.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use pqmote::suit::{Algorithm, Scheme, Sign1, TrustedKey};
use pqmote_testkit::vectors::files_under;
use pqmote_testkit::vectors::suit::{Cose, read_cose};

use pqmote_checks::vectors::Tally;

/// Tag 98.
const COSE_SIGN: [u8; 2] = [0xD8, 98];

pub fn run(folder: &Path) -> Result<Tally> {
    let run_file = |path: &Path| {
        let name = format!("{}, as COSE", path.strip_prefix(folder).unwrap_or(path).display());
        let tally = Tally::of(&name, read_cose(path).transpose()?.and_then(|it| check(&it)));
        println!("{name} ({tally})");
        Some(tally)
    };
    Ok(files_under(folder)?.iter().filter_map(|path| run_file(path)).sum())
}

fn check(example: &Cose) -> Result<()> {
    // Only COSE_Sign1 is implemented. The scheme's own suite has verified this one's signature.
    if example.message.starts_with(&COSE_SIGN) {
        ensure!(Sign1::parse(&example.message).is_err(), "a COSE_Sign passed for a COSE_Sign1");
        return Ok(());
    }
    let sign1 = Sign1::parse(&example.message)?;
    let scheme = match sign1.algorithm() {
        Some(Algorithm::Lms) => Scheme::LMS,
        Some(Algorithm::MlDsa44) => Scheme::ML_DSA_44,
        Some(Algorithm::MlDsa65) => Scheme::ML_DSA_65,
        Some(Algorithm::MlDsa87) => Scheme::ML_DSA_87,
        other => bail!("its algorithm is {other:?}"),
    };
    let key = TrustedKey::new(scheme, &example.public_key);
    let payload = sign1.verify(&key)?;
    ensure!(example.to_be_signed.ends_with(payload), "the payload differs");

    let mut changed = example.message.clone();
    changed[payload.as_ptr().addr() - example.message.as_ptr().addr()] ^= 1;
    let is_accepted = Sign1::parse(&changed).is_ok_and(|sign1| sign1.verify(&key).is_ok());
    ensure!(!is_accepted, "another payload was accepted");
    Ok(())
}
