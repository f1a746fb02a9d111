//! `pqmote sign`. All that can be checked is checked before the first leaf is spent.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use pqmote::hash::Hash;
use pqmote::lms::{Candidate, SigningKey};
use pqmote::prelude::*;
use pqmote::sig;

use crate::args::Sign;
use crate::input::private_key::{self, PrivateKey};
use crate::input::{self, Kind, Message, signature};
use crate::lms::{Cache, Custody, explain, with_hash};
use crate::scheme::{Algorithm, PublicKey};
use crate::storage::{Access, Pending, resolve, with_suffix};
use crate::{report, stateless};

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
    let jobs = plan(args, Algorithm::Stateless(key.scheme), &[fs::canonicalize(&args.key)?])?;
    if let Some(limit) = key.scheme.longest_message() {
        jobs.iter().try_for_each(|job| Message::open_regular(job.input)?.check_len(limit))?;
    }
    let public = PublicKey::Stateless(key.scheme, key.public.clone());
    for job in &jobs {
        let mut message = Message::open_regular(job.input)?;
        let signature = key.scheme.sign(&key.secret, &mut message, context)?;
        check(&public, message, &signature, context, job)?;
        Pending::reserve(&job.destination, 0, Access::Anyone)?.replace(&signature)?;
        report::done(format!("Signed {} as {}.", job.input.display(), job.output.display()));
    }
    Ok(())
}

fn run_lms(args: &Sign) -> Result<()> {
    let mut custody = Custody::take(&args.key)?;
    let jobs = plan(args, Algorithm::Lms, &custody.own_files())?;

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
        let (input, output) = (job.input.display(), job.output.display());
        report::done(format!("Signed {input} as {output}, with index {index}."));
    }
    custody.warn_if_low();
    Ok(())
}

/// Fails unless every input can be read, and every output written without harming anything.
fn plan<'a>(args: &'a Sign, algorithm: Algorithm, key_files: &[PathBuf]) -> Result<Vec<Job<'a>>> {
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
            Some(key) if key != Kind::Signature => key.to_string(),
            _ if inputs.contains(&destination) => "a file to sign".into(),
            _ if key_files.contains(&destination) => "one of the key's own files".into(),
            _ if !destinations.insert(destination.clone()) => "another of these signatures".into(),
            _ if !is_expendable(&destination, algorithm) => "a file that is no signature".into(),
            _ => return Pending::probe(&destination).map(|()| Job { input, output, destination }),
        };
        bail!("the signature {} would replace {victim}", output.display())
    };
    args.files.iter().map(job).collect()
}

/// Much passes for some scheme's signature by its length, so only this scheme's count.
fn is_expendable(path: &Path, algorithm: Algorithm) -> bool {
    let is_our_signature = || {
        let raw = input::read_small(path).and_then(|file| signature::decode(&file));
        raw.is_ok_and(|raw| match algorithm {
            Algorithm::Lms => signature::describe(&raw).is_some(),
            Algorithm::Stateless(scheme) => scheme.fits_signature(&raw),
        })
    };
    let has_content = path.metadata().is_ok_and(|metadata| metadata.len() > 0);
    !has_content || signature::has_extension(path) || is_our_signature()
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
    let output = Pending::reserve(&job.destination, buffer.len(), Access::Anyone)?;
    let signature = signing.finish(&mut buffer).map_err(explain)?;

    check(&public, message, signature, sig::Context::EMPTY, job)?;
    output.replace(signature)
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
