//! The hashes that LMS is made of (RFC 8554, section 7.1).

use pqmote_core::bytes;
use pqmote_core::hash::{Digest, Hash, HashError, Hasher};

use crate::params::ID_LEN;

pub(crate) const D_PBLC: u16 = 0x8080;
pub(crate) const D_MESG: u16 = 0x8181;
const D_LEAF: u16 = 0x8282;
const D_INTR: u16 = 0x8383;

/// The part of a digest that is the output of `H`.
#[inline(always)]
pub(crate) fn output<H: Hash>(digest: &Digest) -> &[u8] {
    &digest[..const { H::FUNCTION.output_len() }]
}

/// [`output`], for writing.
#[inline(always)]
pub(crate) fn output_mut<H: Hash>(digest: &mut Digest) -> &mut [u8] {
    &mut digest[..const { H::FUNCTION.output_len() }]
}

/// Computes the hashes of one tree, which all start with `I || u32(position) || u16(domain)`.
#[repr(C)] // For the layout of `Walk`.
pub(crate) struct TreeHash<'h, H> {
    prefix: [u8; 22],
    hash: &'h H,
}

impl<'h, H: Hash> TreeHash<'h, H> {
    #[inline(always)]
    pub(crate) fn unnamed(hash: &'h H) -> Self {
        Self { hash, prefix: [0; 22] }
    }

    #[inline(always)]
    pub(crate) fn name(&mut self, id: &[u8; ID_LEN]) {
        bytes::copy(&mut self.prefix, id);
    }

    #[inline]
    pub(crate) fn prefix(&mut self, position: u32, domain: u16) -> &[u8; 22] {
        self.prefix[16..20].copy_from_slice(&position.to_be_bytes());
        self.prefix[20..].copy_from_slice(&domain.to_be_bytes());
        &self.prefix
    }

    /// Takes `value` through steps `first` to `last` of chain `i` of leaf `q`.
    #[inline]
    pub(crate) fn chain(
        &mut self,
        (q, i): (u32, u16),
        first: u8,
        last: u8,
        value: &mut Digest,
    ) -> Result<(), HashError> {
        let hash = self.hash;
        let prefix = self.prefix(q, i);
        if const { H::FUNCTION.output_len() == 24 } {
            hash.chain::<24>(prefix, first, last, value)
        } else {
            hash.chain::<32>(prefix, first, last, value)
        }
    }

    /// [`chain`](Self::chain) for each of `values`, which are those of chains `i`, `i + 1`, ...
    #[inline]
    pub(crate) fn chains(
        &mut self,
        (q, i): (u32, u16),
        first: u8,
        last: u8,
        values: &mut [Digest],
    ) -> Result<(), HashError> {
        let hash = self.hash;
        let prefix = self.prefix(q, i);
        if const { H::FUNCTION.output_len() == 24 } {
            hash.chains::<24>(prefix, first, last, values)
        } else {
            hash.chains::<32>(prefix, first, last, values)
        }
    }

    /// Replaces the hash of a one-time public key by its leaf, node `r`. `idle` is an empty hasher.
    #[inline(always)]
    pub(crate) fn leaf(
        &mut self,
        idle: &mut H::Hasher,
        r: u32,
        node: &mut Digest,
    ) -> Result<(), HashError> {
        let mut hasher = self.hash.short_hasher(idle);
        hasher.update(self.prefix(r, D_LEAF))?;
        hasher.update(output::<H>(node))?;
        hasher.finish(node)
    }

    /// Replaces node `r` by its parent. `idle` is an empty hasher.
    #[inline(always)]
    pub(crate) fn parent(
        &mut self,
        idle: &mut H::Hasher,
        r: u32,
        node: &mut Digest,
        sibling: &[u8],
    ) -> Result<(), HashError> {
        let own = output::<H>(node);
        let (left, right) = if r.is_multiple_of(2) { (own, sibling) } else { (sibling, own) };
        let mut hasher = self.hash.short_hasher(idle);
        hasher.update(self.prefix(r / 2, D_INTR))?;
        hasher.update(left)?;
        hasher.update(right)?;
        hasher.finish(node)
    }
}
