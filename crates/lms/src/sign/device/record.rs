//! A key and its range of indices as 128 bytes under a checksum. `docs/formats.md` draws them.

use core::ops::Range;

use pqmote_core::ct::Mask;
use pqmote_core::hash::{Digest, Hash, HashError, Hasher};
use pqmote_core::{Secret, bytes, wiping};

use super::RecordError;
use crate::codes::Codes;
use crate::params::{Form, Height, Level, MAX_LEVELS, Params, Width};
use crate::sign::private_key::Root;
use crate::sign::{PrivateKey, stack};

/// The length of a key record; see [`PrivateKey::to_record`].
pub const KEY_RECORD_LEN: usize = 128;

const MAGIC: &[u8] = b"pqk";
const VERSION: u8 = 1;
const HASH_AT: usize = 4;
const SHAPE_AT: usize = 8;
const SHAPE_LEN: usize = 2 + 2 * MAX_LEVELS;
const FIRST_AT: usize = 32;
const END_AT: usize = 40;
const ID_AT: usize = 48;
const SEED_AT: usize = 64;
const CHECKSUM_AT: usize = 104;

impl<H: Hash> PrivateKey<'_, H> {
    /// The secret, its parameters and the `indices` that one device may use, for that device to
    /// store. It never changes, and is not encrypted. `pqmote key export` writes the same bytes.
    pub fn to_record(&self, indices: Range<u64>) -> Result<Secret<KEY_RECORD_LEN>, HashError> {
        wiping!(stack::to_hash::<H>(), {
            let mut secret = Secret::<KEY_RECORD_LEN>::zeroed();
            let record = secret.expose_mut();
            bytes::copy(record, MAGIC);
            record[MAGIC.len()] = VERSION;
            bytes::copy(&mut record[HASH_AT..], &hash_code::<H>());
            bytes::copy(&mut record[SHAPE_AT..], &shape(self.params()));
            bytes::copy(&mut record[FIRST_AT..], &indices.start.to_be_bytes());
            bytes::copy(&mut record[END_AT..], &indices.end.to_be_bytes());
            bytes::copy(&mut record[ID_AT..], self.identifier());
            bytes::copy(&mut record[SEED_AT..], self.expose_seed());
            let checksum = checksum(&self.secret.hash, record)?;
            bytes::copy(&mut record[CHECKSUM_AT..], &checksum);
            Ok(secret)
        })
    }

    /// Loads what [`to_record`](Self::to_record) made: the key, and the indices to provision a
    /// [`FlashIndex`](crate::FlashIndex) with. The record does not know which of them are used.
    pub fn from_record(
        hash: H,
        record: &[u8; KEY_RECORD_LEN],
    ) -> Result<(Self, Range<u64>), RecordError> {
        wiping!(stack::to_hash::<H>(), {
            if !record.starts_with(MAGIC) {
                return Err(RecordError::NotARecord);
            }
            if record[MAGIC.len()] != VERSION {
                return Err(RecordError::UnsupportedVersion);
            }
            if field(record, HASH_AT) != hash_code::<H>() {
                return Err(RecordError::OtherHash);
            }
            let expected = checksum(&hash, record)?;
            let intact =
                Mask::equal(&record[CHECKSUM_AT..], &expected[..KEY_RECORD_LEN - CHECKSUM_AT]);
            // Public: the answer is yes for every real record.
            if !intact.declassify() {
                return Err(RecordError::Damaged);
            }
            let params = params(&field(record, SHAPE_AT)).ok_or(RecordError::Damaged)?;
            let number = |at| u64::from_be_bytes(field(record, at));
            let seed = &record[SEED_AT..][..H::FUNCTION.output_len()];
            let key = Self::from_seed_unwiped(hash, params, &field(record, ID_AT), seed);
            Ok((key.map_err(|_| RecordError::Damaged)?, number(FIRST_AT)..number(END_AT)))
        })
    }
}

/// Tells a key from any with another seed, identifier or parameter set.
pub(super) type Fingerprint = [u8; 7];

impl<H: Hash> Root<H> {
    pub(super) fn fingerprint(&self) -> Result<Fingerprint, HashError> {
        let digest = self.tree(0, 0)?.fingerprint(&shape(&self.params))?;
        Ok(field(&digest, 0))
    }
}

fn field<const N: usize>(bytes: &[u8], at: usize) -> [u8; N] {
    let mut field = [0; N];
    bytes::copy(&mut field, bytes.get(at..).unwrap_or_default());
    field
}

/// The hash is named by its LMS type code for H5.
fn hash_code<H: Hash>() -> [u8; 4] {
    Codes::of::<H>().tree_code(Height::H5).to_be_bytes()
}

fn checksum<H: Hash>(hash: &H, record: &[u8; KEY_RECORD_LEN]) -> Result<Digest, HashError> {
    let (mut digest, mut hasher) = (Digest::default(), hash.hasher());
    hasher.update(&record[..CHECKSUM_AT])?;
    hasher.finish(&mut digest)?;
    Ok(digest)
}

fn shape(params: &Params) -> [u8; SHAPE_LEN] {
    let mut shape = [0; SHAPE_LEN];
    shape[0] = u8::from(params.form() == Form::Bare);
    shape[1] = params.levels().len() as u8;
    for (pair, level) in shape[2..].as_chunks_mut().0.iter_mut().zip(params.levels()) {
        *pair = [level.height.get() as u8, level.width.get() as u8];
    }
    shape
}

fn params([is_bare, count, pairs @ ..]: &[u8; SHAPE_LEN]) -> Option<Params> {
    let mut levels = [Level::new(Height::H5, Width::W1); MAX_LEVELS];
    let levels = levels.get_mut(..usize::from(*count))?;
    for (level, &[h, w]) in levels.iter_mut().zip(pairs.as_chunks().0) {
        *level = Level::new(Height::new(h.into())?, Width::new(w.into())?);
    }
    match (is_bare, &*levels) {
        (0, levels) => Params::hss(levels).ok(),
        (1, &[level]) => Some(Params::bare(level)),
        _ => None,
    }
}
