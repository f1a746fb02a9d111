//! A public key with its matrix expanded. `docs/ml-dsa.md` gives the format.

use core::marker::PhantomData;

use pqmote_core::keccak::Shake256;
use pqmote_sig::{FormatError, VerifyError};

use crate::codec::{pack, unpack_minus_t1};
use crate::field::canonical_sum;
use crate::ntt::Transform;
use crate::params::ParameterSet;
use crate::poly::N;
use crate::verify::{Signature, verifier};
use crate::{KeyError, KeyHash, Mu, VerifyingKey, ntt, sample};

const MAGIC: [u8; 5] = *b"MLDSA";
const VERSION: u8 = 1;
/// The magic, the version, k and l.
const HEADER_LEN: usize = 8;
/// After the header and `tr`.
const ENTRIES_START: usize = HEADER_LEN + 64;
const ENTRY_LEN: usize = 3 * N;
const CHECKSUM_LEN: usize = 32;

pub(crate) const fn len(rows: usize, columns: usize) -> usize {
    ENTRIES_START + rows * (columns + 1) * ENTRY_LEN + CHECKSUM_LEN
}

/// A public key whose hashing and transforms were done in advance, read where it lies, at any
/// alignment. It accepts the same signatures as the key that it was made from.
///
/// It needs the same protection as that key: whoever can change it can sign.
///
/// ```
/// use pqmote_mldsa::{MlDsa44, ParameterSet, PreparedKey, SeedKey};
/// # use pqmote_sig::{NoRng, Signer, Verifier};
/// # let key = SeedKey::<MlDsa44>::from_seed(&[0; 32]);
/// # let (public, mut out) = (key.public_key(), [0; MlDsa44::SIGNATURE_LEN]);
/// # let signature = key.expanded_key().deterministic().sign(b"image", &mut NoRng, &mut out)?;
///
/// // On the host:
/// let mut flash = vec![0; MlDsa44::PREPARED_KEY_LEN];
/// PreparedKey::prepare(public, &mut flash)?;
///
/// // On the chip:
/// PreparedKey::<MlDsa44>::new(&flash)?.verify(b"image", signature)?;
/// # Ok::<(), Box<dyn core::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PreparedKey<'a, P> {
    bytes: &'a [u8],
    set: PhantomData<P>,
}

impl<'a, P: ParameterSet> PreparedKey<'a, P> {
    const SHAPE: [u8; 2] = [P::K as u8, P::L as u8];

    /// Checks the header and the length, and that the end is not blank, as an interrupted write
    /// leaves it. The rest is left to [`check_integrity`](Self::check_integrity), which takes longer
    /// than a verification.
    pub fn new(bytes: &'a [u8]) -> Result<Self, FormatError> {
        let &[magic @ .., version, k, l] =
            bytes.first_chunk::<HEADER_LEN>().ok_or(FormatError::Truncated)?;
        if magic != MAGIC {
            return Err(FormatError::NotPrepared);
        }
        if version != VERSION {
            return Err(FormatError::UnsupportedVersion);
        }
        if [k, l] != Self::SHAPE {
            return Err(FormatError::OtherParameterSet);
        }
        FormatError::expect_len(bytes.len(), P::PREPARED_KEY_LEN)?;
        let end = &bytes[P::PREPARED_KEY_LEN - CHECKSUM_LEN..];
        if [0x00, 0xFF].iter().any(|blank| end.iter().all(|byte| byte == blank)) {
            return Err(FormatError::Truncated);
        }
        Ok(Self { bytes, set: PhantomData })
    }

    /// Prepares `key` in the first [`PREPARED_KEY_LEN`](ParameterSet::PREPARED_KEY_LEN) bytes of
    /// `out`.
    pub fn prepare(key: VerifyingKey<'_, P>, out: &'a mut [u8]) -> Result<Self, KeyError> {
        let needed = P::PREPARED_KEY_LEN;
        let bytes = out.get_mut(..needed).ok_or(KeyError::BufferTooSmall { needed })?;
        let (body, end) = bytes.split_at_mut(needed - CHECKSUM_LEN);
        let (start, rest) = body.split_at_mut(ENTRIES_START);
        let key_hash = key.key_hash();
        let fields = [&MAGIC[..], &[VERSION], &Self::SHAPE, key_hash.as_bytes()];
        start.iter_mut().zip(fields.into_iter().flatten()).for_each(|(to, from)| *to = *from);

        let (rho, t1) = key.as_bytes().split_at(32);
        let mut entry = Transform::ZERO;
        let places = (0..P::K).flat_map(|row| (0..=P::L).map(move |column| (row, column)));
        for ((row, column), stored) in places.zip(rest.as_chunks_mut::<ENTRY_LEN>().0) {
            if column < P::L {
                sample::entry(rho, (row, column), stored);
            } else {
                ntt::forward(&mut entry, |poly| unpack_minus_t1(t1, row, poly));
                pack(entry.values(), 24, stored, |x| canonical_sum(x, 0));
            }
        }
        end.copy_from_slice(&checksum(body));
        Ok(Self { bytes, set: PhantomData })
    }

    /// Tells a key that was damaged or only partly written, and so refuses valid signatures, from a
    /// bad signature. The checksum does not stop a deliberate change.
    pub fn check_integrity(&self) -> Result<(), KeyError> {
        if is_intact(self.bytes) { Ok(()) } else { Err(KeyError::WrongChecksum) }
    }

    /// The encoded key.
    pub fn as_bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// The hash of the public key that it was made from.
    pub fn key_hash(&self) -> KeyHash {
        let mut hash = KeyHash([0; 64]);
        hash.0.copy_from_slice(&self.bytes[HEADER_LEN..ENTRIES_START]);
        hash
    }

    #[inline(never)]
    fn check(bytes: &[u8], mu: &Mu, signature: &Signature<'_>) -> Result<(), VerifyError> {
        FormatError::expect_len(bytes.len(), P::PREPARED_KEY_LEN)?;
        // Anyone can sign for blank entries. A real key may look so, and then the checksum decides.
        if has_blank_page(&bytes[ENTRIES_START..]) && !is_intact(bytes) {
            return Err(VerifyError::Mismatch);
        }
        let entries = bytes[ENTRIES_START..].as_chunks().0;
        signature.check::<P>(mu, |row, z, c, sum| {
            sum.clear();
            for (entry, factor) in entries.iter().skip(row * (P::L + 1)).zip(z.iter().chain([c])) {
                ntt::multiply_add_stored(sum, entry, factor);
            }
        })
    }
}

verifier!(PreparedKey);

/// Whether a word is zeroed or erased. It reads one in every 256 bytes.
fn has_blank_page(entries: &[u8]) -> bool {
    let is_blank =
        |&[a, b, c, d, ..]: &[u8; 256]| matches!(u32::from_ne_bytes([a, b, c, d]), 0 | u32::MAX);
    entries.as_chunks().0.iter().any(is_blank)
}

#[inline(never)]
fn is_intact(bytes: &[u8]) -> bool {
    bytes.split_last_chunk().is_some_and(|(body, stored)| checksum(body) == *stored)
}

fn checksum(body: &[u8]) -> [u8; CHECKSUM_LEN] {
    let mut checksum = [0; _];
    Shake256::new().absorb(body).finish(&mut checksum);
    checksum
}
