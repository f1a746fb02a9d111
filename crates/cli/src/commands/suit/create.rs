//! `pqmote suit create`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::args::suit::Create;
use crate::message::Message;
use crate::report;
use crate::source::KeySource;
use crate::storage::open_regular;
use crate::suit::image::Image;
use crate::suit::manifest::{Build, Manifest};
use crate::suit::{EnvelopeFile, identity, output, signers};

/// The name of an integrated image. A URI that is only a fragment refers to the envelope.
const INTEGRATED: &str = "#image";

/// This leaves room for the manifest and the signatures.
const LONGEST_INTEGRATED: u64 = EnvelopeFile::MAX_LEN - (1 << 20);

pub fn run(args: &Create) -> Result<()> {
    output::check_sequence_number(args.sequence, args.force)?;
    let mut builds = vec![build(args, &args.image, args.uri.as_deref())?];
    if let Some(path) = &args.second_image {
        let second = build(args, path, args.second_uri.as_deref())?;
        ensure!(
            second.digest != builds[0].digest,
            "the two images are the same, so they are not linked for two banks: give --image alone"
        );
        ensure!(
            second.uri != builds[0].uri,
            "both images would be fetched from {}: rename one, or give --uri and --second-uri",
            second.uri
        );
        builds.push(second);
    }

    let manifest = Manifest {
        sequence_number: args.sequence,
        vendor: args.vendor,
        class: identity::id(&args.vendor, &args.class),
        builds: &builds,
    };
    let payload = match args.integrate {
        true => Some((INTEGRATED, open_regular(&args.image)?, builds[0].size)),
        false => None,
    };
    let file = EnvelopeFile::new(&args.out, &manifest.encode(), args.digest, payload);
    let images = [&args.image].into_iter().chain(&args.second_image);
    let inputs: Vec<_> =
        args.keys.iter().map(KeySource::name).chain(images.map(PathBuf::as_path)).collect();
    let (summary, is_signed) = (file.describe()?.0, !args.keys.is_empty());
    let output = output::for_envelope(&args.out, &inputs, summary, is_signed, args.force)?;
    let signed = signers::sign(file, &args.keys, args.key_id.get(), &output)?;

    let sizes = match &builds[..] {
        [a, b] => format!("images of {} bytes in bank 0 and {} in bank 1", a.size, b.size),
        _ => format!("an image of {} bytes", builds[0].size),
    };
    report::done(format!(
        "Wrote {output}: sequence number {}, for {sizes}.\nVendor id {}, class id {}.",
        args.sequence, manifest.vendor, manifest.class
    ));
    signed.iter().for_each(report::done);
    Ok(())
}

fn build(args: &Create, path: &Path, given_uri: Option<&str>) -> Result<Build> {
    let uri = if args.integrate { INTEGRATED.into() } else { uri(path, given_uri)? };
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
    Ok(Build { digest: image.digests.remove(0), size: image.size, uri })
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
