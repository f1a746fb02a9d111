//! NTRUEncrypt's Thumb-2 kernel against its twin, on the emulated chip.

use anyhow::Result;
use pqmote::ntru::{Ees1087Ep1, Ees1499Ep1, ParameterSet};
use pqmote_checks::answers::{self, Answer};
use pqmote_checks::boards;
use pqmote_runner::{OptLevel, Program};

use super::cases::{EES_1087, EES_1499, Encrypted};
use super::inputs::Task;

pub fn agrees_with_twin() -> Result<()> {
    compare::<Ees1087Ep1>(EES_1087, 1087)?;
    compare::<Ees1499Ep1>(EES_1499, 1499)
}

/// Indices at the ends of their range and seeded ones, by the largest coefficients and seeded ones.
fn compare<P: ParameterSet>(program: Program, n: usize) -> Result<()> {
    let Encrypted { private: key, ciphertext, .. } = Encrypted::seeded::<P>(0, 0)?;
    let f = &key[P::PUBLIC_KEY_LEN..];
    let repeated = |index: usize| -> Vec<u8> {
        let bit = |at: usize| (index >> (10 - at % 11) & 1) as u8;
        (0..f.len()).map(|byte| (0..8).fold(0, |bits, at| bits << 1 | bit(8 * byte + at))).collect()
    };
    // Only the first 56 are the same, or the two signs would cancel.
    let against_f = |index| [&repeated(index)[..77], &f[77..]].concat();

    let mut all = Vec::new();
    for sparse in [0, 1, n - 2, n - 1].map(against_f).into_iter().chain([f.into()]) {
        for dense in [&vec![0xFF; P::CIPHERTEXT_LEN], &ciphertext] {
            all.push(Answer::new(Task::Multiply { sparse: &sparse, dense }, None));
        }
    }
    answers::check(boards::named("qemu-m4")?, program, OptLevel::Speed, &all)
}
