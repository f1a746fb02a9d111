//! Whether a key made a signature, when the signed file is not at hand.
//!
//! A signature does not name its key. But its top level shows a value from each hash chain of one
//! leaf, and only that leaf's own chains pass through those values.

use anyhow::Result;
use pqmote::hash::{Digest, Hash, Hasher};
use pqmote::lms::SignatureInfo;
use zeroize::Zeroizing;

use super::{Secret, with_hash};

/// One would do for an intact signature. A damaged one must still count as used.
const CHAINS_TRIED: usize = 4;

impl Secret {
    pub fn has_made(&self, signature: &SignatureInfo<'_>) -> Result<bool> {
        if (signature.hash(), signature.params().levels()) != (self.hash, self.params.levels()) {
            return Ok(false);
        }
        let (top, n) = (signature.levels()[0], self.hash.output_len());
        // After the leaf's number, the type code and the randomiser (RFC 8554, sections 4.5, 5.4).
        let values = top.signature[8 + n..].chunks(n).take(CHAINS_TRIED);
        for (chain, value) in (0..).zip(values) {
            if with_hash!(self.hash, |hash| self.chain_has(&hash, top.leaf, chain, value))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Walks the whole chain from its start (RFC 8554, appendix A and section 4.3).
    fn chain_has(&self, hash: &impl Hash, leaf: u32, chain: u16, wanted: &[u8]) -> Result<bool> {
        let prefix = [&self.identifier[..], &leaf.to_be_bytes(), &chain.to_be_bytes()].concat();
        let (mut hasher, mut value) = (hash.hasher(), Zeroizing::new(Digest::default()));
        value[..wanted.len()].copy_from_slice(&self.seed);
        let steps = (1u16 << self.params.levels()[0].width.get()) - 1;
        let mut is_found = false;
        for step in [0xFF].into_iter().chain(0..steps) {
            for part in [&prefix[..], &[step as u8], &value[..wanted.len()]] {
                hasher.update(part)?;
            }
            hasher.finish(&mut value)?;
            // No early exit, since the values before the signature's are secret.
            is_found |= value.iter().zip(wanted).fold(0, |differs, (a, b)| differs | a ^ b) == 0;
        }
        Ok(is_found)
    }
}
