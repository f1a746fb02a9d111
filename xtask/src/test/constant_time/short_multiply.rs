//! Checks that `--cfg pqmote_short_multiply` leaves no long multiply in firmware with secret
//! operations, on the cores that otherwise get them.

use std::iter::zip;

use anyhow::{Result, ensure};

use super::decode::Slow;
use super::disassembly::PUBLIC;
use super::forbidden;
use super::listing::Listing;
use crate::bench::grouped;
use crate::firmware::{Firmware, OptLevel, link_with_cfg};
use crate::test::emulated;

/// The first has long multiplies without the flag, on every such core.
const PROGRAMS: [&str; 9] = [
    "mlkem-known-answers",
    "mldsa-known-answers",
    "traced",
    "newhope1024cca",
    "newhope-usenix",
    "ding-miniature",
    "ntru-ees1087ep1",
    "tts-signer",
    "rainbow256-signer",
];

/// Functions that divide a length by a constant, which the compiler does with a long multiply.
const DIVIDE_A_LENGTH: [&str; 10] = [
    "<pqmote_multivariate::public_map::HalfForm<L> as pqmote_multivariate::layers::Terms>::run",
    "<pqmote_multivariate::solver::Linear<L> as pqmote_multivariate::layers::Terms>::run",
    "pqmote_firmware::ntru::encrypt",
    "pqmote_firmware::ntru::generate",
    "pqmote_multivariate::gf31::inverse::Inverse<_>::set",
    "pqmote_multivariate::gf31::private::pack",
    "pqmote_multivariate::round3::private::Round3<F,_,_>::add_t1_t3",
    "pqmote_ntru::keys::PublicKey<P>::from_packed",
    "pqmote_ntru::ring::Sparse::unpack",
    "pqmote_ntru::ring::unpack_words",
];

pub fn check() -> Result<()> {
    let mut complaints = Vec::new();
    for board in emulated().filter(|board| !forbidden(board).contains(&Slow::LongMultiply)) {
        let usual = Listing::read(&Firmware::build(board, PROGRAMS[0], OptLevel::Size)?.elf)?;
        ensure!(
            multiplying(&usual)?.iter().any(|name| name.contains("pqmote_mlkem")),
            "{}: the check missed ML-KEM's usual long multiplies",
            board.name
        );
        let mut count = 0;
        let linked = link_with_cfg(board, &PROGRAMS, "pqmote_short_multiply")?;
        for (program, elf) in zip(PROGRAMS, linked) {
            let listing = Listing::read(&elf)?;
            let complaint = |name| format!("{}: {program}: a long multiply in {name}", board.name);
            complaints.extend(multiplying(&listing)?.into_iter().map(complaint));
            count += listing.instruction_count();
        }
        println!("{}: searched {} instructions for a long multiply", board.name, grouped(count));
    }
    ensure!(complaints.is_empty(), "\n{}", complaints.join("\n"));
    Ok(())
}

/// The functions with a long multiply that may see a secret.
fn multiplying(listing: &Listing) -> Result<Vec<&str>> {
    let found = listing.slow_operations()?.into_iter();
    let is_public = |name| PUBLIC.contains(&name) || DIVIDE_A_LENGTH.contains(&name);
    let secret = found.filter(|&(name, slow)| slow == Slow::LongMultiply && !is_public(name));
    Ok(secret.map(|(name, _)| name).collect())
}
