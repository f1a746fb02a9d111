//! The Ascon-Hash256 vectors. No scheme uses Ascon-XOF128, so its cases count as skipped.

use std::path::Path;

use anyhow::{Result, ensure};
use pqmote::hash::{AsconHash256, Digest, Hash, Hasher};
use pqmote_testkit::vectors::{files_under, kat};

use super::Tally;

pub(super) fn run(folder: &Path, _slow: bool) -> Result<Tally> {
    let mut tallies = Vec::new();
    for path in files_under(folder)?.iter().filter(|path| path.extension() == Some("txt".as_ref()))
    {
        let file = path.strip_prefix(folder)?.display();
        let is_xof = file.to_string().contains("XOF");
        let run_case = |record: &kat::Record| match is_xof {
            true => Tally::SKIPPED,
            false => {
                Tally::of(format!("{file}, {}", record.get("Count").unwrap_or("?")), check(record))
            }
        };
        let tally: Tally = kat::read(path)?.iter().map(run_case).sum();
        println!("{file} ({tally})");
        tallies.push(tally);
    }
    Ok(tallies.into_iter().sum())
}

fn check(record: &kat::Record) -> Result<()> {
    let (mut hasher, mut digest) = (AsconHash256.hasher(), Digest::default());
    hasher.update(&record.bytes("Msg")?)?;
    hasher.finish(&mut digest)?;
    ensure!(digest[..] == record.bytes("MD")?, "another digest");
    Ok(())
}
