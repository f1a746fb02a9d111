//! `pqmote key audit`: finds a one-time key that signed twice, from the signatures alone.
//!
//! A signature does not name its key. But one leaf of one tree always has the same authentication
//! path, and no other has. So two signatures that agree in the path and differ before it are a reuse.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};
use pqmote::lms::SignatureInfo;
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use crate::args::Audit;
use crate::input::{self, TooLarge, signature};
use crate::lms::names;
use crate::report::{self, Invalid};

type Fingerprint = [u8; 32];

#[derive(Default)]
struct Findings {
    /// For each leaf, the distinct one-time signatures that it made, and a file for each.
    leaves: HashMap<(u32, Fingerprint), Vec<(Fingerprint, PathBuf)>>,
    /// For each parameter set, the index of each signature.
    indices: BTreeMap<String, Vec<u64>>,
    reuses: Vec<String>,
}

pub fn run(args: &Audit) -> Result<()> {
    let (mut findings, mut unreadable) = (Findings::default(), 0);
    let walk = |path| WalkDir::new(path).follow_links(true).sort_by_file_name();
    for entry in args.paths.iter().flat_map(walk) {
        let read = match entry {
            Ok(entry) if entry.file_type().is_file() => findings.read(entry.path()),
            Err(error) if error.loop_ancestor().is_none() => Err(anyhow!("{error}")),
            _ => Ok(()),
        };
        if let Err(error) = read {
            report::warn(format!("{error:#}"));
            unreadable += 1;
        }
    }

    for (options, indices) in &mut findings.indices {
        let count = report::signatures(indices.len() as u64);
        report::done(format!("{count} with `{options}`, at indices {}.", runs(indices)));
    }
    findings.reuses.iter().for_each(report::done);
    if !findings.reuses.is_empty() {
        bail!(Invalid(
            "a one-time key signed twice. If both signatures verify and were published, anyone \
             may be able to forge more: retire the key"
                .into()
        ));
    }
    ensure!(unreadable == 0, "the audit is incomplete, since not everything could be read");
    ensure!(!findings.indices.is_empty(), "no LMS signature was found");
    report::done("No one-time key signed twice among these.");
    Ok(())
}

/// Such as `0-17, 524`. The parts of a split key each have a highest index of their own.
fn runs(indices: &mut [u64]) -> String {
    indices.sort_unstable();
    let name = |run: &[u64]| match (run[0], run[run.len() - 1]) {
        (first, last) if first == last => first.to_string(),
        (first, last) => format!("{first}-{last}"),
    };
    indices.chunk_by(|a, b| b - a <= 1).map(name).collect::<Vec<_>>().join(", ")
}

impl Findings {
    fn read(&mut self, path: &Path) -> Result<()> {
        let raw = match input::read_small(path) {
            Ok(file) => signature::decode(&file).ok(),
            Err(error) if error.is::<TooLarge>() => None,
            Err(error) => return Err(error),
        };
        if let Some(info) = raw.as_deref().and_then(signature::describe) {
            self.add(&info, path);
        } else if signature::has_extension(path) {
            let name = path.display();
            ensure!(!raw.as_deref().is_some_and(signature::has_wrong_length), "{name} is damaged");
            report::warn(format!("{name} is no LMS signature, and is left out"));
        }
        Ok(())
    }

    fn add(&mut self, info: &SignatureInfo<'_>, path: &Path) {
        let params = info.params();
        let indices = self.indices.entry(names::options(info.hash(), &params)).or_default();
        indices.push(info.index().unwrap_or(u64::MAX));

        for (depth, (level, shape)) in info.levels().iter().zip(params.levels()).enumerate() {
            let path_len = shape.height.get() as usize * info.hash().output_len();
            let (one_time, auth_path) = level.signature.split_at(level.signature.len() - path_len);
            let one_time: Fingerprint = Sha256::digest(one_time).into();
            let seen =
                self.leaves.entry((level.leaf, Sha256::digest(auth_path).into())).or_default();
            if seen.iter().any(|(known, _)| *known == one_time) {
                continue;
            }
            if let Some((_, first)) = seen.first() {
                self.reuses.push(format!(
                    "Reused: leaf {} of level {} made both {} and {}.",
                    level.leaf,
                    depth + 1,
                    first.display(),
                    path.display()
                ));
            }
            seen.push((one_time, path.into()));
        }
    }
}
