//! `pqmote key audit`: finds a one-time key that signed twice, from the signatures alone.
//!
//! A signature does not name its key. But one leaf of one tree always has the same authentication
//! path, and no other has. So two signatures that agree in the path and differ before it are a reuse.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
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
    /// For each parameter set, how many signatures there are, and the highest index.
    totals: BTreeMap<String, (u64, u64)>,
    reuses: Vec<String>,
}

pub fn run(args: &Audit) -> Result<()> {
    let (mut findings, mut unreadable) = (Findings::default(), 0);
    for entry in args.paths.iter().flat_map(|path| WalkDir::new(path).sort_by_file_name()) {
        if let Err(error) = entry.map_err(Into::into).and_then(|entry| findings.read(entry.path()))
        {
            report::warn(error);
            unreadable += 1;
        }
    }

    for (options, (count, highest)) in &findings.totals {
        let count = report::signatures(*count);
        report::done(format!("{count} with `{options}`; the highest index is {highest}."));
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
    ensure!(!findings.totals.is_empty(), "no LMS signature was found");
    report::done("No one-time key signed twice among these.");
    Ok(())
}

impl Findings {
    fn read(&mut self, path: &Path) -> Result<()> {
        if !path.is_file() {
            return Ok(());
        }
        let raw = match input::read_small(path) {
            Ok(file) => signature::decode(&file).unwrap_or_default(),
            Err(error) if error.is::<TooLarge>() => Vec::new(),
            Err(error) => bail!("{error:#}"),
        };
        match signature::describe(&raw) {
            Some(info) => self.add(&info, path),
            None if path.extension().is_some_and(|extension| extension == "sig") => {
                report::warn(format!("{} is no LMS signature, and is left out", path.display()));
            }
            None => {}
        }
        Ok(())
    }

    fn add(&mut self, info: &SignatureInfo<'_>, path: &Path) {
        let params = info.params();
        let (count, highest) = self.totals.entry(names::options(info.hash(), &params)).or_default();
        *count += 1;
        *highest = info.index().unwrap_or(u64::MAX).max(*highest);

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
