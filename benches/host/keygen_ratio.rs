//! What one compression of `--levels 15/8` key generation costs on one core, as a share of a block
//! of bulk single-stream SHA-256 on the same machine. The target is at most 0.56.
//!
//! The two take turns in short slices. Interleaved chains need a whole core, so a busy sibling
//! hyperthread slows them more than the single stream: the fastest slices show the undisturbed core.

use std::hint::black_box;
use std::path::Path;
use std::time::Instant;
use std::{env, fs};

use pqmote::hash::Sha256;
use pqmote::lms::PrivateKey;
use pqmote_testkit::SeededRng;
use pqmote_testkit::lms::params;
use sha2::Digest;

const LEAVES: u32 = 1 << 15;
const LEAVES_PER_SLICE: u32 = 128;
/// 34 chains of 256 steps, 18 blocks for their ends, 1 for the leaf and 2 for an inner node.
const COMPRESSIONS_PER_LEAF: u32 = 34 * 256 + 18 + 1 + 2;
/// Few enough to stay in the processor's cache, which is the single stream's best case.
const BULK_BLOCKS: u32 = 4096;
const TARGET: f64 = 0.56;

fn nanoseconds_each(count: u32, work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_nanos() as f64 / f64::from(count)
}

fn main() {
    let params = params(&[(15, 8)]);
    let mut cache = vec![0; params.cache_len::<Sha256>(LEAVES_PER_SLICE.ilog2())];
    let Ok(mut key) = PrivateKey::generate(Sha256, params, &mut SeededRng::new(0));
    key.attach_cache(&mut cache).unwrap();
    let bulk = vec![0x5A; 64 * BULK_BLOCKS as usize];

    let slice = |_| {
        let keygen = nanoseconds_each(LEAVES_PER_SLICE * COMPRESSIONS_PER_LEAF, || {
            key.prepare(0, LEAVES_PER_SLICE).unwrap();
        });
        (
            keygen,
            nanoseconds_each(BULK_BLOCKS, || _ = black_box(sha2::Sha256::digest(black_box(&bulk)))),
        )
    };
    let (keygen, bulk): (Vec<_>, Vec<_>) = (0..LEAVES / LEAVES_PER_SLICE).map(slice).unzip();
    assert!(key.prepare(0, 0).unwrap().is_complete());

    let report = |name, summary: fn(&[f64]) -> f64| {
        let (keygen, bulk) = (summary(&keygen), summary(&bulk));
        println!(
            "{name}: {keygen:.2} ns a compression, {bulk:.2} ns a bulk block, ratio {:.3}",
            keygen / bulk
        );
        keygen / bulk
    };
    let whole = report("whole run     ", |times| times.iter().sum::<f64>() / times.len() as f64);
    let fastest =
        report("fastest slices", |times| times.iter().copied().fold(f64::INFINITY, f64::min));
    println!("target: a ratio of at most {TARGET}");
    // `cargo xtask report --host` collects it from there, with criterion's results.
    if let Some(folder) = env::var_os("CRITERION_HOME") {
        let file = Path::new(&folder).join("keygen-ratio.json");
        fs::write(file, format!("[{whole:.3}, {fastest:.3}]")).unwrap();
    }
}
