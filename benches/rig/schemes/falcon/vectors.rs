//! The known answers of Falcon's round-3 submission. They check the verifier and the loading of
//! private keys. `fn-dsa` draws its randomness otherwise, so the seeds cannot be replayed.

use std::path::Path;

use anyhow::{Result, ensure};
use pqmote::falcon::{Falcon512, Falcon1024, Form, ParameterSet, SigningKey, VerifyingKey};
use pqmote::sig::{Context, Verifier, VerifyError};
use pqmote_testkit::sig::sign;
use pqmote_testkit::vectors::falcon::Case;
use pqmote_testkit::vectors::kat;

use pqmote_checks::vectors::{Effort, Tally, each_file_ending};

pub fn run(folder: &Path, _: Effort) -> Result<Tally> {
    each_file_ending("rsp", folder, |path, file| {
        let run_case = |record: &kat::Record| {
            let count = record.get("count").unwrap_or("?");
            Tally::of(format!("{file}, {count}"), Case::from_record(record).and_then(check))
        };
        Ok(kat::read(path)?.iter().map(run_case).sum())
    })
}

fn check(case: Case) -> Result<()> {
    match case.public_key.len() {
        Falcon512::PUBLIC_KEY_LEN => check_set::<Falcon512>(case),
        _ => check_set::<Falcon1024>(case),
    }
}

fn check_set<P: ParameterSet>(case: Case) -> Result<()> {
    let Case { public_key, private_key, message, mut signature } = case;
    let key = VerifyingKey::<P>::new(&public_key, Form::Compressed)?;
    key.verify(&message, &signature)?;
    let other = key.verify(&[&message[..], b"x"].concat(), &signature);
    ensure!(other == Err(VerifyError::Mismatch), "another message gives {other:?}");

    // A few compressed signatures are too long to be padded.
    if signature.len() <= P::PADDED_SIGNATURE_LEN {
        signature.resize(P::PADDED_SIGNATURE_LEN, 0);
        VerifyingKey::<P>::new(&public_key, Form::Padded)?.verify(&message, &signature)?;
    }

    let mut signer = SigningKey::<P>::from_bytes(&private_key, Form::Compressed)?;
    ensure!(signer.public_key() == public_key, "the private key has another public key");
    Ok(key.verify(&message, &sign(&mut signer, &message, Context::EMPTY, 0)?)?)
}
