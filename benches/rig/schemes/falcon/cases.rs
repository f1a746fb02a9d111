//! The cases, their budgets and their inputs.

use anyhow::Result;
use pqmote::falcon::{Falcon512, Falcon1024, ParameterSet, SigningKey};
use pqmote_checks::bench::{ALL, Budget, Case, Comparison, Peer, Samples, TUNED};
use pqmote_checks::signature::Signed;
use pqmote_runner::program;

pub const VERIFY_512: Case = Case::new(
    program!("falcon512-verify", "chip/verify", harness::run(verify::<falcon::Falcon512>)),
    inputs::<Falcon512>,
)
.on(ALL);

pub const VERIFY_1024: Case = Case::new(
    program!("falcon1024-verify", "chip/verify", harness::run(verify::<falcon::Falcon1024>)),
    inputs::<Falcon1024>,
)
.on(TUNED);

pub const CASES: &[Case] = &[
    VERIFY_512.within(&[
        Budget::in_cycles([202_000, 3_000, 14_000]),
        Budget::on("qemu-rv32", [215_000, 3_000, 13_000]),
    ]),
    VERIFY_512.in_the_default_profile(),
    VERIFY_1024,
];

pub const COMPARISON: Comparison = Comparison {
    title: "Falcon-512 verify",
    ours: VERIFY_512.name,
    peers: &[Peer::new(
        "fn-dsa-vrfy",
        program!("peer-fn-dsa", "chip/peers", harness::run(fn_dsa)),
        VERIFY_512,
    )],
};

fn inputs<P: ParameterSet>() -> Result<Samples> {
    Samples::seeded(8, |seed| Ok(Signed::seeded::<SigningKey<P>>(seed)?.verification()))
}
