//! NTRUEncrypt's Thumb-2 kernel against its twin, on the emulated chip.

use anyhow::{Context, Result, ensure};
use pqmote::ntru::{Ees1087Ep1, Ees1499Ep1, ParameterSet};
use pqmote_boards::Board;

use crate::bench::ntru::{DECRYPT, seeded};
use crate::firmware::{Firmware, OptLevel};

pub fn kernel_agrees_with_twin() -> Result<()> {
    compare::<Ees1087Ep1>("ntru-ees1087ep1", 1087)?;
    compare::<Ees1499Ep1>("ntru-ees1499ep1", 1499)
}

/// Indices at the ends of their range and seeded ones, by the largest coefficients and seeded ones.
fn compare<P: ParameterSet>(program: &str, n: usize) -> Result<()> {
    let board = Board::named("qemu-m4").context("there is no qemu-m4")?;
    let [_, ciphertext, key, ..] = &seeded::<P>(0, 0)?[DECRYPT][..] else { unreachable!() };
    let f = &key[P::PUBLIC_KEY_LEN..];
    let repeated = |index: usize| -> Vec<u8> {
        let bit = |at: usize| (index >> (10 - at % 11) & 1) as u8;
        (0..f.len()).map(|byte| (0..8).fold(0, |bits, at| bits << 1 | bit(8 * byte + at))).collect()
    };
    // Only the first 56 are the same, or the two signs would cancel.
    let against_f = |index| [&repeated(index)[..77], &f[77..]].concat();

    let mut samples = Vec::new();
    for sparse in [0, 1, n - 2, n - 1].map(against_f).into_iter().chain([f.into()]) {
        for dense in [vec![0xFF; P::CIPHERTEXT_LEN], ciphertext.clone()] {
            samples.push(vec![b"T".into(), dense, sparse.clone(), vec![], b"thumb2".into()]);
        }
    }
    for outcome in Firmware::build(board, program, OptLevel::Speed)?.run(&samples)? {
        ensure!(outcome.refusal.is_none(), "{program}: {outcome:?}");
    }
    println!("{}: {} products of {program} agree", board.name, samples.len());
    Ok(())
}
