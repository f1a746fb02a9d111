//! `pqmote suit sign`, and its two halves for a key elsewhere: `to-be-signed` and `attach`.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::args::suit::{Attach, Sign, ToBeSigned};
use crate::input::{self, Kind, TooLarge, der, public_key, signature};
use crate::report::{self, Invalid};
use crate::scheme::PublicKey;
use crate::storage::LockedFile;
use crate::suit::cose::Header;
use crate::suit::output::{Content, Output};
use crate::suit::{EnvelopeFile, device, signers};

/// An envelope that is about to get a signature.
struct Edit<'p> {
    file: EnvelopeFile<'p>,
    output: Output,
    /// Held for a change in place, so that neither of two signers loses the other's signature.
    _lock: Option<LockedFile>,
}

impl<'p> Edit<'p> {
    fn open(path: &'p Path, out: Option<&Path>, inputs: &[&Path]) -> Result<Self> {
        let in_place = out.is_none_or(|out| same_file::is_same_file(out, path).unwrap_or(false));
        let _lock = in_place.then(|| LockedFile::hold(path)).transpose()?;
        let file = EnvelopeFile::read(path)?;
        file.parse()?;
        Ok(Self {
            file,
            output: Output::plan(out.unwrap_or(path), Content::Envelope, inputs)?,
            _lock,
        })
    }
}

pub fn with_keys(args: &Sign) -> Result<()> {
    let keys: Vec<_> = args.keys.iter().map(PathBuf::as_path).collect();
    let edit = Edit::open(&args.envelope, args.out.as_deref(), &keys)?;
    let signed = signers::sign(&edit.file, &args.keys, args.key_id.get(), &edit.output)?;
    signed.iter().for_each(report::done);
    report::done(format!("Wrote {}.", args.out.as_ref().unwrap_or(&args.envelope).display()));
    Ok(())
}

fn read_key(path: &Path, key_id: Option<&[u8]>) -> Result<(PublicKey, Header)> {
    let key = public_key::read(path)?;
    let header =
        Header::of(&key, key_id).with_context(|| format!("cannot use {}", path.display()))?;
    Ok((key, header))
}

pub fn to_be_signed(args: &ToBeSigned) -> Result<()> {
    let (key, header) = read_key(&args.public_key, args.key_id.get())?;
    let file = EnvelopeFile::read(&args.envelope)?;
    // A module's one-time key should no more be wasted than ours.
    device::check_not_signed(&file, &key, &args.public_key)?;
    device::check_signable(&file, 1)?;

    let bytes = header.to_be_signed(file.parse()?.digest);
    let Some(out) = &args.out else {
        ensure!(!io::stdout().is_terminal(), "the bytes are binary: give --out, or use a pipe");
        return report::output(bytes);
    };
    let output = Output::plan(out, Content::ToBeSigned, &[&args.envelope, &args.public_key])?;
    output.reserve(0)?.replace(&bytes)?;
    report::done(format!("Wrote {}: sign its {} bytes as a message.", out.display(), bytes.len()));
    Ok(())
}

pub fn attach(args: &Attach) -> Result<()> {
    let (key, header) = read_key(&args.public_key, args.key_id.get())?;
    let edit = Edit::open(&args.envelope, args.out.as_deref(), &[&args.public_key, &args.sig])?;
    device::check_not_signed(&edit.file, &key, &args.public_key)?;
    device::check_signable(&edit.file, 1)?;

    let signature = read_signature(&args.sig, &key)?;
    let bytes = edit.file.parse()?.with_added(&[header.block(&signature)]);
    let signed = EnvelopeFile { path: &args.envelope, bytes };
    device::authenticate(&signed, &key, &args.public_key).map_err(|_| {
        Invalid(format!(
            "{} was not attached: it is not the signature by {} of what `to-be-signed` gives for \
             this envelope and key id",
            args.sig.display(),
            args.public_key.display()
        ))
    })?;
    edit.output.reserve(0)?.replace(&signed.bytes)?;
    let out = args.out.as_ref().unwrap_or(&args.envelope);
    report::done(format!("Attached {}, and wrote {}.", args.sig.display(), out.display()));
    Ok(())
}

/// The signature in the form that COSE and the devices take.
fn read_signature(path: &Path, key: &PublicKey) -> Result<Vec<u8>> {
    let invalid = |cause| Invalid(format!("{} is not a valid signature: {cause}", path.display()));
    let file = match input::read_small(path) {
        Err(error) if error.is::<TooLarge>() => return Err(invalid(TooLarge.to_string()).into()),
        other => other?,
    };
    if let Some(mistake) = Kind::Signature.mistaken_for(&file, path) {
        return Err(Invalid(mistake).into());
    }
    let raw = signature::decode(&file).map_err(|error| invalid(format!("{error:#}")))?;
    let converted = der::ecdsa_signature_as_pair(&raw).filter(|_| key.algorithm().name() == "p256");
    Ok(converted.unwrap_or(raw))
}
