use pqmote_core::hash::{self, Hash as _, Hasher as _};
use sha2::Digest as _;

use super::SuiteHash;

/// SHA-256, on pqmote's tuned kernel.
#[derive(Clone)]
pub struct Sha256(hash::Sha256Hasher);

impl Default for Sha256 {
    fn default() -> Self {
        Self(hash::Sha256.hasher())
    }
}

impl Drop for Sha256 {
    fn drop(&mut self) {
        // An empty hasher is all zeros.
        self.0 = hash::Sha256.hasher();
        zeroize::optimization_barrier(&self.0);
    }
}

// Only a hardware hasher can fail, so the results say nothing.
impl SuiteHash for Sha256 {
    const LEN: usize = 32;
    const BLOCK_LEN: usize = 64;

    fn update(&mut self, data: &[u8]) {
        let _ = self.0.update(data);
    }

    fn finish(&mut self, out: &mut [u8; 48]) {
        let _ = out.first_chunk_mut().map(|digest| self.0.finish(digest));
    }
}

/// SHA-384, by the `sha2` crate.
#[derive(Clone, Default)]
pub struct Sha384(sha2::Sha384);

impl SuiteHash for Sha384 {
    const LEN: usize = 48;
    const BLOCK_LEN: usize = 128;

    fn update(&mut self, data: &[u8]) {
        self.0.update(data);
    }

    fn finish(&mut self, out: &mut [u8; 48]) {
        self.0.finalize_into_reset(out.into());
    }
}
