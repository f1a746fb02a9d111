//! SHA-256, Keccak and Ascon, and the self-test of every kernel.

mod inputs;
mod self_test;
mod vectors;

pub use self_test::program as self_test_program;

use anyhow::Result;
use pqmote_checks::bench::{ALL, Budget, Case, Comparison, MESSAGE_LEN, Peer, Samples, TUNED};
use pqmote_checks::timing::{Row, Timing};
use pqmote_checks::{Scheme, Step};
use pqmote_runner::{Program, Sample, program};
use pqmote_testkit::SeededRng;
use sha2::{Digest, Sha256};
use sha3::Sha3_256;

use self::inputs::Hashing;

const SHA256: Program = program!("sha256", "chip/operations", harness::run(sha256));
const SHA3_256: Program = program!("sha3-256", "chip/operations", harness::run(sha3_256));

const LONG: usize = 16 * 1024;
const LONG_SHA3: Case = Case::new(SHA3_256, || samples::<Sha3_256>(LONG)).named("sha3-256-16k");

pub const SCHEME: Scheme = Scheme {
    cases: &[
        // What each byte of an image costs.
        Case::new(SHA256, || samples::<Sha256>(LONG)).named("sha256-16k").built_for_size().on(ALL),
        // A whole hash of one block, so a little more than the permutation.
        Case::new(SHA3_256, || samples::<Sha3_256>(MESSAGE_LEN))
            .named("keccak-f1600")
            .on(ALL)
            .within(&[Budget::in_cycles([10_950, 600, 4_200])]),
        LONG_SHA3.on(TUNED),
    ],
    comparison: Some(Comparison {
        title: "SHA3-256 of 16 KiB",
        ours: LONG_SHA3.name,
        peers: &[Peer::new(
            "libcrux-iot-sha3",
            program!("peer-libcrux-iot-sha3", "chip/peers", harness::run(libcrux_iot)),
            LONG_SHA3,
        )],
    }),
    vectors: &[("ascon", vectors::run)],
    timing: Timing {
        rows: &[Row {
            unwatched: &[],
            ..Row::new(SHA3_256, || Ok(samples::<Sha3_256>(141)?.samples[..2].into()))
        }],
        ..Timing::NONE
    },
    steps: &[Step::new("firmware self-test", self_test::check)],
    ..Scheme::EMPTY
};

fn samples<H: Digest>(len: usize) -> Result<Samples> {
    Samples::seeded(8, |seed| {
        let message = &SeededRng::new(seed).bytes(len);
        Ok(Sample::of(Hashing { message, digest: &H::digest(message) }))
    })
}
