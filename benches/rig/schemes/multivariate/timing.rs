//! What the checks of constant time trace and disassemble.

use anyhow::Result;
use pqmote::multivariate::{Rainbow256, SigningSet, Tts};
use pqmote_checks::timing::{Row, Timing};
use pqmote_runner::{OptLevel, Sample};

use super::cases::{KeyPair, RAINBOW_256_SIGNER, TTS_SIGNER};

pub const TIMING: Timing = Timing {
    rows: &[
        Row::new(TTS_SIGNER, first_tries::<Tts>).branches_only(),
        Row {
            runs_on: |board, opt| board == "qemu-rv32" && opt == OptLevel::Speed,
            ..Row::new(RAINBOW_256_SIGNER, first_tries::<Rainbow256>)
        },
    ],
    short_multiply: &[TTS_SIGNER, RAINBOW_256_SIGNER],
    divide_a_length: &[
        "<pqmote_multivariate::public_map::HalfForm<L> as pqmote_multivariate::layers::Terms>::run",
        "<pqmote_multivariate::solver::Linear<L> as pqmote_multivariate::layers::Terms>::run",
        "pqmote_multivariate::gf31::inverse::Inverse<_>::set",
        "pqmote_multivariate::gf31::private::pack",
        "pqmote_multivariate::round3::private::Round3<F,_,_>::add_t1_t3",
    ],
    ..Timing::NONE
};

/// Neither of these signatures meets a singular system, which would show.
fn first_tries<P: SigningSet>() -> Result<Vec<Sample>> {
    (0..2).map(|seed| KeyPair::seeded::<P>(seed)?.signing::<P>(&[seed as u8])).collect()
}
