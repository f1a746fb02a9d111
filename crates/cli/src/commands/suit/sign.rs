//! `pqmote suit sign`, and its two halves for a key elsewhere: `to-be-signed` and `attach`.

use std::path::Path;

use anyhow::{Context, Result};

use crate::args::suit::{Attach, Sign, ToBeSigned};
use crate::format::{Kind, signature};
use crate::input;
use crate::output::Output;
use crate::report::{self, Invalid};
use crate::scheme::PublicKey;
use crate::source::KeySource;
use crate::storage::{LockedFile, TooLarge, read_small};
use crate::suit::cose::Header;
use crate::suit::{EnvelopeFile, device, output, signers};

/// An envelope that is about to get a signature.
struct Edit<'p> {
    file: EnvelopeFile<'p>,
    output: Output,
    /// Held for a change in place, so that neither of two signers loses the other's signature.
    _lock: Option<LockedFile>,
}

impl<'p> Edit<'p> {
    fn open(path: &'p Path, out: Option<&Path>, inputs: &[&Path], forced: bool) -> Result<Self> {
        let in_place = out.is_none_or(|out| same_file::is_same_file(out, path).unwrap_or(false));
        let _lock = in_place.then(|| LockedFile::hold(path)).transpose()?;
        let file = EnvelopeFile::read(path)?;
        let (summary, _) = file.describe()?;
        output::check_sequence_number(summary.sequence_number, forced)?;
        let out = out.unwrap_or(path);
        Ok(Self { output: output::for_envelope(out, inputs, summary, true, forced)?, file, _lock })
    }
}

pub fn with_keys(args: &Sign) -> Result<()> {
    let keys: Vec<_> = args.keys.iter().map(KeySource::name).collect();
    let edit = Edit::open(&args.envelope, args.out.as_deref(), &keys, args.force)?;
    let signed = signers::sign(edit.file, &args.keys, args.key_id.get(), &edit.output)?;
    signed.iter().for_each(report::done);
    report::done(format!("Wrote {}.", edit.output));
    Ok(())
}

fn read_key(path: &Path, key_id: Option<&[u8]>) -> Result<(PublicKey, Header)> {
    let key = input::read_public_key(path)?;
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
    output::check_sequence_number(file.describe()?.0.sequence_number, args.force)?;

    let bytes = header.to_be_signed(file.parse()?.digest);
    let inputs = [&*args.envelope, &args.public_key];
    let output = output::for_to_be_signed(&args.out, &inputs, args.force)?;
    output.reserve(0)?.finish(&bytes)?;
    if output.destination().is_some() {
        report::done(format!("Wrote {output}: sign its {} bytes as a message.", bytes.len()));
    }
    Ok(())
}

pub fn attach(args: &Attach) -> Result<()> {
    let (key, header) = read_key(&args.public_key, args.key_id.get())?;
    let inputs = [&*args.public_key, &args.sig];
    let mut edit = Edit::open(&args.envelope, args.out.as_deref(), &inputs, args.force)?;
    device::check_not_signed(&edit.file, &key, &args.public_key)?;
    device::check_signable(&edit.file, 1)?;

    let blocks = [header.block(&read_signature(&args.sig, &key)?)];
    let len = edit.file.len_with(&blocks)?;
    edit.file.add(&blocks)?;
    device::authenticate(&edit.file, &key, &args.public_key).map_err(|_| {
        Invalid(format!(
            "{} was not attached: it is not the signature by {} of what `to-be-signed` gives for \
             this envelope and key id",
            args.sig.display(),
            args.public_key.display()
        ))
    })?;
    edit.file.write(edit.output.reserve(len)?)?;
    report::done(format!("Attached {}, and wrote {}.", args.sig.display(), edit.output));
    Ok(())
}

/// The signature in the form that COSE and the devices take.
fn read_signature(path: &Path, key: &PublicKey) -> Result<Vec<u8>> {
    let invalid = |cause| Invalid(format!("{} is not a valid signature: {cause}", path.display()));
    let file = match read_small(path) {
        Err(error) if error.is::<TooLarge>() => return Err(invalid(TooLarge.to_string()).into()),
        other => other?,
    };
    if let Some(mistake) = Kind::Signature.mistaken_for(&file, path) {
        return Err(Invalid(mistake).into());
    }
    let raw = signature::decode(&file).map_err(|error| invalid(format!("{error:#}")))?;
    Ok(key.converted(&raw).unwrap_or(raw))
}
