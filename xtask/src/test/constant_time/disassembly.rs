//! Checks that firmware with secret operations holds no division and, on Cortex-M0 and M3, no long
//! multiply, but in the functions of [`PUBLIC`].
//!
//! It reads all that was linked. That includes whatever an operation can reach, through a pointer too.

use std::iter::zip;

use anyhow::{Context, Result, ensure};
use pqmote_boards::Board;

use super::decode::Slow;
use super::listing::Listing;
use super::trace::Trace;
use super::{Levels, forbidden};
use crate::bench::grouped;
use crate::firmware::{Firmware, OptLevel};
use crate::test::emulated;

/// Functions that take no secret, so that their time does not matter.
pub const PUBLIC: &[&str] = &[
    // Rounds the index of an LMS signature up to a whole batch.
    "pqmote_lms::sign::device::index::end_of_batch",
    // Prints an index or a length, for the message of a failed bounds check.
    "<usize as core::fmt::Display>::fmt",
    // The same for leaf numbers, which the LMS signer clamps to a range.
    "<u64 as core::fmt::Debug>::fmt",
    // The benchmarks' meter, which turns a timer's ticks into instructions.
    "pqmote_firmware::meter::measure",
];

/// Between them, every operation on secrets of every set. Other steps build most of them for size.
const EVERY_SET: [&str; 9] = [
    "mlkem-known-answers",
    "key-exchange",
    "newhope512cpa",
    "newhope1024cpa",
    "newhope512cca",
    "newhope1024cca",
    "mldsa-known-answers",
    "lms-sign",
    "traced",
];

/// Those that are traced at a board's own level.
const ONE_SET: [&str; 6] = [
    "mlkem768-keygen",
    "mlkem768-encaps",
    "mlkem768-decaps",
    "x25519",
    "newhope1024cca-decaps",
    "mldsa44-sign",
];

pub fn check(levels: Levels) -> Result<()> {
    let mut complaints = Vec::new();
    for board in emulated() {
        sees_what_never_runs(&Firmware::build(board, "leaky", OptLevel::Size)?)?;
        let every_set = Firmware::build_each(board, EVERY_SET, levels.shared())?;
        let one_set = Firmware::build_each(board, ONE_SET, levels.of(board))?;
        let mut count = 0;
        for (program, firmware) in zip(EVERY_SET, every_set).chain(zip(ONE_SET, one_set)) {
            let (name, listing) =
                (format!("{}: {program}", board.name), Listing::read(&firmware.elf)?);
            let found = findings(&listing, board).context(name.clone())?;
            complaints.extend(found.iter().map(|finding| format!("{name}: {finding}")));
            count += listing.instruction_count();
        }
        let sought: Vec<_> = forbidden(board).iter().map(Slow::to_string).collect();
        println!(
            "{}: searched {} instructions for {}",
            board.name,
            grouped(count),
            sought.join(" or ")
        );
    }
    ensure!(complaints.is_empty(), "\n{}", complaints.join("\n"));
    Ok(())
}

fn findings(listing: &Listing, board: &Board) -> Result<Vec<String>> {
    Ok((listing.slow_operations()?.into_iter())
        .filter(|(name, slow)| forbidden(board).contains(slow) && !PUBLIC.contains(name))
        .map(|(name, slow)| format!("{slow} in {name}"))
        .collect())
}

/// The leaky program has these behind function pointers, where a trace does not come.
fn sees_what_never_runs(leaky: &Firmware) -> Result<()> {
    let forbidden = forbidden(leaky.board);
    Trace::record(leaky, &vec![b"nothing".into(), vec![1]], &[])?.check_instructions(forbidden)?;

    let complaints = findings(&Listing::read(&leaky.elf)?, leaky.board)?;
    for (slow, function) in [
        (Slow::Division, "dormant_division"),
        (Slow::Division, "dormant_long_division"),
        (Slow::LongMultiply, "dormant_multiply"),
    ] {
        let complaint = format!("{slow} in leaky::{function}");
        ensure!(
            complaints.contains(&complaint) == forbidden.contains(&slow),
            "{}: the check is wrong about {complaint}: it gave {complaints:?}",
            leaky.board.name
        );
    }
    Ok(())
}
