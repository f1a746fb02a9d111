//! From a digest to the signature (algorithms 7, 10, 12, 16 and 19).

use core::slice::from_mut;

use pqmote_core::ct;
use pqmote_core::hash::{Digest, HashError};

use crate::address::Type;
use crate::digits::{MessageDigest, chain_steps};
use crate::functions::{Functions, Long, Software};
use crate::params::Shape;
use crate::trees::{Forest, Tree};

/// Fills `out` with all of a signature after its randomiser, and returns the root that it leads to.
#[inline(never)]
pub(crate) fn sign<P: Shape>(
    forest: &Forest<'_>,
    digest: &MessageDigest,
    out: &mut [u8],
) -> Result<Digest, HashError> {
    let (functions, long) =
        (&P::Functions::new(&Software, forest.public_seed), &mut P::Functions::empty(&Software));
    let (few_time, layers) = out.split_at_mut(P::K * (P::A + 1) * P::N);
    let (mut place, mut node, value) = (digest.place::<P>(), [0; 32], &mut [0; 32]);

    functions.begin(long, &place.address(Type::ForsRoots, 0, 0))?;
    for (number, out) in few_time.chunks_mut((P::A + 1) * P::N).enumerate() {
        let (leaf, (revealed, path)) = (digest.revealed::<P>(number), out.split_at_mut(P::N));
        forest.secrets::<P>(
            functions,
            &[place.address(Type::ForsPrf, 0, leaf)],
            from_mut(value),
        )?;
        revealed.copy_from_slice(&value[..P::N]);
        let tree = Tree { place, kind: Type::ForsTree };
        long.update(&forest.node::<P>(tree, (number as u32, P::A), leaf, path)?[..P::N])?;
    }
    long.finish(&mut node)?;

    for out in layers.chunks_mut((P::CHAINS + P::TREE_HEIGHT) * P::N) {
        // A verifier computes it from the signature.
        ct::declassify(&node);
        let (values, path) = out.split_at_mut(P::CHAINS * P::N);
        for ((chain, steps), out) in chain_steps::<P>(&node).zip(values.chunks_mut(P::N)) {
            forest.secrets::<P>(
                functions,
                &[place.address(Type::WotsPrf, chain, 0)],
                from_mut(value),
            )?;
            if steps > 0 {
                functions.chains(
                    &[place.address(Type::WotsHash, chain, 0)],
                    steps,
                    from_mut(value),
                )?;
            }
            out.copy_from_slice(&value[..P::N]);
        }
        node = forest.node::<P>(
            Tree { place, kind: Type::Tree },
            (0, P::TREE_HEIGHT),
            place.leaf,
            path,
        )?;
        place.go_up(P::TREE_HEIGHT);
    }
    Ok(node)
}
