//! The lattice schemes on one core of the host, beside their Rust peers.

mod mlkem;
mod signatures;

use std::time::Duration;

use criterion::Criterion;

fn main() {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_secs(1))
        .measurement_time(Duration::from_secs(3))
        .configure_from_args();
    mlkem::all(&mut criterion);
    signatures::all(&mut criterion);
    criterion.final_summary();
}
