//! `pqmote suit create`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::args::suit::Create;
use crate::message::Message;
use crate::report;
use crate::storage::open_regular;
use crate::suit::image::Image;
use crate::suit::manifest::Manifest;
use crate::suit::{EnvelopeFile, identity, output, signers};

/// The name of an integrated image. A URI that is only a fragment refers to the envelope.
const INTEGRATED: &str = "#image";

/// This leaves room for the manifest and the signatures.
const LONGEST_INTEGRATED: u64 = EnvelopeFile::MAX_LEN - (1 << 20);

pub fn run(args: &Create) -> Result<()> {
    let uri = uri(args)?;
    output::check_sequence_number(args.sequence, args.force)?;

    let (file, name) = (Message::open_regular(&args.image)?, args.image.display());
    let size = args.image.metadata()?.len();
    ensure!(size <= u32::MAX.into(), "{name} has 4 GiB or more, which no device takes");
    ensure!(
        !args.integrate || size <= LONGEST_INTEGRATED,
        "{name} is over {} MiB, too large to integrate",
        LONGEST_INTEGRATED >> 20
    );
    let image = Image::read(file, &[args.digest])?;
    image.check_plausible(&args.image)?;
    if !args.as_is {
        let published = if args.integrate { image.check_publishable(&args.image) } else { Ok(()) };
        published.and_then(|()| image.check_raw(&args.image)).map_err(|error| {
            anyhow::anyhow!("{error}. If your devices take this very file, add --as-is")
        })?;
    }

    let manifest = Manifest {
        sequence_number: args.sequence,
        vendor: args.vendor,
        class: identity::id(&args.vendor, &args.class),
        digest: &image.digests[0],
        size: image.size,
        uri: &uri,
    };
    let payload = match args.integrate {
        true => Some((INTEGRATED, open_regular(&args.image)?, image.size)),
        false => None,
    };
    let file = EnvelopeFile::new(&args.out, &manifest.encode(), args.digest, payload);
    let inputs: Vec<_> = args.keys.iter().chain([&args.image]).map(PathBuf::as_path).collect();
    let (summary, is_signed) = (file.describe()?.0, !args.keys.is_empty());
    let output = output::for_envelope(&args.out, &inputs, summary, is_signed, args.force)?;
    let signed = signers::sign(file, &args.keys, args.key_id.get(), &output)?;

    report::done(format!(
        "Wrote {output}: sequence number {}, for an image of {} bytes.\nVendor id {}, class id {}.",
        args.sequence, image.size, manifest.vendor, manifest.class
    ));
    signed.iter().for_each(report::done);
    Ok(())
}

fn uri(args: &Create) -> Result<String> {
    match &args.uri {
        None if args.integrate => Ok(INTEGRATED.into()),
        None => file_name_as_uri(&args.image),
        Some(uri) => {
            let is_uri = !uri.is_empty() && uri.bytes().all(|byte| byte.is_ascii_graphic());
            ensure!(is_uri, "--uri must be ASCII with no spaces: write other bytes as %XX");
            ensure!(!uri.starts_with('#'), "a URI that starts with # needs --integrate instead");
            Ok(uri.clone())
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
