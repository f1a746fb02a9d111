//! Reading a digest as numbers. All of it is public.

use pqmote_core::hash::Digest;

use crate::address::Place;
use crate::params::Shape;

/// `len` bits, of at most 32, from bit `at`. The first is the highest (algorithm 4).
#[inline(never)]
fn bits(bytes: &[u8], at: usize, len: usize) -> u32 {
    let bit = |at: usize| bytes.get(at / 8).map_or(0, |byte| u32::from(byte >> (7 - at % 8) & 1));
    (at..at + len).fold(0, |number, at| number << 1 | bit(at))
}

/// For each chain, the step at which its value signs `node` (algorithm 7).
#[inline(always)]
pub(crate) fn chain_steps<P: Shape>(node: &Digest) -> impl Iterator<Item = (u32, u8)> {
    let mut checksum = 0_u32;
    (0..P::CHAINS).map(move |chain| {
        let digit = if chain < P::MESSAGE_CHAINS {
            let digit = bits(&node[..P::N], chain * P::LG_W, P::LG_W) as u8;
            checksum += u32::from(P::LAST_DIGIT - digit);
            digit
        } else {
            (checksum >> ((P::CHAINS - 1 - chain) * P::LG_W)) as u8 & P::LAST_DIGIT
        };
        (chain as u32, digit)
    })
}

/// The output of H_msg (algorithm 19). No set uses more.
pub(crate) struct MessageDigest(pub [u8; 49]);

impl MessageDigest {
    const fn lens<P: Shape>() -> [usize; 3] {
        [
            (P::K * P::A).div_ceil(8),
            ((P::D - 1) * P::TREE_HEIGHT).div_ceil(8),
            P::TREE_HEIGHT.div_ceil(8),
        ]
    }

    /// m.
    pub const fn len<P: Shape>() -> usize {
        let [indices, tree, leaf] = Self::lens::<P>();
        indices + tree + leaf
    }

    /// The leaf that a FORS tree reveals, counted across all the trees.
    #[inline(always)]
    pub fn revealed<P: Shape>(&self, tree: usize) -> u32 {
        (tree as u32) << P::A | bits(&self.0, tree * P::A, P::A)
    }

    /// The key that signs.
    #[inline(always)]
    pub fn place<P: Shape>(&self) -> Place {
        let ([indices, tree, _], tree_bits) = (Self::lens::<P>(), (P::D - 1) * P::TREE_HEIGHT);
        let (end, low_bits) = (8 * (indices + tree), tree_bits.min(32));
        let high = bits(&self.0, end - tree_bits, tree_bits - low_bits);
        Place {
            tree: u64::from(high) << 32 | u64::from(bits(&self.0, end - low_bits, low_bits)),
            leaf: bits(&self.0, 8 * Self::len::<P>() - P::TREE_HEIGHT, P::TREE_HEIGHT),
            layer: 0,
        }
    }
}
