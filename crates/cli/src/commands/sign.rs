//! `pqmote sign`. All that can be checked is checked before the first leaf is spent.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use pqmote::hash::Hash;
use pqmote::lms::{Candidate, SignError, SigningKey};
use pqmote::prelude::*;

use crate::args::Sign;
use crate::input::{Kind, Message};
use crate::lms::{Cache, Custody, with_hash};
use crate::report;
use crate::storage::{Access, Pending, resolve, with_suffix};

/// A file to sign, and where its signature goes.
struct Job<'a> {
    input: &'a Path,
    output: PathBuf,
    /// `output`, through any symbolic links.
    destination: PathBuf,
}

pub fn run(args: &Sign) -> Result<()> {
    ensure!(
        args.out.is_none() || args.files.len() == 1,
        "--out names one signature, but {} files were given",
        args.files.len()
    );
    let context = args.context.bytes()?;
    let mut custody = Custody::take(&args.key).map_err(|error| match Kind::of_file(&args.key) {
        Some(Kind::PrivateKey) => error,
        _ => Kind::PrivateKey.hint_at_swap(error, &args.files[0]),
    })?;
    ensure!(context.is_empty(), "LMS takes no context string");
    let jobs = plan(args, &custody.own_files())?;

    let (name, remaining) = (args.key.display(), custody.key().share.remaining());
    ensure!(remaining > 0, "{name} is used up: it has no one-time keys left. Move to a new key");
    custody.check_current()?;
    ensure!(
        remaining >= jobs.len() as u64,
        "{name} has {} left, too few for {} files. Nothing was signed",
        report::signatures(remaining),
        jobs.len()
    );

    let (mut cache, tries) = (custody.load_cache()?, args.fast_verify.unwrap_or(1));
    for job in &jobs {
        let index = custody.key().share.next;
        with_hash!(custody.key().secret.hash, |hash| sign(
            hash,
            &mut custody,
            &mut cache,
            job,
            tries
        ))?;
        let (input, output) = (job.input.display(), job.output.display());
        report::done(format!("Signed {input} as {output}, with index {index}."));
    }

    let share = custody.key().share;
    if share.is_low() {
        report::warn(format!(
            "{name} has {} left. Roll out a new public key while it can still sign that update",
            report::signatures(share.remaining())
        ));
    }
    Ok(())
}

/// Fails unless every input can be read, and every output written without harming anything.
fn plan<'a>(args: &'a Sign, key_files: &[PathBuf]) -> Result<Vec<Job<'a>>> {
    let mut inputs = HashSet::new();
    for input in &args.files {
        Message::open_regular(input)?;
        let resolved = fs::canonicalize(input)?;
        ensure!(
            !key_files.contains(&resolved),
            "{} is one of the key's own files",
            input.display()
        );
        inputs.insert(resolved);
    }

    let mut destinations = HashSet::new();
    let job = |input: &'a PathBuf| {
        let output = args.out.clone().unwrap_or_else(|| with_suffix(input, ".sig"));
        let destination = resolve(&output)?;
        let victim = match Kind::of_file(&destination) {
            Some(Kind::Signature) | None if inputs.contains(&destination) => {
                "a file to sign".into()
            }
            Some(Kind::Signature) | None if key_files.contains(&destination) => {
                "one of the key's own files".into()
            }
            Some(Kind::Signature) | None if !destinations.insert(destination.clone()) => {
                "another of these signatures".into()
            }
            Some(Kind::Signature) | None => {
                Pending::probe(&destination)?;
                return Ok(Job { input, output, destination });
            }
            Some(key) => key.to_string(),
        };
        bail!("the signature {} would replace {victim}", output.display())
    };
    args.files.iter().map(job).collect()
}

fn sign<H: Hash + Send + Sync>(
    hash: H,
    custody: &mut Custody,
    cache: &mut Cache,
    job: &Job<'_>,
    tries: u32,
) -> Result<()> {
    let key = custody.key();
    let public = key.public.clone();
    let private = cache.prepare(hash, &key.secret, key.share.next)?;
    let mut signer = SigningKey::new(private, custody);
    let mut buffer = vec![0; signer.max_signature_len()];
    let mut candidates: Vec<_> = (1..tries).map(|_| Candidate::default()).collect();

    let mut message = Message::open_regular(job.input)?;
    let mut signing = signer.begin_fast_verify(&mut candidates).map_err(explain)?;
    message.stream(|chunk| signing.update(chunk))?;
    let output = Pending::reserve(&job.destination, buffer.len(), Access::Anyone)?;
    let signature = signing.finish(&mut buffer).map_err(explain)?;

    message.rewind()?;
    public.verify(&mut message, signature)?.with_context(|| {
        format!(
            "the new signature was withheld, and its index is skipped. Did {} change meanwhile?",
            job.input.display()
        )
    })?;
    output.replace(signature)
}

fn explain(error: SignError<anyhow::Error>) -> anyhow::Error {
    match error {
        SignError::Store(cause) => cause.context("nothing was signed"),
        other => anyhow!("{other}"),
    }
}
