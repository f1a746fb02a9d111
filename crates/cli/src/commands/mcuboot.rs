//! `pqmote mcuboot`. All that can be checked is checked before a leaf is spent.

use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use pqmote::sig::Context;
use sha2::{Digest, Sha256};

use crate::args::mcuboot::{Sign, Verify};
use crate::format::Kind;
use crate::mcuboot::{Binding, Found, ImageFile};
use crate::message::Message;
use crate::output::Output;
use crate::signer::Key;
use crate::storage::LockedFile;
use crate::{input, report};

pub fn sign(args: &Sign) -> Result<()> {
    let name = args.image.display();
    // Held for a change in place, so that neither of two signers loses the other's signature.
    let in_place = same_file::is_same_file(&args.image, &args.out).unwrap_or(false);
    let _lock = in_place.then(|| LockedFile::hold(&args.image)).transpose()?;
    let image = ImageFile::read(&args.image).map_err(without_verdict)?;
    let hash = image.hash().map_err(without_verdict)?;

    let key = Key::read(&args.key)?;
    let binding = Binding::new(&key.public, key.name())?;
    ensure!(
        !binding.has_signed(&image, &hash)?,
        "{} has already signed {name}",
        key.name().display()
    );
    let with = |signature: &[u8]| {
        image.with_entries(&binding.entries(&key.public, signature), args.trailer_size)
    };
    let len = with(&vec![0; key.signature_len])?.bytes().len();

    let output = plan(args, &image, binding.clone())?;
    let mut signer = key.open(1)?;
    output.spare(&signer.own_files(), "one of the key's own files")?;
    let index = signer.index().map(|index| format!(", with index {index}")).unwrap_or_default();
    let message = &mut Message::in_memory(hash);
    let (signature, sink) =
        signer.sign(message, Context::EMPTY, 1, || output.reserve(len as u64))?;

    ensure!(signature.len() == key.signature_len, "the key made a signature of another length");
    let signed = with(&signature)?;
    binding.verify(&signed).map_err(|cause| anyhow!("the new image was withheld: {cause}"))?;
    sink.finish(signed.bytes())?;
    report::done(format!("Signed {name} as {output}{index}. It has {len} bytes."));
    signer.warn_if_low();
    Ok(())
}

/// Only `verify` judges an image, so the cause is only quoted.
fn without_verdict(cause: anyhow::Error) -> anyhow::Error {
    anyhow!("{cause:#}")
}

/// Unless it is forced, it replaces only `image` itself, or what an earlier run of this job wrote.
fn plan(args: &Sign, image: &ImageFile<'_>, binding: Binding) -> Result<Output> {
    let mut output = Output::plan(&args.out)?;
    let is_hex = args.out.extension().is_some_and(|it| it.eq_ignore_ascii_case("hex"));
    ensure!(!is_hex, "{output} would be binary, and its name says Intel HEX");
    output.sweep_folder();
    output.spare_keys()?;
    let (input, count) = (Sha256::digest(image.bytes()), Found::count(image) + 1);
    let loss = move |path: &Path| {
        let loss = match ImageFile::read(path) {
            Ok(old) if Sha256::digest(old.bytes()) == input => return None,
            Ok(old) if binding.verify(&old).is_err() => {
                "another image, which this key has not signed"
            }
            Ok(old) if Found::count(&old) > count => "an image with more signatures",
            Ok(_) => return None,
            Err(_) => "a file that is no MCUboot image",
        };
        Some(loss.into())
    };
    output.keep_sparing(args.force, Box::new(loss)).map(|()| output)
}

pub fn verify(args: &Verify) -> Result<()> {
    let key = input::read_public_key(&args.public_key)
        .map_err(|error| Kind::PublicKey.hint_at_swap(error, &args.image))?;
    Binding::new(&key, &args.public_key)?.verify(&ImageFile::read(&args.image)?)?;
    report::done(format!("{}: the signature is valid.", args.image.display()));
    Ok(())
}
