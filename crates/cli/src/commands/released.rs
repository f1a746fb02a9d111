//! The LMS signatures in what a project has released: signature files, envelopes and MCUboot images.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use pqmote::lms::SignatureInfo;
use walkdir::WalkDir;

use crate::format::{signature, starts_as_envelope, starts_as_image};
use crate::mcuboot::{Found, ImageFile};
use crate::report;
use crate::storage::{MAX_SMALL_LEN, cannot, is_temporary, open_regular};
use crate::suit::cose::Claim;
use crate::suit::{EnvelopeFile, hex_file};

/// Takes a signature, and the file that it is in.
pub type Visit<'a> = dyn FnMut(&SignatureInfo<'_>, &Path) -> Result<()> + 'a;

#[must_use]
pub struct Scan {
    /// Each has been reported.
    failures: usize,
}

impl Scan {
    pub fn check_complete(&self, consequence: &str) -> Result<()> {
        ensure!(self.failures == 0, "{consequence}, since not everything could be read");
        Ok(())
    }
}

/// Searches folders with their subfolders, and through links. A folder may hold other files too,
/// but a file that is named itself must be a signature, an envelope or an image.
pub fn scan(paths: &[PathBuf], visit: &mut Visit<'_>) -> Scan {
    let mut failures = 0;
    let walk = |path| WalkDir::new(path).follow_links(true).sort_by_file_name();
    for entry in paths.iter().flat_map(walk) {
        let read = match entry {
            Ok(entry) if entry.file_type().is_dir() => Ok(()),
            // Nothing in one was released.
            Ok(entry) if entry.depth() > 0 && is_temporary(entry.file_name()) => Ok(()),
            Ok(entry) if entry.depth() == 0 || entry.file_type().is_file() => {
                read_file(entry.path(), entry.depth() == 0, visit)
            }
            Err(error) if error.loop_ancestor().is_none() => Err(anyhow!("{error}")),
            _ => Ok(()),
        };
        if let Err(error) = read {
            report::warn(format!("{error:#}"));
            failures += 1;
        }
    }
    Scan { failures }
}

fn read_file(path: &Path, is_named: bool, visit: &mut Visit<'_>) -> Result<()> {
    let (name, mut start) = (path.display(), Vec::new());
    let read = open_regular(path)?.take(MAX_SMALL_LEN).read_to_end(&mut start);
    read.with_context(|| cannot("read", path))?;
    if starts_as_envelope(&start) || path.extension().is_some_and(|ending| ending == "suit") {
        return read_envelope(path, visit);
    }
    let images = if starts_as_image(&start) {
        vec![ImageFile::read(path)?]
    } else if hex_file::starts_one(&start) {
        ImageFile::all_in_hex(path)?
    } else {
        Vec::new()
    };
    if !images.is_empty() {
        return images.iter().try_for_each(|image| {
            Found::all(image)?.iter().flat_map(|it| &it.lms).try_for_each(|it| visit(it, path))
        });
    }
    let raw = signature::decode(&start).ok();
    if let Some(info) = raw.as_deref().and_then(signature::describe) {
        return visit(&info, path);
    }
    if is_named || signature::has_extension(path) {
        ensure!(!raw.as_deref().is_some_and(signature::has_wrong_length), "{name} is damaged");
        let is_of_another_scheme = raw.as_deref().and_then(signature::name_schemes).is_some();
        if is_named && !(is_of_another_scheme && signature::has_extension(path)) {
            bail!("{name} is neither an LMS signature nor an envelope, nor an MCUboot image");
        }
        report::warn(format!("{name} is no LMS signature, and is left out"));
    }
    Ok(())
}

fn read_envelope(path: &Path, visit: &mut Visit<'_>) -> Result<()> {
    let (file, name) = (EnvelopeFile::read(path)?, path.display());
    for block in file.parse()?.blocks {
        let claim =
            Claim::decode(block).with_context(|| format!("{name} has a damaged signature"))?;
        let claim = claim.with_context(|| format!("{name} has a block that is no COSE_Sign1"))?;
        match signature::describe(claim.signature) {
            Some(info) => visit(&info, path)?,
            None => ensure!(!claim.is_lms(), "{name} has an LMS signature that cannot be read"),
        }
    }
    Ok(())
}
