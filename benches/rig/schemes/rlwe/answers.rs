//! Both sides of each exchange on the emulated boards, against the host and the vectors.

use anyhow::Result;
use pqmote_checks::answers::{self, Answer};
use pqmote_checks::boards::emulated;
use pqmote_checks::exchange::Transcript;
use pqmote_checks::published::find;
use pqmote_rlwe::research::{DingParam1, DingParam3, NewHopeUsenix};
use pqmote_rlwe::{Cca, Cpa};
use pqmote_runner::{OptLevel, Program};
use pqmote_testkit::vectors::drbg::NistDrbg;
use pqmote_testkit::vectors::kat;
use pqmote_testkit::vectors::rlwe::{self, Case};
use rand_core::Rng;

use super::cases::{CCA_512, CCA_1024, CPA_512, CPA_1024, DING_1, DING_3, USENIX};

/// A program, an exchange on the host, and the least RAM in KiB of a board that must run it.
type Set = (Program, fn(u64) -> Result<Transcript>, u32);

const SETS: [Set; 7] = [
    (CPA_512, Transcript::seeded::<Cpa<512>>, 16),
    (CPA_1024, Transcript::seeded::<Cpa<1024>>, 16),
    (CCA_512, Transcript::seeded::<Cca<512>>, 16),
    (CCA_1024, Transcript::seeded::<Cca<1024>>, 16),
    (USENIX, Transcript::seeded::<NewHopeUsenix>, 16),
    (DING_1, Transcript::seeded::<DingParam1>, 64),
    (DING_3, Transcript::seeded::<DingParam3>, 128),
];

pub fn check() -> Result<()> {
    for (program, on_host, kib) in SETS {
        let exchanges = [on_host(0)?].into_iter().chain(published(program.name)?);
        let sides = exchanges.flat_map(|it| [it.initiator(), it.responder()]);
        let all: Vec<_> = sides.map(Answer::from).collect();
        for board in emulated().filter(|board| board.ram.len >= kib * 1024) {
            answers::check(board, program, OptLevel::Size, &all)?;
        }
    }
    Ok(())
}

fn published(program: &str) -> Result<Vec<Transcript>> {
    let mut exchanges = Vec::new();
    if (program.ends_with("cpa") || program.ends_with("cca"))
        && let Some(path) = find(&format!("newhope/round2-2020/{program}.rsp"))
    {
        let initiator_draws = if program.ends_with("cca") { 2 } else { 1 };
        for record in kat::read(&path)? {
            let (mut rng, mut draws) = (NistDrbg::for_record(&record)?, [[0; 32]; 3]);
            draws.iter_mut().for_each(|draw| rng.fill_bytes(draw));
            exchanges.push(Transcript {
                initiators_random: draws[..initiator_draws].concat(),
                responders_random: draws[initiator_draws].into(),
                offer: record.bytes("pk")?,
                reply: record.bytes("ct")?,
                shared: record.bytes("ss")?,
            });
        }
    }
    if program == USENIX.name
        && let Some(path) = find("rlwe/newhope_usenix.json")
    {
        for case in rlwe::read(&path)? {
            if let Case::Usenix(case) = case? {
                exchanges.push(Transcript {
                    initiators_random: case.rand_a,
                    responders_random: case.rand_b,
                    offer: case.msg_a,
                    reply: case.msg_b,
                    shared: case.key,
                });
            }
        }
    }
    Ok(exchanges)
}
