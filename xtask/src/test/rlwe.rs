//! Both sides of each Ring-LWE exchange on the emulated boards, against the host and the vectors.

use anyhow::{Result, ensure};
use pqmote_rlwe::research::{DingParam1, DingParam3, NewHopeUsenix};
use pqmote_rlwe::{Cca, Cpa};
use pqmote_testkit::vectors::drbg::NistDrbg;
use pqmote_testkit::vectors::kat;
use pqmote_testkit::vectors::rlwe::{self, Case};
use rand_core::Rng;

use super::emulated;
use super::published::find;
use crate::bench::rlwe::{seeded_sides, sides};
use crate::firmware::{Firmware, OptLevel, Sample};

/// A program, an exchange on the host, and the least RAM in KiB of a board that must run it.
type Scheme = (&'static str, fn(u64) -> Result<[Sample; 2]>, u32);

const SCHEMES: [Scheme; 7] = [
    ("newhope512cpa", seeded_sides::<Cpa<512>>, 16),
    ("newhope1024cpa", seeded_sides::<Cpa<1024>>, 16),
    ("newhope512cca", seeded_sides::<Cca<512>>, 16),
    ("newhope1024cca", seeded_sides::<Cca<1024>>, 16),
    ("newhope-usenix", seeded_sides::<NewHopeUsenix>, 16),
    ("ding-param1", seeded_sides::<DingParam1>, 64),
    ("ding-param3", seeded_sides::<DingParam3>, 128),
];

pub fn known_answers() -> Result<()> {
    for (program, on_host, kib) in SCHEMES {
        let exchanges = [on_host(0)?].into_iter().chain(published(program)?);
        let samples: Vec<_> = exchanges.flatten().collect();
        for board in emulated().filter(|board| board.ram.len >= kib * 1024) {
            let outcomes = Firmware::build(board, program, OptLevel::Size)?.run(&samples)?;
            let refused =
                outcomes.iter().enumerate().find(|(_, outcome)| outcome.refusal.is_some());
            ensure!(refused.is_none(), "{program} on {}: {refused:?}", board.name);
            let ram = outcomes.iter().map(|outcome| outcome.stack).max().unwrap_or_default();
            println!("{}: {program}, {} sides agree, in {ram} bytes", board.name, samples.len());
        }
    }
    Ok(())
}

fn published(program: &str) -> Result<Vec<[Sample; 2]>> {
    let mut exchanges = Vec::new();
    if (program.ends_with("cpa") || program.ends_with("cca"))
        && let Some(path) = find(&format!("newhope/round2-2020/{program}.rsp"))
    {
        let initiator_draws = if program.ends_with("cca") { 2 } else { 1 };
        for record in kat::read(&path)? {
            let (mut rng, mut draws) = (NistDrbg::for_record(&record)?, [[0; 32]; 3]);
            draws.iter_mut().for_each(|draw| rng.fill_bytes(draw));
            let random = [draws[..initiator_draws].as_flattened(), &draws[initiator_draws]];
            let [offer, reply, shared] = ["pk", "ct", "ss"].map(|name| record.bytes(name));
            exchanges.push(sides(random, &offer?, &reply?, &shared?));
        }
    }
    if program == "newhope-usenix"
        && let Some(path) = find("rlwe/newhope_usenix.json")
    {
        for case in rlwe::read(&path)? {
            if let Case::Usenix(case) = case? {
                let random = [&case.rand_a[..], &case.rand_b];
                exchanges.push(sides(random, &case.msg_a, &case.msg_b, &case.key));
            }
        }
    }
    Ok(exchanges)
}
