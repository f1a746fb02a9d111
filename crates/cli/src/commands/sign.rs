//! `pqmote sign`. All that can be checked is checked before the first leaf is spent.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use pqmote::sig;

use crate::args::{Sign, SignatureFormat};
use crate::format::{Kind, signature};
use crate::message::Message;
use crate::output::Output;
use crate::report;
use crate::scheme::stateless::{ecdsa, falcon};
use crate::scheme::{Algorithm, P256, PublicKey};
use crate::signer::Key;
use crate::storage::{folder_of, read_small, with_suffix};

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
    let key = Key::read(&args.key).map_err(|error| {
        match args.key.regular_file().map_or(Some(Kind::PrivateKey), Kind::of_file) {
            Some(Kind::PrivateKey) => error,
            _ => Kind::PrivateKey.hint_at_swap(error, &args.files[0]),
        }
    })?;
    let algorithm = key.public.algorithm();
    let context = algorithm.context(&context)?;
    ensure!(
        args.fast_verify.is_none() || algorithm == Algorithm::Lms && !key.is_in_a_token(),
        "--fast-verify is for LMS only, in a key file"
    );
    let is_for_this_scheme = match args.format {
        Some(SignatureFormat::Der) => algorithm == Algorithm::Stateless(&P256),
        Some(SignatureFormat::Compressed) => algorithm.name().starts_with("falcon"),
        None => true,
    };
    ensure!(
        is_for_this_scheme,
        "--format der is for P-256, and compressed for Falcon. This key is of {}",
        algorithm.name()
    );

    let mut signer = key.open(args.files.len())?;
    for job in plan(args, &key, context, &signer.own_files())? {
        let (input, mut message) = (job.input.display(), Message::open_regular(job.input)?);
        let index = signer.index().map(|index| format!(", with index {index}")).unwrap_or_default();
        let reserve = || job.output.reserve(key.signature_len as u64);
        let (signature, sink) =
            signer.sign(&mut message, context, args.fast_verify.unwrap_or(1), reserve)?;

        let signature = match args.format {
            Some(SignatureFormat::Der) => ecdsa::signature_as_der(&signature)?,
            Some(SignatureFormat::Compressed) => falcon::without_padding(&signature).into(),
            None => signature,
        };

        // Verified as its users will.
        message.rewind()?;
        let converted = args.format.and_then(|_| key.public.converted(&signature));
        let verdict =
            key.public.verify(&mut message, converted.as_ref().unwrap_or(&signature), context)?;
        verdict.with_context(|| {
            let or_else = if key.is_in_a_token() {
                ", or has the token another public key than its private one"
            } else {
                ""
            };
            format!("the new signature was withheld. Did {input} change meanwhile{or_else}?")
        })?;
        sink.finish(&signature)?;
        report::done(format!("Signed {input} as {}{index}.", job.output));
    }
    signer.warn_if_low();
    Ok(())
}

/// Fails unless every input can be read, and every output written without harming anything.
fn plan<'a>(
    args: &'a Sign,
    key: &Key<'_>,
    context: sig::Context<'_>,
    key_files: &[PathBuf],
) -> Result<Vec<Job<'a>>> {
    let mut inputs = HashSet::new();
    for input in &args.files {
        let message = Message::open_regular(input)?;
        key.longest_message().into_iter().try_for_each(|limit| message.check_len(limit))?;
        let resolved = fs::canonicalize(input)?;
        ensure!(
            !key_files.contains(&resolved),
            "{} is one of the key's own files",
            input.display()
        );
        inputs.insert(resolved);
    }

    let (mut destinations, mut folders) = (HashSet::new(), HashSet::new());
    let job = |input: &'a PathBuf| {
        let output = Output::plan(&args.out.clone().unwrap_or_else(|| with_suffix(input, ".sig")))?;
        output.spare_keys()?;
        output.spare(key_files, "one of the key's own files")?;
        if let Some(destination) = output.destination() {
            ensure!(!inputs.contains(destination), "{output} would replace a file to sign");
            let is_new = destinations.insert(destination.to_owned());
            ensure!(is_new, "{output} would replace another of these signatures");
            if folders.insert(folder_of(destination).to_owned()) {
                output.sweep_folder();
            }
        }
        output.spare_content(args.force, |old| loss(old, &key.public, context, input))?;
        Ok(Job { input, output })
    };
    args.files.iter().map(job).collect()
}

/// What would be lost with the file `old`, unless it is an earlier signature of `key`'s scheme.
fn loss(old: &Path, key: &PublicKey, context: sig::Context<'_>, input: &Path) -> Option<String> {
    let raw = read_small(old).and_then(|file| signature::decode(&file)).unwrap_or_default();
    let is_this_signature = || {
        let verdict =
            Message::open_regular(input).and_then(|mut it| key.verify(&mut it, &raw, context));
        matches!(verdict, Ok(Ok(())))
    };
    // Only LMS has a structure to go by. Any file of the right length passes for the others.
    let scheme = signature::likeliest_scheme(&raw)
        .filter(|&scheme| scheme == Algorithm::Lms || signature::has_extension(old));
    // Two sets of SLH-DSA share each length of signature.
    let is_of_its_twin = matches!(key, PublicKey::Stateless(it, _) if !it.is_known_by_length() && it.fits_signature(&raw));
    match scheme {
        Some(_) if is_of_its_twin => None,
        _ if scheme == Some(key.algorithm()) || is_this_signature() => None,
        Some(other) => Some(format!("a signature of {}", other.name())),
        None => Some("a file that is no signature, as far as can be told".into()),
    }
}
