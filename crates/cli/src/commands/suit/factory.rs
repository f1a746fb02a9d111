//! `pqmote suit factory`.

use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use pqmote::suit::{Error, Layout, Manifest, StorageError, factory};

use crate::args::suit::Factory;
use crate::format::text;
use crate::message::Message;
use crate::report::{self, Invalid};
use crate::source::KeySource;
use crate::storage::read_small;
use crate::suit::describe::Image;
use crate::suit::encryption::ContentKey;
use crate::suit::{EnvelopeFile, device, hex_file, output};

/// The image is held in memory, and each 16 bytes of it take 44 in the file.
const LONGEST_IMAGE: u64 = 16 << 20;

/// A programmer erases only the sectors that a file writes to.
const BLANK: &[u8] = &[0xFF; 4];

pub fn run(args: &Factory) -> Result<()> {
    let layout = read_layout(&args.layout)?;
    let (file, image) = (EnvelopeFile::read(&args.envelope)?, read_image(&args.image)?);
    let (mut state, mut envelope) = (Vec::new(), Vec::new());
    let number = device::with_manifest(&file, |manifest| {
        check_boots(args, manifest, &image)?;
        factory::envelope(manifest, &mut |part| envelope.extend(part));
        factory::state(&layout, (manifest, args.generation), &mut |at, part| {
            state.push((at, part.to_vec()))
        })
        .with_context(|| {
            format!("BOOT_STATE in {} is too short for four records", args.layout.display())
        })?;
        Ok(manifest.sequence_number())
    })?;

    let in_bank = as_banked(args, &layout, &file, &image)?;

    let banked = layout.images.iter().flatten().zip(["IMAGE_0", "IMAGE_1"]);
    for (range, name) in banked.chain(layout.run.iter().zip(["RUN"])) {
        check_fits(&args.image, image.len(), name, range)?;
    }
    for (range, name) in layout.envelopes.iter().zip(["ENVELOPE_0", "ENVELOPE_1"]) {
        check_fits(&args.envelope, envelope.len(), name, range)?;
    }

    let (state_at, bank_base) = (layout.state_base + layout.state.start, layout.bank_base);
    let mut parts: Vec<_> = state.iter().map(|(at, part)| (state_at + at, &part[..])).collect();
    parts.push((bank_base + layout.envelopes[0].start, &envelope));
    parts.extend(layout.images.iter().map(|[first, _]| (bank_base + first.start, &in_bank[..])));
    parts.extend(layout.run.iter().map(|run| (layout.flash_base + run.start, &image[..])));
    // A device that is programmed again must not keep a later record, or another envelope.
    let is_untouched = |sector: &u32| {
        let (start, end) = (*sector, sector + layout.erase_size);
        !state.iter().any(|(at, part)| *at < end && start < at + part.len() as u32)
    };
    let sectors = (0..layout.state.len() as u32).step_by(layout.erase_size as usize);
    parts.extend(sectors.filter(is_untouched).map(|at| (state_at + at, BLANK)));
    parts.push((bank_base + layout.envelopes[1].start, BLANK));
    parts.sort();

    let mut inputs = vec![&*args.envelope, &args.image, &args.layout];
    inputs.extend(args.key.as_ref().map(KeySource::name));
    let mut output = output::for_hex(&args.out, &inputs, args.force)?;
    if file.describe()?.0.is_encrypted() {
        output.keep_private();
    }
    let mut sink = output.reserve(0)?;
    hex_file::write(&parts, &mut |lines| sink.write(lines))?;
    sink.finish(&[])?;
    report::done(format!(
        "Wrote {output}: sequence number {number}, confirmed, in the first bank."
    ));
    if let generation @ 1.. = args.generation {
        report::done(format!(
            "Keys before generation {generation} are revoked, so its signers must be of that one."
        ));
    }
    report::note(
        "it has no boot loader, and no signature was checked: `pqmote suit verify` does that",
    );
    Ok(())
}

/// A bank keeps ciphertext if the image runs elsewhere.
fn as_banked(
    args: &Factory,
    layout: &Layout,
    file: &EnvelopeFile<'_>,
    image: &[u8],
) -> Result<Vec<u8>> {
    let is_it = |it: &Image| {
        it.digest.function().is_some_and(|function| function.digest(image) == it.digest)
    };
    let info = file.describe()?.0.images.into_iter().find(is_it).and_then(|it| it.encryption);
    let Some(info) = info.filter(|_| layout.run.is_some()) else { return Ok(image.into()) };
    let key = args
        .key
        .as_ref()
        .context("the release is encrypted, and its bank keeps ciphertext: give --key")?;
    Ok(ContentKey::open(file, &info, &key.read_kem_key()?)?.cipher()(image))
}

fn read_layout(path: &Path) -> Result<Layout> {
    let file = read_small(path)?;
    let parse = || Ok(Layout::parse(&text::as_text(&file)?.context("it is not text")?)?);
    parse().map_err(|cause: anyhow::Error| {
        cause.context(format!("{} is not a layout", path.display()))
    })
}

fn read_image(path: &Path) -> Result<Vec<u8>> {
    let (mut file, mut image) = (Message::open_regular(path)?, Vec::new());
    let is_short = path.metadata()?.len() <= LONGEST_IMAGE;
    ensure!(is_short, "{} is over {} MiB", path.display(), LONGEST_IMAGE >> 20);
    file.stream(|chunk| image.extend(chunk))?;
    ensure!(image.len() >= 8, "{} has under 8 bytes, too few to start", path.display());
    Ok(image)
}

fn check_boots(args: &Factory, manifest: &Manifest<'_>, image: &[u8]) -> Result<()> {
    let (name, envelope) = (args.image.display(), args.envelope.display());
    let verdict = match device::boot(manifest, image) {
        Ok(len) if len as usize == image.len() => return Ok(()),
        Ok(_) | Err(Error::ImageMismatch | Error::Storage(StorageError::TooLarge)) => {
            format!("{name} is not the image that {envelope} has for the first bank")
        }
        Err(cause) => format!("{envelope} would not boot from a bank with one image: {cause}"),
    };
    Err(Invalid(verdict).into())
}

fn check_fits(path: &Path, len: usize, name: &str, range: &Range<u32>) -> Result<()> {
    let (path, room) = (path.display(), range.len());
    ensure!(len <= room, "{path} takes {len} bytes in flash, and {name} has {room}");
    Ok(())
}
