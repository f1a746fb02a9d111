//! The cases, their budgets and their inputs.
//!
//! An `-initiator` or `-responder` case is that whole side of an exchange. Its stack includes both
//! messages, and its flash both sides.

use anyhow::Result;
use pqmote::Secret;
use pqmote::kex::KeyExchange;
use pqmote_checks::bench::{ALL, Budget, Case, M4, NO_LIMIT, Samples};
use pqmote_checks::exchange::Transcript;
use pqmote_rlwe::research::{DingParam1, DingParam3, NewHopeUsenix};
use pqmote_rlwe::{Cca, Cpa, ExpandedKey};
use pqmote_runner::{Program, Sample, program};
use pqmote_runtime::inputs::Decapsulation;
use pqmote_testkit::kex::Exchange;

const EXCHANGES: u64 = 8;

macro_rules! either_side {
    ($name:literal, $scheme:ty) => {
        program!(
            $name,
            "",
            harness::run(
                exchange::side::<$scheme, { <$scheme>::OFFER_LEN }, { <$scheme>::REPLY_LEN }>
            )
        )
    };
}

pub const CPA_512: Program = either_side!("newhope512cpa", rlwe::NewHope512Cpa);
pub const CPA_1024: Program = either_side!("newhope1024cpa", rlwe::NewHope1024Cpa);
pub const CCA_512: Program = either_side!("newhope512cca", rlwe::NewHope512Cca);
pub const CCA_1024: Program = either_side!("newhope1024cca", rlwe::NewHope1024Cca);
pub const USENIX: Program = either_side!("newhope-usenix", rlwe::research::NewHopeUsenix);
pub const DING_1: Program = either_side!("ding-param1", rlwe::research::DingParam1);
pub const DING_3: Program = either_side!("ding-param3", rlwe::research::DingParam3);
pub const DING_MINIATURE: Program =
    either_side!("ding-miniature", pqmote_rlwe::hazmat::DingMiniature);

pub const DECAPSULATE_512: Program =
    program!("newhope512cca-decaps", "chip/decapsulate", harness::run(decapsulate::<512>));
pub const DECAPSULATE_1024: Program =
    program!("newhope1024cca-decaps", "chip/decapsulate", harness::run(decapsulate::<1024>));

const RAM_PER_SIDE: &[Budget] = &[Budget::on("qemu-m4", [NO_LIMIT, 100_000, NO_LIMIT])];

pub const CASES: &[Case] = &[
    Case::new(DECAPSULATE_1024, || Samples::seeded(EXCHANGES, decapsulation))
        .built_for_size()
        .on(ALL)
        .within(&[Budget::in_cycles([1_450_000, 8_000, 24_000])]),
    initiator::<Cpa<512>>("newhope512cpa-initiator", CPA_512),
    responder::<Cpa<512>>("newhope512cpa-responder", CPA_512),
    initiator::<Cpa<1024>>("newhope1024cpa-initiator", CPA_1024),
    responder::<Cpa<1024>>("newhope1024cpa-responder", CPA_1024),
    initiator::<Cca<512>>("newhope512cca-initiator", CCA_512),
    responder::<Cca<512>>("newhope512cca-responder", CCA_512),
    initiator::<Cca<1024>>("newhope1024cca-initiator", CCA_1024),
    responder::<Cca<1024>>("newhope1024cca-responder", CCA_1024),
    initiator::<NewHopeUsenix>("newhope-usenix-initiator", USENIX),
    responder::<NewHopeUsenix>("newhope-usenix-responder", USENIX),
    initiator::<DingParam1>("ding-param1-initiator", DING_1),
    responder::<DingParam1>("ding-param1-responder", DING_1),
    initiator::<DingParam3>("ding-param3-initiator", DING_3).within(RAM_PER_SIDE),
    responder::<DingParam3>("ding-param3-responder", DING_3).within(RAM_PER_SIDE),
];

const fn initiator<K: KeyExchange>(name: &'static str, program: Program) -> Case {
    let inputs =
        || Samples::seeded(EXCHANGES, |seed| Ok(Transcript::seeded::<K>(seed)?.initiator()));
    Case::new(program, inputs).named(name).built_for_size().on(M4)
}

const fn responder<K: KeyExchange>(name: &'static str, program: Program) -> Case {
    let inputs =
        || Samples::seeded(EXCHANGES, |seed| Ok(Transcript::seeded::<K>(seed)?.responder()));
    Case::new(program, inputs).named(name).built_for_size().on(M4)
}

fn decapsulation(seed: u64) -> Result<Sample> {
    let Exchange { secret, reply, shared, .. } = Exchange::<Cca<1024>>::new(seed);
    let mut room = Secret::<{ ExpandedKey::<1024>::LEN }>::zeroed();
    let key = secret.expand(&mut room).expose();
    Ok(Sample::of(Decapsulation { key, ciphertext: &reply, shared: shared.expose() }))
}
