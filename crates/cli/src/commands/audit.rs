//! `pqmote key audit`: finds a one-time key that signed twice, from the signatures alone.
//!
//! A signature does not name its key. But one leaf of one tree always has the same authentication
//! path, and no other has. So two signatures that agree in the path and differ before it are a reuse.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use pqmote::lms::SignatureInfo;
use sha2::{Digest, Sha256};

use super::released;
use crate::args::Audit;
use crate::report::{self, Invalid};
use crate::scheme::lms::names;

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
    let mut findings = Findings::default();
    let scan = released::scan(&args.paths, &mut |signature, path| {
        findings.add(signature, path);
        Ok(())
    });

    for (options, indices) in &mut findings.indices {
        let count = report::signatures(indices.len() as u64);
        report::done(format!("{count} with `{options}`, at indices {}.", report::runs(indices)));
    }
    findings.reuses.iter().for_each(report::done);
    if !findings.reuses.is_empty() {
        bail!(Invalid(
            "a one-time key signed twice. If both signatures verify and were published, anyone \
             may be able to forge more: retire the key"
                .into()
        ));
    }
    scan.check_complete("the audit is incomplete")?;
    ensure!(!findings.indices.is_empty(), "no LMS signature was found");
    report::done("No one-time key signed twice among these.");
    Ok(())
}

impl Findings {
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
