//! `pqmote suit verify`.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use uuid::Uuid;

use crate::args::suit::Verify;
use crate::format::Kind;
use crate::input;
use crate::message::Message;
use crate::report::{self, Invalid};
use crate::scheme::PublicKey;
use crate::suit::cose::Header;
use crate::suit::describe::Summary;
use crate::suit::image::Image;
use crate::suit::{EnvelopeFile, device, identity};

pub fn run(args: &Verify) -> Result<()> {
    let mut keys: Vec<(PublicKey, &Path)> = Vec::new();
    for path in &args.public_keys {
        let key = input::read_public_key(path)
            .map_err(|error| Kind::PublicKey.hint_at_swap(error, &args.envelope))?;
        Header::of(&key, None).with_context(|| format!("cannot use {}", path.display()))?;
        if let Some((_, twin)) = keys.iter().find(|(other, _)| other.is_same_key(&key)) {
            anyhow::bail!("{} and {} are the same key", twin.display(), path.display());
        }
        keys.push((key, path));
    }
    let image = args.image.as_deref().map(Message::open).transpose()?;
    let file = EnvelopeFile::read(&args.envelope)?;

    let mut lines = Vec::new();
    for (key, path) in &keys {
        lines.push(signer(key, path, device::authenticate(&file, key, path)?)?);
    }
    let (summary, _) = file.describe()?;
    let class = args.vendor.zip(args.class.as_ref()).map(|(id, name)| identity::id(&id, name));
    check_id(&file, "vendor", args.vendor, &summary.vendors)?;
    check_id(&file, "class", class, &summary.classes)?;
    if !device::is_for(&file, &device::Ids { vendor: args.vendor, class })? {
        let name = args.envelope.display();
        return Err(Invalid(format!("{name} sets those ids, but checks for others")).into());
    }
    lines.push(about_ids("vendor", args.vendor, &summary.vendors));
    lines.push(about_ids("class", class, &summary.classes));

    let payloads = file.check_payloads()?;
    let is_encrypted = summary.is_encrypted();
    let verdict = if is_encrypted {
        "is encrypted, and unchecked: `suit decrypt` checks it"
    } else {
        "matches"
    };
    lines.extend(payloads.iter().map(|name| format!("The integrated image {name:?} {verdict}.")));
    if let (Some(image), Some(path)) = (image, &args.image) {
        check_image(&file, &summary, image, path)?;
        lines.push(format!("The image {} matches.", path.display()));
    } else if payloads.is_empty() {
        lines.push("No image was checked: --image does that.".into());
    }
    let (name, number) = (args.envelope.display(), summary.sequence_number);
    report::done(format!("{name}: the envelope is valid, with sequence number {number}."));
    lines.iter().for_each(report::done);
    Ok(())
}

/// The line about a valid signature by `key`, under `id`.
fn signer(key: &PublicKey, path: &Path, id: Option<Vec<u8>>) -> Result<String> {
    let signed = format!("Signed by {} ({}", path.display(), key.algorithm().name());
    let default = hex::encode(Header::of(key, None)?.key_id);
    Ok(match id.map(hex::encode) {
        None => format!("{signed}, no key id)."),
        Some(id) if id == default => format!("{signed}, key id {id})."),
        Some(id) => format!(
            "{signed}, key id {id:.128}).\nThat is not the key's default id, {default}: a device \
             refuses this signature unless it gives the key the id {id:.128}, with \
             `TrustedKey::with_id`."
        ),
    })
}

fn about_ids(kind: &str, checked: Option<Uuid>, ids: &[Uuid]) -> String {
    let named: Vec<_> = ids.iter().map(Uuid::to_string).collect();
    let named = if named.is_empty() { "none".into() } else { named.join(", ") };
    match checked {
        Some(id) => format!("The {kind} id {id} matches."),
        None => format!("The {kind} id is unchecked ({named}): --{kind} checks it."),
    }
}

fn check_id(file: &EnvelopeFile<'_>, kind: &str, wanted: Option<Uuid>, ids: &[Uuid]) -> Result<()> {
    let Some(wanted) = wanted.filter(|wanted| !ids.contains(wanted)) else { return Ok(()) };
    let named = ids.first().map_or("none".into(), Uuid::to_string);
    let name = file.path.display();
    Err(Invalid(format!("{name} is for another {kind}: it names {named}, not {wanted}")).into())
}

fn check_image(
    file: &EnvelopeFile<'_>,
    summary: &Summary,
    image: Message,
    path: &Path,
) -> Result<()> {
    let functions = summary.functions();
    ensure!(
        summary.images.is_empty() || !functions.is_empty(),
        "the manifest's images are hashed with a function that pqmote lacks"
    );
    let image = Image::read(image, &functions)?;
    if summary.names(&image.digests, image.size) {
        return Ok(());
    }
    let cause = match (image.check_raw(path), &summary.images[..]) {
        (_, []) => "the manifest names no image".into(),
        (Err(format), _) => format.to_string(),
        (_, [only]) if let Some(size) = only.size.filter(|&size| size != image.size) => {
            format!("it has {} bytes, and the manifest says {size}", image.size)
        }
        _ if summary.may_be_ciphertext(image.size) => {
            "its digest differs. If it is the encrypted payload, `pqmote suit decrypt` checks it"
                .into()
        }
        _ => "its digest differs".into(),
    };
    let (image, envelope) = (path.display(), file.path.display());
    Err(Invalid(format!("{image} is not the image of {envelope}: {cause}")).into())
}
