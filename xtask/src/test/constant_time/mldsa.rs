//! The rows of ML-DSA.

use anyhow::{Result, bail};
use pqmote::mldsa::{ExpandedKey, MlDsa44};
use pqmote::sig::Context;
use shake::{ExtendableOutput, Shake256};

use super::Row;
use crate::bench::mldsa::{key, key_generation, signing};
use crate::firmware::{OptLevel, Sample};

pub const ROWS: &[Row] = &[
    // The first drops bytes that are never used, and the second writes the finished signature.
    Row {
        public: &["reject_positions_above", "HintBits7publish"],
        // One level on each core: a trace takes seconds.
        runs_on: |board, opt| {
            matches!(
                (board, opt.name()),
                ("qemu-m0", "s") | ("qemu-m3" | "qemu-m4" | "qemu-rv32", "3")
            )
        },
        ..Row::new("mldsa44-sign", || (0..2).map(accepted_at_once).collect())
    },
    // Two seeds give two matrices. The row above covers the products, and the transforms.
    Row {
        public: &["reject_nibbles", "multiply_add_entry"],
        unwatched: &["keccak", "3ntt"],
        runs_on: |board, opt| board == "qemu-m3" && opt == OptLevel::Speed,
        ..Row::new("mldsa44-keygen", || (0..2).map(key_generation::<MlDsa44>).collect())
    },
];

/// A signature that needs one attempt, which runs all the code that a rejected one does. Every key
/// gets the same ρ, so that the matrix is sampled in the same way.
fn accepted_at_once(number: u64) -> Result<Sample> {
    let mut key = key::<MlDsa44>(number)?.expanded_key().expose().to_vec();
    key[..32].fill(0);
    for message in 100 * number..100 * (number + 1) {
        let sample = signing::<MlDsa44>(&key, message)?;
        if is_first_attempt(&sample)? {
            return Ok(sample.into());
        }
    }
    bail!("no signature came from a first attempt")
}

/// Whether z starts within β = 78 of the first attempt's y. Both have fields of 18 bits.
fn is_first_attempt([key, message, random, signature]: &[Vec<u8>; 4]) -> Result<bool> {
    let mut mu = ExpandedKey::<MlDsa44>::new(key)?.key_hash().mu_hasher(Context::EMPTY);
    mu.update(message);
    // ρ″, and then a counter of zero.
    let (mut seed, mut y) = ([0; 66], [0; 16]);
    Shake256::digest_xof([&key[32..64], random, mu.finish().as_bytes()].concat(), &mut seed[..64]);
    Shake256::digest_xof(seed, &mut y);
    let (y, z) = (u128::from_le_bytes(y), u128::from_le_bytes(signature[32..48].try_into()?));
    let field = |bits: u128, index: u32| bits >> (18 * index) & 0x3_FFFF;
    Ok((0..7).all(|index| field(y, index).abs_diff(field(z, index)) <= 78))
}
