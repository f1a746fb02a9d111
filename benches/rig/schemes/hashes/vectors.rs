//! The Ascon-Hash256 vectors. No scheme uses Ascon-XOF128, so its cases count as skipped.

use std::path::Path;

use anyhow::{Result, ensure};
use pqmote::hash::{AsconHash256, Digest, Hash, Hasher};
use pqmote_testkit::vectors::kat;

use pqmote_checks::vectors::{Effort, Tally, each_file_ending};

pub fn run(folder: &Path, _: Effort) -> Result<Tally> {
    each_file_ending("txt", folder, |path, file| {
        let run_case = |record: &kat::Record| match file.contains("XOF") {
            true => Tally::SKIPPED,
            false => {
                Tally::of(format!("{file}, {}", record.get("Count").unwrap_or("?")), check(record))
            }
        };
        Ok(kat::read(path)?.iter().map(run_case).sum())
    })
}

fn check(record: &kat::Record) -> Result<()> {
    let (mut hasher, mut digest) = (AsconHash256.hasher(), Digest::default());
    hasher.update(&record.bytes("Msg")?)?;
    hasher.finish(&mut digest)?;
    ensure!(digest[..] == record.bytes("MD")?, "another digest");
    Ok(())
}
