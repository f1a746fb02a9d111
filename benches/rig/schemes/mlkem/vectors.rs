//! The ML-KEM vectors: NIST's ACVP files, and the keys and certificates of RFC 9935.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use pqmote::Secret;
use pqmote::kex::Error;
use pqmote::mlkem::{
    EncapsulationKey, ExpandedKey, MlKem512, MlKem768, MlKem1024, ParameterSet, SeedKey,
};
use pqmote_testkit::vectors::mlkem::{self, Case, Check, PrivateKey};
use pqmote_testkit::{ReplayRng, SeededRng};

use pqmote_checks::vectors::{Effort, Tally, each_file, tally_cases};

pub fn run(folder: &Path, _: Effort) -> Result<Tally> {
    each_file(folder, |path, file| {
        let run_case = |case: &Case| Tally::of(format!("{file}, {}", case.name), check(case));
        Ok(tally_cases(file, mlkem::read(path), run_case))
    })
}

fn check(case: &Case) -> Result<()> {
    match case.set.as_str() {
        "ML-KEM-512" => check_set::<MlKem512, { MlKem512::EXPANDED_KEY_LEN }>(&case.check),
        "ML-KEM-768" => check_set::<MlKem768, { MlKem768::EXPANDED_KEY_LEN }>(&case.check),
        "ML-KEM-1024" => check_set::<MlKem1024, { MlKem1024::EXPANDED_KEY_LEN }>(&case.check),
        other => bail!("no parameter set is called {other}"),
    }
}

fn check_set<P: ParameterSet, const LEN: usize>(check: &Check) -> Result<()> {
    match check {
        Check::KeyGeneration { seed, public_key, expanded } => {
            let (mut storage, mut rng) = (Secret::<LEN>::zeroed(), ReplayRng(seed));
            let key = ExpandedKey::<P>::generate(&mut rng, &mut storage)?;
            ensure!(key.expose() == expanded, "another private key");
            let key = SeedKey::<P>::generate(&mut ReplayRng(seed))?;
            ensure!(key.encapsulation_key().as_bytes() == public_key, "another public key");
        }
        Check::Encapsulation { public_key, message, ciphertext, shared } => {
            let (key, mut out) =
                (EncapsulationKey::<P>::new(public_key)?, vec![0; P::CIPHERTEXT_LEN]);
            let (ours, sent) = key.encapsulate(&mut ReplayRng(message), &mut out)?;
            ensure!(sent == ciphertext, "another ciphertext");
            ensure!(ours.expose() == shared, "another secret");
        }
        Check::Decapsulation { key, ciphertext, shared, .. } => {
            ensure!(key.seed.is_some() || key.expanded.is_some(), "the case has no key");
            if let Some(seed) = &key.seed {
                let ours = SeedKey::<P>::from_seed(seed[..].try_into()?).decapsulate(ciphertext)?;
                ensure!(ours.expose() == shared, "another secret from the seed");
            }
            if let Some(expanded) = &key.expanded {
                let ours = ExpandedKey::<P>::new(expanded)?.decapsulate(ciphertext)?;
                ensure!(ours.expose() == shared, "another secret from the expanded key");
            }
        }
        Check::PublicKey { key, valid } => expect(EncapsulationKey::<P>::new(key).err(), *valid)?,
        Check::ExpandedKey { key, valid } => expect(ExpandedKey::<P>::new(key).err(), *valid)?,
        Check::KeyFile { key, public_key, valid } => {
            let ours = import::<P>(key)?;
            expect(ours.as_ref().err().copied(), *valid)?;
            if let (Ok(ours), Some(public_key)) = (ours, public_key) {
                ensure!(ours == *public_key, "another public key");
            }
        }
    }
    Ok(())
}

/// The public key of a private one from elsewhere, or why that is refused.
fn import<P: ParameterSet>(key: &PrivateKey) -> Result<Result<Vec<u8>, Error>> {
    let seed = key.seed.as_deref().map(<&[u8; 64]>::try_from).transpose()?;
    Ok(match (seed, &key.expanded) {
        (seed, Some(expanded)) => ExpandedKey::<P>::new(expanded).and_then(|key| {
            match seed {
                Some(seed) => key.check_seed(seed)?,
                None => key.check_pair(&mut SeededRng::new(0))?,
            }
            Ok(key.encapsulation_key().as_bytes().into())
        }),
        (Some(seed), None) => {
            Ok(SeedKey::<P>::from_seed(seed).encapsulation_key().as_bytes().into())
        }
        (None, None) => bail!("the case has no key"),
    })
}

fn expect(refusal: Option<Error>, valid: bool) -> Result<()> {
    match (refusal, valid) {
        (Some(error), true) => bail!("a valid key was refused: {error}"),
        (None, false) => bail!("an invalid key was accepted"),
        _ => Ok(()),
    }
}
