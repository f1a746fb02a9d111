//! `pqmote suit create`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use pqmote::suit::limits::MANIFEST_LEN;

use super::encrypt;
use crate::args::suit::Create;
use crate::message::Message;
use crate::report;
use crate::source::KeySource;
use crate::storage::open_regular;
use crate::suit::encryption::ContentKey;
use crate::suit::image::Image;
use crate::suit::manifest::{Build, Manifest};
use crate::suit::{EnvelopeFile, identity, output, signers};

/// The name of an integrated image. A URI that is only a fragment refers to the envelope.
const INTEGRATED: &str = "#image";

/// This leaves room for the manifest and the signatures.
const LONGEST_INTEGRATED: u64 = EnvelopeFile::MAX_LEN - (1 << 20);

pub fn run(args: &Create) -> Result<()> {
    output::check_sequence_number(args.sequence, args.force)?;
    let images: Vec<_> = [&*args.image].into_iter().chain(args.second_image.as_deref()).collect();
    let (recipients, mut keys, mut builds) =
        (encrypt::read_recipients(&args.encrypt_to)?, Vec::new(), Vec::new());
    for (bank, path) in images.iter().enumerate() {
        let mut build = build(args, path, bank)?;
        if !recipients.is_empty() {
            let (key, info) = ContentKey::for_recipients(&recipients)?;
            keys.push(key);
            build.encryption = Some(info);
        }
        builds.push(build);
    }
    if let [first, second] = &builds[..] {
        ensure!(
            second.digest != first.digest,
            "the two images are the same, so they are not linked for two banks: give --image alone"
        );
        ensure!(
            second.uri != first.uri,
            "both images would be fetched from {}: rename one, or give --uri and --second-uri",
            second.uri
        );
    }

    let manifest = Manifest {
        sequence_number: args.sequence,
        vendor: args.vendor,
        class: identity::id(&args.vendor, &args.class),
        builds: &builds,
    };
    let encoded = manifest.encode();
    ensure!(
        recipients.is_empty() || encoded.len() <= MANIFEST_LEN,
        "with {} recipients the manifest has {} bytes, and a device takes at most {MANIFEST_LEN}: \
         give a class of devices one key, or make several envelopes",
        recipients.len(),
        encoded.len()
    );
    let payload = match (args.integrate, keys.pop_if(|_| args.integrate)) {
        (false, _) => None,
        (true, None) => Some(open_regular(&args.image)?),
        (true, Some(key)) => {
            let mut file = tempfile::tempfile().context("cannot make a temporary file")?;
            encrypt::encrypt(args, (&args.image, &builds[0]), &key, |bytes| {
                Ok(file.write_all(bytes)?)
            })?;
            Some(file)
        }
    };
    let file = EnvelopeFile::new(
        &args.out,
        &encoded,
        args.digest,
        payload.map(|it| (INTEGRATED, it, builds[0].size)),
    );
    let mut inputs: Vec<_> =
        args.keys.iter().map(KeySource::name).chain(images.iter().copied()).collect();
    inputs.extend(args.encrypt_to.iter().map(PathBuf::as_path));
    let (summary, is_signed) = (file.describe()?.0, !args.keys.is_empty());
    let output = output::for_envelope(&args.out, &inputs, summary, is_signed, args.force)?;

    // The payloads are on the disk before a leaf is spent, and get their names after the envelope.
    let payloads = (0..keys.len()).map(|bank| encrypt::plan_payload(args, bank, &inputs));
    let (payloads, mut sinks) = (payloads.collect::<Result<Vec<_>>>()?, Vec::new());
    for (bank, (payload, key)) in payloads.iter().zip(&keys).enumerate() {
        let mut sink = payload.reserve(builds[bank].size)?;
        encrypt::encrypt(args, (images[bank], &builds[bank]), key, |bytes| sink.write(bytes))?;
        sinks.push(sink);
    }
    let signed = signers::sign(file, &args.keys, args.key_id.get(), &output)?;
    sinks.into_iter().try_for_each(|sink| sink.finish(&[]))?;

    let sizes = match &builds[..] {
        [a, b] => format!("images of {} bytes in bank 0 and {} in bank 1", a.size, b.size),
        _ => format!("an image of {} bytes", builds[0].size),
    };
    report::done(format!(
        "Wrote {output}: sequence number {}, for {sizes}.\nVendor id {}, class id {}.",
        args.sequence, manifest.vendor, manifest.class
    ));
    for (recipient, path) in recipients.iter().zip(&args.encrypt_to) {
        report::done(format!(
            "Encrypted to {} ({}, key id {}).",
            path.display(),
            recipient.kem.name,
            recipient.id()
        ));
    }
    payloads.iter().for_each(|payload| {
        report::done(format!("Wrote {payload}: publish it in the image's place."))
    });
    signed.iter().for_each(report::done);
    Ok(())
}

fn build(args: &Create, path: &Path, bank: usize) -> Result<Build> {
    let given = [&args.uri, &args.second_uri][bank].as_deref();
    let uri = match (args.integrate, args.encrypt_to.is_empty()) {
        (true, _) => INTEGRATED.into(),
        (false, true) => uri(path, given)?,
        (false, false) => uri(&encrypt::payload_path(&args.out, bank)?, given)?,
    };
    let (file, name) = (Message::open_regular(path)?, path.display());
    let size = path.metadata()?.len();
    ensure!(size <= u32::MAX.into(), "{name} has 4 GiB or more, which no device takes");
    ensure!(
        !args.integrate || size <= LONGEST_INTEGRATED,
        "{name} is over {} MiB, too large to integrate",
        LONGEST_INTEGRATED >> 20
    );
    let mut image = Image::read(file, &[args.digest])?;
    image.check_plausible(path)?;
    if !args.as_is {
        let published = if args.integrate { image.check_publishable(path) } else { Ok(()) };
        published.and_then(|()| image.check_raw(path)).map_err(|error| {
            anyhow::anyhow!("{error}. If your devices take this very file, add --as-is")
        })?;
    }
    Ok(Build { digest: image.digests.remove(0), size: image.size, uri, encryption: None })
}

fn uri(path: &Path, given: Option<&str>) -> Result<String> {
    match given {
        None => file_name_as_uri(path),
        Some(uri) => {
            let is_uri = !uri.is_empty() && uri.bytes().all(|byte| byte.is_ascii_graphic());
            ensure!(is_uri, "--uri must be ASCII with no spaces: write other bytes as %XX");
            ensure!(!uri.starts_with('#'), "a URI that starts with # needs --integrate instead");
            Ok(uri.into())
        }
    }
}

/// A relative reference (RFC 3986, section 4.2).
fn file_name_as_uri(path: &Path) -> Result<String> {
    let name = path.file_name().context("--image has no file name")?;
    let escape = |&byte: &u8| match byte.is_ascii_alphanumeric() || b"-._~".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    Ok(name.as_encoded_bytes().iter().map(escape).collect())
}
