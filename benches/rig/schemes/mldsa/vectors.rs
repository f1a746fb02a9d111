//! The ML-DSA vectors. Each signature is made with and without a workspace, and verified with
//! every form of public key.

use std::path::Path;

use anyhow::{Context as _, Result, bail, ensure};
use pqmote::mldsa::{
    ExpandedKey, KeyError, KeyHash, MlDsa44, MlDsa65, MlDsa87, Mu, ParameterSet, PreHash,
    PreparedKey, SeedKey, SmallKey, VerifyingKey,
};
use pqmote::sig::{Context, Signer, Verifier};
use pqmote_testkit::ReplayRng;
use pqmote_testkit::vectors::mldsa::{self, Case, Input, Randomness, Signed};
use sha2::Digest;
use shake::{ExtendableOutput, Shake128, Shake256};

use pqmote_checks::vectors::{Effort, Tally, each_file, tally_cases};

pub fn run(folder: &Path, _: Effort) -> Result<Tally> {
    let tally = each_file(folder, |path, file| {
        let run_case = |case: &Case| Tally::of(format!("{file}, {}", case.name), check(case));
        Ok(tally_cases(file, mldsa::read(path), run_case))
    })?;
    Ok([tally, crate::suit::cose::run(folder)?].into_iter().sum())
}

fn check(case: &Case) -> Result<()> {
    match case.set.as_str() {
        MlDsa44::NAME => check_set::<MlDsa44>(case),
        MlDsa65::NAME => check_set::<MlDsa65>(case),
        MlDsa87::NAME => check_set::<MlDsa87>(case),
        other => bail!("{other} is not a set of ML-DSA"),
    }
}

fn check_set<P: ParameterSet>(case: &Case) -> Result<()> {
    let seed = case.seed.as_deref().map(<&[u8; 32]>::try_from).transpose()?;
    let from_seed = seed.map(SeedKey::<P>::from_seed);
    let expanded =
        case.expanded.as_deref().or(from_seed.as_ref().map(|k| k.expanded_key().expose()));
    let derived = expanded.map(|expanded| import::<P>(seed, expanded)).transpose();
    if case.is_bad && case.signed.is_none() {
        ensure!(derived.is_err(), "an inconsistent key was accepted");
        return Ok(());
    }

    let derived = derived?;
    let public = case.public_key.as_ref().or(derived.as_ref()).context("the case has no key")?;
    ensure!(derived.as_ref().is_none_or(|derived| derived == public), "another public key");
    if let Some(key) = &from_seed {
        ensure!(Some(key.expanded_key().expose()) == expanded, "another expanded key");
        ensure!(key.public_key().as_bytes() == public, "another public key from the seed");
    }
    let public = VerifyingKey::<P>::new(public)?;
    let Some(signed) = &case.signed else { return Ok(()) };
    if let Some(randomness) = &signed.randomness {
        let (expanded, mut workspace) =
            (expanded.context("the case has no private key")?, vec![0xFF; P::WORKSPACE_LEN]);
        let key = || ExpandedKey::<P>::new(expanded);
        for key in [key()?, key()?.with_workspace(&mut workspace)?] {
            ensure!(sign(key, &signed.input, randomness)? == signed.signature, "another signature");
        }
    }
    let verdicts = verdicts(public, signed)?;
    ensure!(verdicts.iter().all(|verdict| *verdict != case.is_bad), "accepted: {verdicts:?}");
    Ok(())
}

/// The public key of a private one from elsewhere.
fn import<P: ParameterSet>(seed: Option<&[u8; 32]>, expanded: &[u8]) -> Result<Vec<u8>, KeyError> {
    let key = ExpandedKey::<P>::new(expanded)?;
    seed.map_or(Ok(()), |seed| key.check_seed(seed))?;
    Ok(key.public_key(&mut vec![0; P::PUBLIC_KEY_LEN])?.as_bytes().into())
}

fn sign<P: ParameterSet>(key: ExpandedKey<P>, input: &Input, rnd: &Randomness) -> Result<Vec<u8>> {
    let (mut key, mut rng) = match rnd {
        Randomness::Deterministic => (key.deterministic(), ReplayRng(&[])),
        Randomness::Hedged(bytes) => (key, ReplayRng(bytes)),
    };
    let mut out = vec![0; P::SIGNATURE_LEN];
    match input {
        Input::Pure { message, context } => {
            key.sign_with_context(message, Context::new(context)?, &mut rng, &mut out)?
        }
        _ => key.sign_mu(&mu(&key.key_hash(), input)?, &mut rng, &mut out)?,
    };
    Ok(out)
}

/// Whether each way to verify accepts the signature.
fn verdicts<P: ParameterSet>(key: VerifyingKey<P>, signed: &Signed) -> Result<Vec<bool>> {
    let (mut storage, Signed { input, signature, .. }) = (vec![0; P::PREPARED_KEY_LEN], signed);
    let prepared = PreparedKey::prepare(key, &mut storage)?;
    let small = SmallKey::<P>::new(key.as_bytes())?;
    let mut verdicts = vec![
        small.verify_mu(&mu(&small.key_hash(), input)?, signature),
        key.verify_mu(&mu(&key.key_hash(), input)?, signature),
        prepared.verify_mu(&mu(&prepared.key_hash(), input)?, signature),
    ];
    if let Input::Pure { message, context } = input {
        for key in [&key as &dyn Verifier, &prepared, &small] {
            verdicts.push(key.verify_with_context(message, signature, Context::new(context)?));
        }
    }
    Ok(verdicts.iter().map(Result::is_ok).collect())
}

/// The μ that `input` comes to under a key.
pub fn mu(key: &KeyHash, input: &Input) -> Result<Mu> {
    Ok(match input {
        Input::Pure { message, context } => {
            let mut hasher = key.mu_hasher(Context::new(context)?);
            hasher.update(message);
            hasher.finish()
        }
        Input::PreHash { function, message, context } => {
            let (function, digest) = pre_hash(function, message)?;
            key.pre_hashed(function, &digest, Context::new(context)?)?
        }
        // The library offers no way to sign an unformatted message but through μ.
        Input::Internal(message) => {
            Mu::from_bytes(xof::<Shake256, 64>(&[key.as_bytes(), &message[..]].concat()))
        }
        Input::Mu(mu) => Mu::from_bytes(mu[..].try_into()?),
    })
}

fn xof<X: ExtendableOutput + Default, const LEN: usize>(message: &[u8]) -> [u8; LEN] {
    let mut out = [0; LEN];
    X::digest_xof(message, &mut out);
    out
}

fn pre_hash(name: &str, message: &[u8]) -> Result<(PreHash, Vec<u8>)> {
    Ok(match name {
        "SHA2-224" => (PreHash::Sha224, sha2::Sha224::digest(message).to_vec()),
        "SHA2-256" => (PreHash::Sha256, sha2::Sha256::digest(message).to_vec()),
        "SHA2-384" => (PreHash::Sha384, sha2::Sha384::digest(message).to_vec()),
        "SHA2-512" => (PreHash::Sha512, sha2::Sha512::digest(message).to_vec()),
        "SHA2-512/224" => (PreHash::Sha512_224, sha2::Sha512_224::digest(message).to_vec()),
        "SHA2-512/256" => (PreHash::Sha512_256, sha2::Sha512_256::digest(message).to_vec()),
        "SHA3-224" => (PreHash::Sha3_224, sha3::Sha3_224::digest(message).to_vec()),
        "SHA3-256" => (PreHash::Sha3_256, sha3::Sha3_256::digest(message).to_vec()),
        "SHA3-384" => (PreHash::Sha3_384, sha3::Sha3_384::digest(message).to_vec()),
        "SHA3-512" => (PreHash::Sha3_512, sha3::Sha3_512::digest(message).to_vec()),
        "SHAKE-128" => (PreHash::Shake128, xof::<Shake128, 32>(message).into()),
        "SHAKE-256" => (PreHash::Shake256, xof::<Shake256, 64>(message).into()),
        other => bail!("no hash function is called {other}"),
    })
}
