//! The TLS client and server, each on a recording of its exchange with the other.

use anyhow::Result;
use pqmote_checks::bench::{Budget, Case, Figures, M4, NO_LIMIT, Samples};
use pqmote_checks::text::grouped;
use pqmote_runner::{OptLevel, Program, program};

use super::recording::Deployment::{self, *};
use super::recording::record;

const CLIENT: Program = program!("tls-client", "chip/replay", harness::run(post_quantum));
const CLASSICAL_CLIENT: Program =
    program!("tls-client-classical", "chip/replay", harness::run(classical));
const MUTUAL_CLIENT: Program =
    program!("tls-client-mutual", "chip/replay", harness::run(mutual_chain));
const SERVER: Program = program!("tls-server", "chip/replay", harness::run(server));

macro_rules! cases {
    ($($name:literal: $program:ident, $deployment:expr $(, $limits:expr)?;)*) => {
        pub const CASES: &[Case] = &[
            $(case!($name, $program, $deployment)$(.within(&[Budget::in_cycles($limits)]))?,)*
            // Only the report has time to build TLS twice more.
            HANDSHAKE.in_the_default_profile().on(&[]),
            Case { profile: "debug", opt: OptLevel::Debug, ..HANDSHAKE }.on(&[]),
        ];
        const DEPLOYMENTS: &[Deployment] = &[$($deployment),*];
    };
}

macro_rules! case {
    ($name:literal, $program:ident, $deployment:expr) => {
        Case::new($program.with("tls"), || samples($deployment))
            .named($name)
            .built_for_size()
            .on(M4)
    };
}

const HANDSHAKE: Case = case!("tls-client-handshake", CLIENT, Usual);

cases! {
    "tls-client-handshake": CLIENT, Usual, [8_500_000, 36_000, 80_000];
    "tls-client-16k-reply": CLIENT, LongReply, [NO_LIMIT, 36_000, 80_000];
    "tls-client-small-records": CLIENT, SmallRecords, [NO_LIMIT, 20_500, 80_000];
    "tls-client-mutual-chain": MUTUAL_CLIENT, MutualChain, [NO_LIMIT, 44_000, 110_000];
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
