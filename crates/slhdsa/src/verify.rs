//! From a digest and the rest of a signature to the root (algorithms 8, 11, 13, 17 and 20). It reads
//! each value once and in order, and keeps none.

use core::slice::{from_mut, from_ref};

use pqmote_core::hash::Digest;
use pqmote_sig::{ReadError, SignatureReader, VerifyError};

use crate::address::{Place, Type};
use crate::digits::{MessageDigest, chain_steps};
use crate::functions::{Functions, Long, Sha256Source};
use crate::params::Shape;

/// A signature of the right length.
pub(crate) trait Source {
    type Error: From<VerifyError> + From<pqmote_core::hash::HashError>;

    /// Reads the next value.
    fn read<P: Shape>(&mut self, value: &mut Digest) -> Result<(), Self::Error>;
}

impl Source for &[u8] {
    type Error = VerifyError;

    #[inline(always)]
    fn read<P: Shape>(&mut self, value: &mut Digest) -> Result<(), VerifyError> {
        value[..P::N].copy_from_slice(self.split_off(..P::N).ok_or(VerifyError::Mismatch)?);
        Ok(())
    }
}

pub(crate) struct Reading<R> {
    pub reader: R,
    pub at: usize,
}

impl<R: SignatureReader> Source for Reading<R> {
    type Error = ReadError<R::Error>;

    fn read<P: Shape>(&mut self, value: &mut Digest) -> Result<(), Self::Error> {
        self.at += P::N;
        self.reader.read_at(self.at - P::N, &mut value[..P::N]).map_err(ReadError::Reader)
    }
}

/// `signature` stands after its randomiser.
#[inline(never)]
pub(crate) fn check<P: Shape, S: Sha256Source, R: Source>(
    (source, key): (&S, &[u8]),
    digest: &MessageDigest,
    signature: &mut R,
) -> Result<(), R::Error> {
    let (seed, root) = key.split_at_checked(P::N).ok_or(VerifyError::Mismatch)?;
    let (functions, long) = (&P::Functions::new(source, seed), &mut P::Functions::empty(source));
    let (place, node, value) = (&mut digest.place::<P>(), &mut [0; 32], &mut [0; 32]);

    functions.begin(long, &place.address(Type::ForsRoots, 0, 0))?;
    for tree in 0..P::K {
        let leaf = digest.revealed::<P>(tree);
        signature.read::<P>(node)?;
        functions.chains(&[place.address(Type::ForsTree, 0, leaf)], 1, from_mut(node))?;
        climb::<P, S, R>(
            functions,
            signature,
            (place, Type::ForsTree),
            (leaf, P::A),
            [node, value],
        )?;
        long.update(&node[..P::N])?;
    }
    long.finish(node)?;

    for _ in 0..P::D {
        functions.begin(long, &place.address(Type::WotsPublicKey, 0, 0))?;
        for (chain, step) in chain_steps::<P>(node) {
            signature.read::<P>(value)?;
            if step < P::LAST_DIGIT {
                let address = &place.address(Type::WotsHash, chain, step.into());
                functions.chains(from_ref(address), P::LAST_DIGIT - step, from_mut(value))?;
            }
            long.update(&value[..P::N])?;
        }
        long.finish(node)?;
        climb::<P, S, R>(
            functions,
            signature,
            (place, Type::Tree),
            (place.leaf, P::TREE_HEIGHT),
            [node, value],
        )?;
        place.go_up(P::TREE_HEIGHT);
    }
    let is_root = root.len() == P::N && root.iter().zip(node).all(|(a, b)| a == b);
    if is_root { Ok(()) } else { Err(VerifyError::Mismatch.into()) }
}

/// Takes `node` from the leaf at `index` to the root, along the path that the signature has next.
#[inline(never)]
fn climb<'a, P: Shape, S: Sha256Source + 'a, R: Source>(
    functions: &P::Functions<'a, S>,
    signature: &mut R,
    (place, kind): (&Place, Type),
    (mut index, height): (u32, usize),
    [node, sibling]: [&mut Digest; 2],
) -> Result<(), R::Error> {
    for level in 1..height as u32 + 1 {
        if index & 1 == 1 {
            sibling[..P::N].copy_from_slice(&node[..P::N]);
        }
        signature.read::<P>(if index & 1 == 1 { node } else { sibling })?;
        index >>= 1;
        functions.pair(&place.address(kind, level, index), node, sibling)?;
    }
    Ok(())
}
