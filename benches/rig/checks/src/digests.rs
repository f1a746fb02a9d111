//! Each parameter set still gives the outputs that it gave when it passed the published vectors.
//! This needs no vectors, so it runs on any clone.

use std::fs;

use anyhow::{Context as _, Result, ensure};
use pqmote_kex::KeyExchange;
use pqmote_runner::project::{build_dir, root};
use pqmote_sig::{Context, KeyPair, Signer};
use pqmote_testkit::kex::Exchange;
use pqmote_testkit::sig;
use rayon::prelude::*;
use sha2::{Digest, Sha256};

use crate::{Registry, Scheme};

pub const MESSAGE: &[u8] = b"A message of our own, which is longer than one block of SHA-256 is.";

pub type Outputs = Result<Vec<Vec<u8>>>;

/// A parameter set's name, and its outputs on seeded inputs.
pub type Set = (String, Outputs);

pub fn set(name: &str, outputs: Outputs) -> Set {
    (name.into(), outputs)
}

pub fn check(registry: Registry) -> Result<()> {
    let counts = registry.0.par_iter().map(|(folder, scheme)| check_folder(folder, scheme));
    println!("{} parameter sets give their recorded outputs", counts.sum::<Result<usize>>()?);
    Ok(())
}

fn check_folder(folder: &str, scheme: &Scheme) -> Result<usize> {
    let lines: Vec<_> = (scheme.digests)().into_iter().map(line).collect::<Result<_>>()?;
    let has_sizes = !scheme.signatures.is_empty() || !scheme.exchanges.is_empty();
    ensure!(!has_sizes || !lines.is_empty(), "{folder} has parameter sets, and no digests");

    let path = format!("benches/rig/schemes/{folder}/digests.txt");
    let recorded = fs::read_to_string(root().join(&path)).unwrap_or_default();
    let today = build_dir("digests")?.join(format!("{folder}.txt"));
    fs::write(&today, lines.join("\n") + "\n")?;
    let changed = lines.iter().filter(|line| !recorded.lines().any(|it| it == *line));
    let changed: Vec<_> = changed.filter_map(|line| line.split(' ').next()).collect();
    ensure!(
        changed.is_empty() && recorded.lines().count() == lines.len(),
        "these differ from {path}: {}. If that is meant, and the published vectors pass, copy {} there",
        changed.join(", "),
        today.display()
    );
    Ok(lines.len())
}

fn line((name, outputs): Set) -> Result<String> {
    let digests: Vec<_> = outputs.context(name.clone())?.iter().flat_map(Sha256::digest).collect();
    Ok(format!("{name} {}", hex::encode(&Sha256::digest(digests)[..16])))
}

/// The public key, and a signature of [`MESSAGE`].
pub fn key_pair<K: KeyPair + Signer<Error: Send + Sync + 'static>>() -> Outputs {
    let (mut key, public) = sig::seeded_key::<K>(1);
    Ok(vec![public, sig::sign(&mut key, MESSAGE, Context::EMPTY, 2)?])
}

/// With the answer to an altered reply, which is a secret of its own or a refusal.
pub fn exchange<K: KeyExchange>() -> Outputs {
    let Exchange::<K> { secret, offer, mut reply, shared } = Exchange::new(1);
    let agreed = K::finish(secret, &reply)?;
    reply[7] ^= 1;
    let altered = K::finish(Exchange::<K>::new(1).secret, &reply);
    let altered = altered.map(|shared| shared.expose().to_vec()).unwrap_or_default();
    Ok(vec![offer, reply, shared.expose().into(), agreed.expose().into(), altered])
}
