//! What the checks of constant time trace and disassemble.

use anyhow::Result;
use pqmote::Secret;
use pqmote::kex::KeyExchange;
use pqmote_checks::exchange::{Transcript, genuine_and_altered};
use pqmote_checks::timing::{Family, Row, Timing};
use pqmote_rlwe::hazmat::DingMiniature;
use pqmote_rlwe::research::NewHopeUsenix;
use pqmote_rlwe::{Cca, Cpa, ExpandedKey};
use pqmote_runner::{OptLevel, Program, Sample};
use pqmote_testkit::kex::Exchange;
use shake::{ExtendableOutput, Shake256};

use super::cases::{
    CCA_512, CCA_1024, CPA_512, CPA_1024, DECAPSULATE_512, DECAPSULATE_1024, DING_MINIATURE, USENIX,
};

pub const TIMING: Timing = Timing {
    rows: ROWS,
    every_set: &[CPA_512, CPA_1024, CCA_512, CCA_1024, DECAPSULATE_512],
    one_set: &[DECAPSULATE_1024],
    short_multiply: &[CCA_1024, DECAPSULATE_512, USENIX, DING_MINIATURE],
    ..Timing::NONE
};

/// A seed decides both the secret and the polynomial `a`, so the sampling of `a` is left out.
const fn newhope(program: Program, samples: fn() -> Result<Vec<Sample>>) -> Row {
    Row { public: &["7uniform6sample"], ..Row::new(program, samples) }
}

/// CI traces it on Cortex-M3, which forbids the most instructions.
const fn variant(row: Row) -> Row {
    Row { runs_on: |board, opt| board == "qemu-m3" || opt == OptLevel::Speed, ..row }
}

/// Addresses are slow to log, so only the fewest operations that reach every sampler, transform and
/// reconciliation have them compared.
const ROWS: &[Row] = &[
    Row {
        unwatched: &["keccak_f1600", "7uniform6sample"],
        ..Row::new(DECAPSULATE_1024, decapsulations::<1024, { ExpandedKey::<1024>::LEN }>)
    },
    newhope(CPA_512, genuine_and_altered::<Cpa<512>>).on_shared_build(),
    variant(
        Row::new(DECAPSULATE_512, decapsulations::<512, { ExpandedKey::<512>::LEN }>).path_only(),
    ),
    variant(newhope(CCA_512, genuine_and_altered::<Cca<512>>).path_only()),
    variant(newhope(CCA_1024, genuine_and_altered::<Cca<1024>>).path_only()),
    variant(newhope(CPA_1024, genuine_and_altered::<Cpa<1024>>).path_only()),
    variant(newhope(USENIX, responders::<NewHopeUsenix>).on_shared_build()),
    // A real size runs tens of millions of instructions, and does not fit `qemu-m0`.
    variant(Row {
        public: &["6expand7uniform", "8encoding13check_reduced"],
        ..Row::new(DING_MINIATURE, responders::<DingMiniature>).on_shared_build()
    }),
];

fn responders<K: KeyExchange>() -> Result<Vec<Sample>> {
    (0..2).map(|seed| Ok(Transcript::seeded::<K>(seed)?.responder())).collect()
}

fn decapsulations<const N: usize, const LEN: usize>() -> Result<Vec<Sample>> {
    let mut storage = Secret::<LEN>::zeroed();
    let family = Family {
        key: Exchange::<Cca<N>>::new(0).secret.expand(&mut storage).expose().into(),
        modulus: 12289,
        hash: |public_key| {
            let mut hash = [0; 32];
            Shake256::digest_xof(public_key, &mut hash);
            hash
        },
        decapsulate: |key, reply| Ok(ExpandedKey::<N>::new(key)?.decapsulate(reply)?),
    };
    family.decapsulations::<Cca<N>>(|input| Sample::of(input))
}
