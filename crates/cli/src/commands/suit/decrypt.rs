//! `pqmote suit decrypt`. It reads the payload twice, so that it writes nothing unchecked.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::args::suit::Decrypt;
use crate::message::Message;
use crate::report::{self, Invalid};
use crate::suit::describe::Image;
use crate::suit::encryption::ContentKey;
use crate::suit::{EnvelopeFile, image, output};

pub fn run(args: &Decrypt) -> Result<()> {
    let (file, name) = (EnvelopeFile::read(&args.envelope)?, args.envelope.display());
    let (summary, key) = (file.describe()?.0, args.key.read_kem_key()?);
    let mut candidates = Vec::new();
    for (image, info) in summary.images.iter().filter_map(|it| Some((it, it.encryption.as_ref()?)))
    {
        candidates.push((image, ContentKey::open(&file, info, &key)?));
    }
    ensure!(!candidates.is_empty(), "{name} has no encrypted image");

    for (image, key) in &candidates {
        if !decrypt(args, &file, image, key, |_| Ok(()))? {
            continue;
        }
        let is_the_image = |path: &Path| {
            let found = Message::open_regular(path)
                .and_then(|it| image::Image::read(it, &summary.functions()));
            found.is_ok_and(|it| it.digests.contains(&image.digest))
        };
        let inputs: Vec<_> =
            [&*args.envelope, args.key.name()].into_iter().chain(args.payload.as_deref()).collect();
        let mut output = output::for_other(&args.out, &inputs, args.force, is_the_image)?;
        output.keep_private();
        let mut sink = output.reserve(0)?;
        ensure!(
            decrypt(args, &file, image, key, |bytes| sink.write(bytes))?,
            "the payload changed while it was read"
        );
        sink.finish(&[])?;
        report::done(format!("Wrote {output}: it has the digest that {name} names."));
        report::note("no signature was checked: `pqmote suit verify` does that");
        return Ok(());
    }
    let payload = args
        .payload
        .as_ref()
        .map_or("the integrated payload".into(), |it| it.display().to_string());
    Err(Invalid(format!(
        "{payload} does not decrypt to an image of {name}: it is damaged, or of another release"
    ))
    .into())
}

/// Gives `write` the plaintext, and returns whether that is `image`.
fn decrypt(
    args: &Decrypt,
    file: &EnvelopeFile<'_>,
    image: &Image,
    key: &ContentKey,
    mut write: impl FnMut(&[u8]) -> Result<()>,
) -> Result<bool> {
    let function =
        image.digest.function().context("the image is hashed with a function that pqmote lacks")?;
    let (mut cipher, mut hasher) = (key.cipher(), function.hasher());
    let consume = |chunk: &[u8]| {
        let plaintext = cipher(chunk);
        hasher.update(&plaintext);
        write(&plaintext)
    };
    match &args.payload {
        Some(path) => Message::open_regular(path)?.try_stream(consume),
        None => file.stream_only_payload(consume),
    }?;
    Ok(hasher.finish() == image.digest)
}
