//! What the files that the `suit` commands write may replace.

use std::path::Path;

use anyhow::{Result, ensure};

use super::describe::Summary;
use super::{EnvelopeFile, cose, hex_file};
use crate::output::Output;
use crate::storage::read_small;

/// Sequence numbers from here on are far above any count or time.
const FIRST_ABSURD: u64 = 1 << 63;

/// Fails for a number after which a device would take next to no release, unless it is `forced`.
pub fn check_sequence_number(number: u64, forced: bool) -> Result<()> {
    ensure!(
        number < FIRST_ABSURD || forced,
        "the sequence number {number} is 2^63 or more. A device that confirms it refuses every \
         lower one for good. If you mean it, add --force"
    );
    Ok(())
}

/// Where `new` goes. Unless it is `forced`, it replaces no release that it does not supersede.
pub fn for_envelope(
    name: &Path,
    inputs: &[&Path],
    new: Summary,
    is_signed: bool,
    forced: bool,
) -> Result<Output> {
    let mut output = Output::plan(name)?;
    output.sweep_folder();
    output.spare(inputs, "an input")?;
    output.spare_keys()?;
    output.keep_sparing(forced, Box::new(move |path| loss(path, &new, is_signed)))?;
    Ok(output)
}

fn loss(path: &Path, new: &Summary, is_signed: bool) -> Option<String> {
    let read = EnvelopeFile::read(path)
        .and_then(|file| Ok((file.describe()?.0, !file.parse()?.blocks.is_empty())));
    let Ok((old, was_signed)) = read else {
        return Some("a file that is no envelope, or a damaged one".into());
    };
    let successor = if !was_signed {
        return None;
    } else if !is_signed {
        "an unsigned one".into()
    } else if (&old.vendors, &old.classes) != (&new.vendors, &new.classes) {
        "one for another vendor or class".into()
    } else if old.is_encrypted() && !new.is_encrypted() {
        "one that is not encrypted".into()
    } else if new.sequence_number < old.sequence_number {
        format!("the older release {}", new.sequence_number)
    } else {
        return None;
    };
    Some(format!("the signed release {} with {successor}", old.sequence_number))
}

pub fn for_hex(name: &Path, inputs: &[&Path], forced: bool) -> Result<Output> {
    let output = Output::plan(name)?;
    output.spare(inputs, "an input")?;
    output.spare_keys()?;
    let loss =
        |path: &Path| (!hex_file::is_one(path)).then(|| "a file that is not Intel HEX".into());
    output.spare_content(forced, loss)?;
    Ok(output)
}

/// Unless it is `forced`, it replaces only a file that `is_earlier` recognises.
pub fn for_other(
    name: &Path,
    inputs: &[&Path],
    forced: bool,
    is_earlier: impl FnOnce(&Path) -> bool,
) -> Result<Output> {
    let output = Output::plan(name)?;
    output.spare(inputs, "an input")?;
    if !output.destination().is_some_and(|path| path.exists() && is_earlier(path)) {
        output.spare_keys()?;
        output.spare_content(forced, |_| Some("a file that is something else".into()))?;
    }
    Ok(output)
}

pub fn for_to_be_signed(name: &Path, inputs: &[&Path], forced: bool) -> Result<Output> {
    for_other(name, inputs, forced, |path| {
        read_small(path).is_ok_and(|file| cose::is_to_be_signed(&file))
    })
}
