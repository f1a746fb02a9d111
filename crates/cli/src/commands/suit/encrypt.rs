//! What `pqmote suit create --encrypt-to` adds.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use crate::args::suit::Create;
use crate::input;
use crate::message::Message;
use crate::output::Output;
use crate::scheme::kem::Recipient;
use crate::storage::with_suffix;
use crate::suit::encryption::ContentKey;
use crate::suit::manifest::Build;
use crate::suit::{EnvelopeFile, output};

pub fn read_recipients(paths: &[PathBuf]) -> Result<Vec<Recipient>> {
    let mut recipients = Vec::<Recipient>::new();
    for path in paths {
        let recipient = input::read_recipient(path)?;
        if let Some(twin) = recipients.iter().position(|it| it.raw == recipient.raw) {
            bail!("{} and {} are the same key", paths[twin].display(), path.display());
        }
        recipients.push(recipient);
    }
    Ok(recipients)
}

/// The file beside the envelope, for the image of `bank`.
pub fn payload_path(envelope: &Path, bank: usize) -> Result<PathBuf> {
    ensure!(
        envelope.as_os_str() != "-",
        "the payload is named after --out: give a file, or add --integrate"
    );
    let stem = if envelope.extension().is_some_and(|it| it == "suit") {
        envelope.with_extension("")
    } else {
        envelope.into()
    };
    Ok(with_suffix(&stem, [".enc", ".second.enc"][bank]))
}

/// Unless it is forced, it replaces only the payload of the envelope that is replaced with it.
pub fn plan_payload(args: &Create, bank: usize, inputs: &[&Path]) -> Result<Output> {
    output::for_other(&payload_path(&args.out, bank)?, inputs, args.force, |path| {
        let old = EnvelopeFile::read(&args.out).and_then(|file| file.describe());
        old.is_ok_and(|(old, _)| {
            bank < old.images.len()
                && path.metadata().is_ok_and(|file| old.may_be_ciphertext(file.len()))
        })
    })
}

/// Gives `write` the ciphertext of the image at `path`, and fails if that is no longer `build`.
pub fn encrypt(
    args: &Create,
    (path, build): (&Path, &Build),
    key: &ContentKey,
    mut write: impl FnMut(&[u8]) -> Result<()>,
) -> Result<()> {
    let (mut cipher, mut hasher) = (key.cipher(), args.digest.hasher());
    Message::open_regular(path)?.try_stream(|chunk| {
        hasher.update(chunk);
        write(&cipher(chunk))
    })?;
    ensure!(hasher.finish() == build.digest, "{} changed while it was read", path.display());
    Ok(())
}
