//! The `.prv` file of cisco/hash-sigs: next index, a byte per level, seed, identifier.

use anyhow::{Context, Result, bail, ensure};
use pqmote::hash::HashFunction;
use pqmote::lms::{Height, Level, Params, Width};
use zeroize::Zeroizing;

use crate::scheme::lms::{Secret, Share};

/// What cisco/hash-sigs writes over a key that must not sign again.
pub const RETIRED: [u8; 64] = [0xFF; 64];
const NO_LEVEL: u8 = 0xFF;

/// A file that cannot sign either, but shows that an import of this key retired it. A key that
/// cisco/hash-sigs used up in the meantime must not pass for that.
pub fn half_retired(identifier: &[u8; 16]) -> Vec<u8> {
    [&RETIRED[..48], identifier].concat()
}

pub fn decode(file: &[u8]) -> Result<(Secret, Share)> {
    ensure!(
        file.len() != 48,
        "it has 48 bytes, as cisco/hash-sigs wrote them before June 2019. Those versions derive \
         their one-time keys in another way, which pqmote does not have"
    );
    ensure!(!file.starts_with(&RETIRED[..48]), "it is used up, or has been imported already");
    let (&[next, shape, ..], 64) = (file.as_chunks::<8>().0, file.len()) else {
        bail!("it has {} bytes, where a .prv file has 64", file.len());
    };

    let params = params(shape).context("it names no SHA-256 parameter set")?;

    let share = Share { first: 0, next: u64::from_be_bytes(next), end: params.capacity() };
    ensure!(share.remaining() > 0, "its index is past the key's last signature");
    let (seed, identifier) = (Zeroizing::new(file[16..48].into()), file[48..].try_into()?);
    Ok((Secret { hash: HashFunction::Sha256, params, identifier, seed }, share))
}

/// Whether the file starts as one of any version does, and has at most a line end after it.
pub fn is_private_key(file: &[u8]) -> bool {
    let (&[next, shape, ..], 48..=66) = (file.as_chunks::<8>().0, file.len()) else { return false };
    params(shape).is_some_and(|params| u64::from_be_bytes(next) <= params.capacity())
}

fn params(shape: [u8; 8]) -> Option<Params> {
    let count = shape.iter().take_while(|&&byte| byte != NO_LEVEL).count();
    let levels: Option<Vec<_>> = shape[..count].iter().map(|&byte| level(byte)).collect();
    levels
        .filter(|_| shape[count..].iter().all(|&byte| byte == NO_LEVEL))
        .and_then(|levels| Params::hss(&levels).ok())
}

/// The LMS type code in the high half, and the LM-OTS code in the low one.
fn level(byte: u8) -> Option<Level> {
    let height = Height::ALL.get(usize::from(byte >> 4).checked_sub(5)?)?;
    let width = Width::ALL.get(usize::from(byte & 15).checked_sub(1)?)?;
    Some(Level::new(*height, *width))
}
