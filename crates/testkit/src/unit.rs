use std::cell::Cell;

use pqmote_core::hash::{Digest, Hash, HashError, HashFunction, Hasher};
use sha2::Digest as _;

/// A SHA-256 peripheral, on `sha2`. `&MockUnit` is the [`Hash`].
///
/// It refuses to open more hashes than it has contexts, counts its work, and fails on request.
#[derive(Debug, Default)]
pub struct MockUnit {
    free_contexts: Cell<u32>,
    /// How many hashes have finished.
    pub hashes: Cell<u64>,
    /// How many blocks they took, padding included.
    pub compressions: Cell<u64>,
    /// The longest input so far.
    pub longest: Cell<usize>,
    /// How many calls to `update` and `finish` there have been.
    pub calls: Cell<u64>,
    /// Makes the call with this number fail, once.
    pub fail_at_call: Cell<Option<u64>>,
    /// Flips a bit in the digest with this number, and reports success.
    pub corrupt_hash: Cell<Option<u64>>,
    /// How many digests after that one have the same bit flipped.
    pub stuck_for: Cell<u64>,
}

impl MockUnit {
    /// A unit that can hold this many open hashes.
    pub fn with_contexts(contexts: u32) -> Self {
        Self { free_contexts: Cell::new(contexts), ..Self::default() }
    }
}

impl<'a> Hash for &'a MockUnit {
    const FUNCTION: HashFunction = HashFunction::Sha256;

    type Hasher = MockHasher<'a>;

    fn hasher(&self) -> MockHasher<'a> {
        MockHasher { unit: self, open: None }
    }
}

pub struct MockHasher<'a> {
    unit: &'a MockUnit,
    open: Option<(sha2::Sha256, usize)>,
}

impl MockHasher<'_> {
    fn claim(&mut self) -> Result<&mut (sha2::Sha256, usize), HashError> {
        let unit = self.unit;
        if unit.fail_at_call.get() == Some(unit.calls.replace(unit.calls.get() + 1)) {
            return Err(HashError);
        }
        if self.open.is_none() {
            unit.free_contexts.set(unit.free_contexts.get().checked_sub(1).ok_or(HashError)?);
        }
        Ok(self.open.get_or_insert_default())
    }

    fn release(&mut self) {
        if self.open.take().is_some() {
            self.unit.free_contexts.update(|free| free + 1);
        }
    }
}

impl Hasher for MockHasher<'_> {
    fn update(&mut self, data: &[u8]) -> Result<(), HashError> {
        let (state, len) = self.claim()?;
        state.update(data);
        *len += data.len();
        Ok(())
    }

    fn finish(&mut self, digest: &mut Digest) -> Result<(), HashError> {
        let (unit, (state, len)) = (self.unit, self.claim()?);
        *digest = state.finalize_reset().into();
        let since = unit.corrupt_hash.get().and_then(|first| unit.hashes.get().checked_sub(first));
        digest[0] ^= u8::from(since.is_some_and(|since| since <= unit.stuck_for.get()));
        unit.hashes.update(|hashes| hashes + 1);
        unit.compressions.update(|blocks| blocks + (*len as u64 + 9).div_ceil(64));
        unit.longest.update(|longest| longest.max(*len));
        self.release();
        Ok(())
    }
}

impl Drop for MockHasher<'_> {
    fn drop(&mut self) {
        self.release();
    }
}
