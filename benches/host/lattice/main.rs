//! The lattice schemes on one core of the host, beside their Rust peers. It ends with a table of
//! ratios, in the form that `docs/benchmarks.md` has.

mod mlkem;
mod signatures;

use std::fs;
use std::path::Path;
use std::time::{Duration, SystemTime};

use criterion::Criterion;

/// Criterion's groups, and the peers in each.
const ROWS: [(&str, &[&str]); 7] = [
    ("mlkem768-keygen", &["ml-kem", "libcrux"]),
    ("mlkem768-encaps", &["ml-kem", "libcrux"]),
    ("mlkem768-decaps", &["ml-kem", "libcrux"]),
    ("mldsa44-keygen", &["ml-dsa", "libcrux"]),
    ("mldsa44-sign", &["ml-dsa", "libcrux"]),
    ("mldsa44-verify", &["ml-dsa", "libcrux"]),
    ("falcon512-verify", &["fn-dsa"]),
];

/// Criterion's median, if it was measured after `start`.
fn microseconds(folder: &Path, start: SystemTime) -> Option<f64> {
    let path = folder.join("new/estimates.json");
    let is_fresh = path.metadata().ok()?.modified().ok()? >= start;
    let estimates: serde_json::Value = serde_json::from_slice(&fs::read(path).ok()?).ok()?;
    Some(estimates["median"]["point_estimate"].as_f64().filter(|_| is_fresh)? / 1000.0)
}

fn main() {
    let (folder, start) =
        (Path::new(env!("CARGO_TARGET_TMPDIR")).join("criterion"), SystemTime::now());
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_secs(1))
        .measurement_time(Duration::from_secs(3))
        .output_directory(&folder)
        .configure_from_args();
    mlkem::all(&mut criterion);
    signatures::all(&mut criterion);
    criterion.final_summary();

    println!(
        "\n| Case | pqmote | Peer | Its time | Ours over its |\n| --- | ---: | --- | ---: | ---: |"
    );
    for (case, peers) in ROWS {
        let time = |name| microseconds(&folder.join(case).join(name), start);
        for peer in peers {
            if let (Some(ours), Some(theirs)) = (time("pqmote"), time(peer)) {
                let ratio = ours / theirs;
                println!("| {case} | {ours:.1} µs | {peer} | {theirs:.1} µs | {ratio:.2} |");
            }
        }
    }
}
