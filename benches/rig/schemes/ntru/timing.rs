//! What the checks of constant time trace and disassemble.

use anyhow::Result;
use pqmote::ntru::Ees1087Ep1;
use pqmote_checks::bench::MESSAGE_LEN;
use pqmote_checks::timing::{Row, Timing};
use pqmote_runner::Sample;

use super::cases::{EES_1087, Encrypted};
use super::inputs::Task;

pub const TIMING: Timing = Timing {
    rows: &[
        Row::new(EES_1087, encryptions).of("encrypting").branches_only(),
        Row::new(EES_1087, rejections).of("rejecting").branches_only(),
    ],
    short_multiply: &[EES_1087],
    divide_a_length: &[
        "scheme::operations::encrypt",
        "scheme::operations::generate",
        "pqmote_ntru::keys::PublicKey<P>::from_packed",
        "pqmote_ntru::ring::Sparse::unpack",
        "pqmote_ntru::ring::unpack_words",
    ],
    ..Timing::NONE
};

fn encryptions() -> Result<Vec<Sample>> {
    (0..2)
        .map(|seed| Ok(Encrypted::seeded::<Ees1087Ep1>(seed, MESSAGE_LEN)?.encryption()))
        .collect()
}

/// Under different keys: the shortest and the longest message with only a padding bit wrong, a
/// ciphertext that decrypts to noise, and one of zeros.
fn rejections() -> Result<Vec<Sample>> {
    let altered = |seed, message_len, change: fn(&mut [u8])| {
        let Encrypted { private, mut ciphertext, .. } =
            Encrypted::seeded::<Ees1087Ep1>(seed, message_len)?;
        change(&mut ciphertext);
        anyhow::Ok(Sample::of(Task::Reject { ciphertext: &ciphertext, key: &private }))
    };
    let set_padding = |ciphertext: &mut [u8]| ciphertext[ciphertext.len() - 1] |= 1;
    Ok(vec![
        altered(0, 0, set_padding)?,
        altered(1, 178, set_padding)?,
        altered(2, MESSAGE_LEN, |ciphertext| ciphertext[0] ^= 0x80)?,
        altered(3, MESSAGE_LEN, |ciphertext| ciphertext.fill(0))?,
    ])
}
