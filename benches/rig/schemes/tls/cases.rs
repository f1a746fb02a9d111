//! The TLS client and server, each on a recording of its exchange with the other.

use anyhow::Result;
use pqmote_checks::bench::{Budget, Case, Figures, M4, NO_LIMIT, Samples};
use pqmote_checks::text::grouped;
use pqmote_runner::{Program, program};

use super::recording::Deployment::{self, *};
use super::recording::record;

const CLIENT: Program = program!("tls-client", "chip/replay", harness::run(post_quantum));
const CLASSICAL_CLIENT: Program =
    program!("tls-client-classical", "chip/replay", harness::run(classical));
const MUTUAL_CLIENT: Program =
    program!("tls-client-mutual", "chip/replay", harness::run(mutual_chain));
const SERVER: Program = program!("tls-server", "chip/replay", harness::run(server));

macro_rules! cases {
    ($($name:literal: $program:ident, $deployment:expr $(, $ram:literal, $flash:literal)?;)*) => {
        pub const CASES: &[Case] = &[$(
            Case::new($program.with("tls"), || samples($deployment)).named($name).built_for_size().on(M4)
                $(.within(&[Budget::on("qemu-m4", [NO_LIMIT, $ram, $flash])]))?
        ),*];
        const DEPLOYMENTS: &[Deployment] = &[$($deployment),*];
    };
}

cases! {
    "tls-client-handshake": CLIENT, Usual, 36_000, 120_000;
    "tls-client-16k-reply": CLIENT, LongReply, 36_000, 120_000;
    "tls-client-small-records": CLIENT, SmallRecords, 20_500, 120_000;
    "tls-client-mutual-chain": MUTUAL_CLIENT, MutualChain, 44_000, 110_000;
    "tls-client-classical": CLASSICAL_CLIENT, Classical;
    "tls-client-3-intermediates": CLASSICAL_CLIENT, Intermediates(3);
    "tls-client-6-intermediates": CLASSICAL_CLIENT, Intermediates(6);
    "tls-server-mutual": SERVER, Server;
}

fn samples(deployment: Deployment) -> Result<Samples> {
    Samples::seeded(8, |seed| Ok(record(deployment, seed)?.sample))
}

/// Prints the bytes of each handshake that was measured.
pub fn print_bytes(all: &[Figures]) -> Result<()> {
    for (case, &deployment) in CASES.iter().zip(DEPLOYMENTS) {
        if all.iter().any(|figures| figures.case.name == case.name) {
            let [out, back] = record(deployment, 0)?.handshake_bytes.map(|len| grouped(len as u64));
            println!("{}: the handshake sends {out} bytes and receives {back}", case.name);
        }
    }
    Ok(())
}
