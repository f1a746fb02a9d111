//! `pqmote sign`. All that can be checked is checked before the first leaf is spent.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use pqmote::hash::Hash;
use pqmote::lms::{Candidate, SigningKey};
use pqmote::prelude::*;
use pqmote::sig;

use crate::args::Sign;
use crate::input::private_key::{self, PrivateKey};
use crate::input::{self, Kind, Message, signature};
use crate::lms::{Cache, Custody, explain, with_hash};
use crate::scheme::{Algorithm, PublicKey};
use crate::storage::{Output, with_suffix};
use crate::{report, stateless};

/// A file to sign, and where its signature goes.
struct Job<'a> {
    input: &'a Path,
    output: Output,
}

pub fn run(args: &Sign) -> Result<()> {
    ensure!(
        args.out.is_none() || args.files.len() == 1,
        "--out names one signature, but {} files were given",
        args.files.len()
    );
    let context = args.context.bytes()?;
    let key = private_key::read(&args.key).map_err(|error| match Kind::of_file(&args.key) {
        Some(Kind::PrivateKey) => error,
        _ => Kind::PrivateKey.hint_at_swap(error, &args.files[0]),
    })?;
    match key {
        PrivateKey::Stateless(key) => {
            run_stateless(args, &key, Algorithm::Stateless(key.scheme).context(&context)?)
        }
        _ => Algorithm::Lms.context(&context).and_then(|_| run_lms(args)),
    }
}

fn run_stateless(args: &Sign, key: &stateless::Key, context: sig::Context<'_>) -> Result<()> {
    key.scheme.warn_if_broken();
    ensure!(args.fast_verify.is_none(), "--fast-verify is for LMS only");
    let public = PublicKey::Stateless(key.scheme, key.public.clone());
    let jobs = plan(args, &public, context, &[fs::canonicalize(&args.key)?])?;
    if let Some(limit) = key.scheme.longest_message() {
        jobs.iter().try_for_each(|job| Message::open_regular(job.input)?.check_len(limit))?;
    }
    for job in &jobs {
        let mut message = Message::open_regular(job.input)?;
        let signature = key.scheme.sign(&key.secret, &mut message, context)?;
        check(&public, message, &signature, context, job)?;
        job.output.reserve(0)?.finish(&signature)?;
        report::done(format!("Signed {} as {}.", job.input.display(), job.output));
    }
    Ok(())
}

fn run_lms(args: &Sign) -> Result<()> {
    let mut custody = Custody::take(&args.key)?;
    let public = PublicKey::Lms(custody.key().public.clone());
    let jobs = plan(args, &public, sig::Context::EMPTY, &custody.own_files())?;

    let (name, remaining) = (args.key.display(), custody.key().share.remaining());
    custody.check_usable()?;
    ensure!(
        remaining >= jobs.len() as u64,
        "{name} has {} left, too few for {} files. Nothing was signed",
        report::signatures(remaining),
        jobs.len()
    );

    let (mut cache, tries) = (custody.load_cache()?, args.fast_verify.unwrap_or(1));
    for job in &jobs {
        let index = custody.key().share.next;
        with_hash!(custody.key().secret.hash, |hash| sign_lms(
            hash,
            &mut custody,
            &mut cache,
            job,
            tries
        ))?;
        let (input, output) = (job.input.display(), &job.output);
        report::done(format!("Signed {input} as {output}, with index {index}."));
    }
    custody.warn_if_low();
    Ok(())
}

/// Fails unless every input can be read, and every output written without harming anything.
fn plan<'a>(
    args: &'a Sign,
    key: &PublicKey,
    context: sig::Context<'_>,
    key_files: &[PathBuf],
) -> Result<Vec<Job<'a>>> {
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
        let output = Output::plan(&args.out.clone().unwrap_or_else(|| with_suffix(input, ".sig")))?;
        output.spare_keys()?;
        output.spare(key_files, "one of the key's own files")?;
        if let Some(destination) = output.destination() {
            ensure!(!inputs.contains(destination), "{output} would replace a file to sign");
            let is_new = destinations.insert(destination.to_owned());
            ensure!(is_new, "{output} would replace another of these signatures");
        }
        output.spare_content(args.force, |old| loss(old, key, context, input))?;
        Ok(Job { input, output })
    };
    args.files.iter().map(job).collect()
}

/// What would be lost with the file `old`, unless it is an earlier signature of `key`'s scheme.
fn loss(old: &Path, key: &PublicKey, context: sig::Context<'_>, input: &Path) -> Option<String> {
    let raw = input::read_small(old).and_then(|file| signature::decode(&file)).unwrap_or_default();
    let is_this_signature = || {
        let verdict =
            Message::open_regular(input).and_then(|mut it| key.verify(&mut it, &raw, context));
        matches!(verdict, Ok(Ok(())))
    };
    // Only LMS has a structure to go by. Any file of the right length passes for the others.
    let scheme = signature::likeliest_scheme(&raw)
        .filter(|&scheme| scheme == Algorithm::Lms || signature::has_extension(old));
    match scheme {
        _ if scheme == Some(key.algorithm()) || is_this_signature() => None,
        Some(other) => Some(format!("a signature of {}", other.name())),
        None => Some("a file that is no signature, as far as can be told".into()),
    }
}

fn sign_lms<H: Hash + Send + Sync>(
    hash: H,
    custody: &mut Custody,
    cache: &mut Cache,
    job: &Job<'_>,
    tries: u32,
) -> Result<()> {
    let key = custody.key();
    let public = PublicKey::Lms(key.public.clone());
    let private = cache.prepare(hash, &key.secret, key.share.next)?;
    let mut signer = SigningKey::new(private, custody);
    let mut buffer = vec![0; signer.max_signature_len()];
    let mut candidates: Vec<_> = (1..tries).map(|_| Candidate::default()).collect();

    let mut message = Message::open_regular(job.input)?;
    let mut signing = signer.begin_fast_verify(&mut candidates).map_err(explain)?;
    message.stream(|chunk| signing.update(chunk))?;
    let output = job.output.reserve(buffer.len() as u64)?;
    let signature = signing.finish(&mut buffer).map_err(explain)?;

    check(&public, message, signature, sig::Context::EMPTY, job)?;
    output.finish(signature)
}

/// Verifies a new signature as its users will.
fn check(
    key: &PublicKey,
    mut message: Message,
    signature: &[u8],
    context: sig::Context<'_>,
    job: &Job<'_>,
) -> Result<()> {
    message.rewind()?;
    key.verify(&mut message, signature, context)?.with_context(|| {
        format!("the new signature was withheld. Did {} change meanwhile?", job.input.display())
    })
}
