//! NTRUEncrypt SVES against Security Innovation's library.

use std::path::Path;

use anyhow::{Result, ensure};
use pqmote::ntru::{Ees1087Ep1, Ees1499Ep1, ParameterSet, PrivateKey, PublicKey};
use pqmote_testkit::ReplayRng;
use pqmote_testkit::vectors::cases::{BadCiphertext, Ntru};

use pqmote_checks::vectors::{Effort, Tally, by_set};

pub fn run(folder: &Path, _: Effort) -> Result<Tally> {
    by_set(folder, &[("ees1087ep1", case::<Ees1087Ep1>), ("ees1499ep1", case::<Ees1499Ep1>)])
}

fn case<P: ParameterSet>(name: &str, case: &Ntru) -> Tally {
    let refusal = |bad: &BadCiphertext| {
        let outcome = decrypt::<P>(&case.sk, &bad.ct).and_then(|message| {
            ensure!(message.is_none(), "it decrypts");
            Ok(())
        });
        Tally::of(format!("{name}, {}", bad.why), outcome)
    };
    let refusals = case.rejects.iter().chain(&case.noncanonical).map(refusal);
    refusals.chain([Tally::of(name, all_three::<P>(case))]).sum()
}

fn all_three<P: ParameterSet>(case: &Ntru) -> Result<()> {
    let (mut private, mut out) = (vec![0; P::PRIVATE_KEY_LEN], vec![0; P::PUBLIC_KEY_LEN]);
    let seeds = [&case.seed_f[..], &case.seed_g].concat();
    let key = PrivateKey::<P>::generate(&mut ReplayRng(&seeds), &mut private)?;
    ensure!(key.expose() == case.sk, "another private key");
    ensure!(key.public_key().encode(&mut out)? == case.pk, "another public key");

    let public = PublicKey::<P>::new(&case.pk)?;
    let ciphertext = public.encrypt(&case.msg, &mut ReplayRng(&case.b), &mut out)?;
    ensure!(ciphertext == case.ct, "another ciphertext");
    ensure!(decrypt::<P>(&case.sk, &case.ct)?.as_ref() == Some(&case.msg), "another message");
    Ok(())
}

/// The message, or `None` if the ciphertext is rejected.
fn decrypt<P: ParameterSet>(private: &[u8], ciphertext: &[u8]) -> Result<Option<Vec<u8>>> {
    let mut out = P::EMPTY_MESSAGE_BUFFER;
    Ok(PrivateKey::<P>::new(private)?.decrypt(ciphertext, &mut out).ok().map(Vec::from))
}
