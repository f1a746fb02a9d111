//! The host's benchmarks: criterion's medians in the record, and their table.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};
use pqmote_checks::bench::Record;
use pqmote_checks::text::table;
use pqmote_runner::project::{self, cargo, read, run, rust_version};
use pqmote_testkit::vectors::files_under;
use serde::{Deserialize, Serialize};
use serde_json::Value;

const SECTION: &str = "host";
const OURS: &str = "pqmote";

#[derive(Serialize, Deserialize)]
struct Host {
    /// What they ran on, in the words of whoever measured.
    machine: String,
    rust: String,
    /// Of `cargo bench --bench keygen-ratio`, over its whole run and in its fastest slices.
    keygen_ratios: [f64; 2],
    /// In nanoseconds, by `CASE/IMPLEMENTATION`.
    #[serde(flatten)]
    medians: BTreeMap<String, u64>,
}

/// Runs every benchmark in `benches/host`, and puts the outcome in the record.
pub fn measure(record: &mut Record, machine: &str) -> Result<()> {
    let folder = tempfile::tempdir_in(project::build_dir("criterion")?)?;
    run(cargo("bench --locked --package pqmote-benches").env("CRITERION_HOME", folder.path()))?;

    let json = |path: &Path| anyhow::Ok(serde_json::from_slice::<Value>(&read(path)?)?);
    let mut medians = BTreeMap::new();
    for file in files_under(folder.path())?.iter().filter(|it| it.ends_with("new/benchmark.json")) {
        let median =
            json(&file.with_file_name("estimates.json"))?["median"]["point_estimate"].take();
        let name = String::deserialize(&json(file)?["full_id"])?;
        medians.insert(name, f64::deserialize(median)?.round() as u64);
    }
    ensure!(!medians.is_empty(), "criterion left no results");
    let keygen_ratios = Deserialize::deserialize(json(&folder.path().join("keygen-ratio.json"))?)?;
    let host = Host { machine: machine.into(), rust: rust_version()?, keygen_ratios, medians };
    record.set_section(SECTION, host)
}

pub fn text(record: &Record) -> Result<String> {
    let Host { machine, rust, keygen_ratios: [whole, fastest], medians } =
        record.section(SECTION)?;
    let mut rows = Vec::new();
    let suffix = format!("/{OURS}");
    let ours = medians.iter().filter_map(|(name, &ours)| Some((name.strip_suffix(&suffix)?, ours)));
    for (case, ours) in ours.collect::<BTreeMap<_, _>>() {
        let mut start = vec![case.to_owned(), duration(ours)];
        for (other, &theirs) in &medians {
            let peer = other.strip_prefix(&format!("{case}/")).filter(|peer| *peer != OURS);
            if let Some(peer) = peer {
                let ratio = format!("{:.2}", ours as f64 / theirs as f64);
                rows.push([start, vec![peer.into(), duration(theirs), ratio]].concat());
                start = vec![String::new(); 2];
            }
        }
        if !start[0].is_empty() {
            rows.push([start, vec![String::new(); 3]].concat());
        }
    }
    Ok(format!(
        "Measured on {machine}, with Rust {rust}.\n\n{}\nOne compression in the key generation of \
         LMS `15/8` takes {whole:.2} times as long as a block of bulk SHA-256, and {fastest:.2} \
         times in the least disturbed slices of the run.\n",
        table(&["Case", "pqmote", "Peer", "Its time", "Ours over its"], 1, rows)
    ))
}

fn duration(nanoseconds: u64) -> String {
    match nanoseconds {
        ..1_000_000 => format!("{:.1} µs", nanoseconds as f64 / 1e3),
        _ => format!("{:.1} ms", nanoseconds as f64 / 1e6),
    }
}
