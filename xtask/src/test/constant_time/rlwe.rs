//! The rows of NewHope and of the exchanges with reconciliation.

use anyhow::Result;
use pqmote_kex::KeyExchange;
use pqmote_rlwe::Cpa;
use pqmote_rlwe::hazmat::DingMiniature;
use pqmote_rlwe::research::NewHopeUsenix;

use super::Row;
use crate::bench::rlwe::{INITIATOR, RESPONDER, decapsulation, seeded_sides};
use crate::firmware::Sample;

const fn newhope(program: &'static str, samples: fn() -> Result<Vec<Sample>>) -> Row {
    Row { public: &["7uniform6sample"], ..Row::new(program, samples) }
}

/// Tracing is slow, so these are the fewest operations that reach every sampler, transform and
/// reconciliation.
pub const ROWS: &[Row] = &[
    newhope("newhope1024cca-decaps", decapsulations),
    newhope("newhope512cpa", side::<Cpa<512>, INITIATOR>),
    newhope("newhope-usenix", side::<NewHopeUsenix, RESPONDER>),
    // A real size runs tens of millions of instructions, and does not fit `qemu-m0`.
    Row {
        public: &["6expand7uniform", "8encoding13check_reduced"],
        needs_long_multiply: true,
        ..Row::new("ding-miniature", side::<DingMiniature, RESPONDER>)
    },
];

fn side<K: KeyExchange, const ROLE: usize>() -> Result<Vec<Sample>> {
    (0..2).map(|seed| Ok(seeded_sides::<K>(seed)?[ROLE].clone())).collect()
}

/// Under different keys: a genuine ciphertext, one with a wrong confirmation, and one of unreduced
/// coefficients.
fn decapsulations() -> Result<Vec<Sample>> {
    Ok(vec![
        decapsulation(0, |_| {})?,
        decapsulation(1, |reply| reply[reply.len() - 1] ^= 1)?,
        decapsulation(2, |reply| reply.fill(0xFF))?,
    ])
}
