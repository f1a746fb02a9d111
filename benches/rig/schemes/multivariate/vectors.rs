//! Rainbow and TTS: the keys of each case, and then each of its signatures.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use pqmote::sig::{NoRng, Signer, Verifier, VerifyError};
use pqmote_multivariate::{
    ParameterSet, Rainbow1Classic, Rainbow2, Rainbow31, Rainbow256, SigningKey, SigningSet, Tts,
    Tts2, VerifyingKey, hazmat,
};
use pqmote_testkit::ReplayRng;
use pqmote_testkit::vectors::cases::{Multivariate, Signed};
use sha2::{Digest, Sha256};

use pqmote_checks::vectors::{Effort, Tally, by_set};

pub fn run(folder: &Path, _: Effort) -> Result<Tally> {
    by_set(
        folder,
        &[
            ("rainbow1_classic", signing::<Rainbow1Classic>),
            ("rainbow_256_17_12_12", signing::<Rainbow256>),
            ("gf31_rainbow", signing::<Rainbow31>),
            ("gf31_tts", signing::<Tts>),
            ("gf31_rainbow2", verifying::<Rainbow2>),
            ("gf31_tts2", verifying::<Tts2>),
        ],
    )
}

fn each_signature(name: &str, case: &Multivariate, check: impl Fn(&Signed) -> Result<()>) -> Tally {
    let outcome =
        |(number, signed)| Tally::of(format!("{name}, signature {number}"), check(signed));
    case.signatures.iter().enumerate().map(outcome).sum()
}

fn verifying<P: ParameterSet>(name: &str, case: &Multivariate) -> Tally {
    each_signature(name, case, |signed| verify::<P>(case.pk.as_ref().context("no `pk`")?, signed))
}

fn signing<P: SigningSet>(name: &str, case: &Multivariate) -> Tally {
    if case.seed.is_none() && case.sk.is_none() {
        return verifying::<P>(name, case);
    }
    let [private, public] = match keys::<P>(case) {
        Ok(keys) => keys,
        Err(error) => return Tally::of(name, Err(error)),
    };
    let check = |signed: &Signed| {
        sign::<P>(&private, signed)?;
        verify::<P>(case.pk.as_ref().unwrap_or(&public), signed)
    };
    [Tally::of(name, Ok(())), each_signature(name, case, check)].into_iter().sum()
}

/// The private key, and the public key derived from it, compared with all that the case has.
fn keys<P: SigningSet>(case: &Multivariate) -> Result<[Vec<u8>; 2]> {
    let (mut private, mut public) = (vec![0; P::PRIVATE_KEY_LEN], vec![0; P::PUBLIC_KEY_LEN]);
    let key = match &case.seed {
        Some(seed) => SigningKey::<P>::generate(&mut ReplayRng(seed), &mut private)?,
        None => SigningKey::new(case.sk.as_deref().unwrap_or_default())?,
    };
    let (private, derived) = (key.expose(), key.public_key(&mut public)?);
    ensure!(case.sk.as_ref().is_none_or(|sk| sk == private), "another private key");
    // Only the GF(31) keys have no seed.
    let is_same =
        |pk: &Vec<u8>| pk == derived || case.seed.is_none() && mod_31(pk).eq(mod_31(derived));
    ensure!(case.pk.as_ref().is_none_or(is_same), "another public key");
    for (hash, key) in [(&case.sk_sha256, private), (&case.pk_sha256, derived)] {
        ensure!(hash.as_ref().is_none_or(|hash| Sha256::digest(key)[..] == *hash), "another hash");
    }
    Ok([private.into(), derived.into()])
}

/// The elements of a GF(31) public key, which may write zero as 31.
fn mod_31(packed: &[u8]) -> impl Iterator<Item = u8> {
    let bit = |at: usize| packed[at / 8] >> (at % 8) & 1;
    let element = move |at| (0..5).fold(0, |sum, k| sum | bit(5 * at + k) << k) % 31;
    (0..packed.len() * 8 / 5).map(element)
}

/// A longer digest is cut, and a shorter one padded with zeros.
fn digest(signed: &Signed) -> Result<[u8; 32]> {
    let Some(digest) = &signed.digest else { bail!("neither `msg` nor `digest`") };
    Ok(std::array::from_fn(|at| digest.get(at).copied().unwrap_or(0)))
}

fn sign<P: SigningSet>(private: &[u8], signed: &Signed) -> Result<()> {
    let (mut key, mut out) = (SigningKey::<P>::new(private)?, vec![0; P::SIGNATURE_LEN]);
    let signature = match &signed.msg {
        Some(message) => key.sign(message, &mut NoRng, &mut out)?,
        None => hazmat::sign_digest(&key, &digest(signed)?, &mut out)?,
    };
    ensure!(signature == signed.sig, "another signature");
    Ok(())
}

fn verify<P: ParameterSet>(public: &[u8], signed: &Signed) -> Result<()> {
    let key = VerifyingKey::<P>::new(public)?;
    let altered = match &signed.msg {
        Some(message) => {
            key.verify(message, &signed.sig)?;
            key.verify(&[message, &[0][..]].concat(), &signed.sig)
        }
        None => {
            let mut digest = digest(signed)?;
            hazmat::verify_digest(&key, &digest, &signed.sig)?;
            digest[0] ^= 1;
            hazmat::verify_digest(&key, &digest, &signed.sig)
        }
    };
    ensure!(altered == Err(VerifyError::Mismatch), "another message gives {altered:?}");
    Ok(())
}
