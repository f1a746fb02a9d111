//! Whole trees from the secret seed (algorithms 6, 9, 14 and 15). Every node is public: some
//! signature shows it.

use pqmote_core::hash::{Digest, HashError};
use pqmote_core::{ct, wiping};

use crate::address::{Bytes, Place, Type};
use crate::functions::{Functions, Long, Software};
use crate::params::Shape;

/// A part of a signature's work.
pub type Task<'t> = &'t mut (dyn FnMut() + Send);

/// Runs two tasks, perhaps side by side: `|a, b| _ = rayon::join(a, b)`.
pub type Join = fn(Task<'_>, Task<'_>);

/// So many chains are walked side by side, and so many leaves computed at a time.
const LANES: usize = 4;
const TALLEST: usize = 25;

/// The two secrets and the public seed are `N` bytes each.
pub(crate) struct Forest<'a> {
    pub secret_seed: &'a [u8],
    pub public_seed: &'a [u8],
    pub join: Option<Join>,
}

/// Which tree.
#[derive(Clone, Copy)]
pub(crate) struct Tree {
    pub place: Place,
    /// `Tree` or `ForsTree`.
    pub kind: Type,
}

type Of<'a, P> = <P as Shape>::Functions<'a, Software>;

/// Beneath a function that works on secrets, with `LANES` values and addresses.
pub(crate) fn stack_len<P: Shape>() -> usize {
    Of::<P>::STACK_LEN + 1024
}

impl Forest<'_> {
    /// The node `index` at `height`. If `leaf` lies beneath it, `path` gets that leaf's siblings up to there.
    pub fn node<P: Shape>(
        &self,
        tree: Tree,
        (index, height): (u32, usize),
        leaf: u32,
        path: &mut [u8],
    ) -> Result<Digest, HashError> {
        // A task of some thousand hashes is worth a thread.
        let smallest_task = if matches!(tree.kind, Type::Tree) { 2 } else { 9 };
        let Some(join) = self.join.filter(|_| height > smallest_task) else {
            return wiping!(stack_len::<P>(), self.subtree::<P>(tree, (index, height), leaf, path));
        };
        let (below, top) = path.split_at_mut_checked((height - 1) * P::N).unwrap_or_default();
        let side = (leaf >> (height - 1) & 1) as usize;
        let (mut paths, mut halves): ([&mut [u8]; 2], _) =
            (Default::default(), [Err(HashError); 2]);
        paths[side] = below;
        let ([left_path, right_path], [left, right]) = (&mut paths, &mut halves);
        join(
            &mut || *left = self.node::<P>(tree, (2 * index, height - 1), leaf, left_path),
            &mut || *right = self.node::<P>(tree, (2 * index + 1, height - 1), leaf, right_path),
        );
        let mut halves = [halves[0]?, halves[1]?];
        pqmote_core::bytes::copy(top, &halves[1 - side][..P::N]);
        let ([left, right], address) =
            (&mut halves, tree.place.address(tree.kind, height as u32, index));
        Of::<P>::new(&Software, self.public_seed).pair(&address, left, right).map(|()| *left)
    }

    /// The same, leaf by leaf. It keeps one left node for each height.
    fn subtree<P: Shape>(
        &self,
        tree: Tree,
        (index, height): (u32, usize),
        leaf: u32,
        path: &mut [u8],
    ) -> Result<Digest, HashError> {
        const {
            assert!(
                P::TREE_HEIGHT >= 2 && P::A >= 2 && P::TREE_HEIGHT <= TALLEST && P::A <= TALLEST
            )
        };
        let (functions, mut waiting) =
            (&Of::<P>::new(&Software, self.public_seed), [[0; 32]; TALLEST + 1]);
        for first in (index << height..(index + 1) << height).step_by(LANES) {
            for (mut at, mut node) in (first..).zip(self.leaves::<P>(functions, tree, first)?) {
                for (level, left) in waiting.iter_mut().enumerate() {
                    if level < height && at == (leaf >> level) ^ 1 {
                        pqmote_core::bytes::copy(
                            path.get_mut(level * P::N..).unwrap_or_default(),
                            &node[..P::N],
                        );
                    }
                    if level == height || at & 1 == 0 {
                        *left = node;
                        break;
                    }
                    at >>= 1;
                    functions.pair(
                        &tree.place.address(tree.kind, level as u32 + 1, at),
                        left,
                        &node,
                    )?;
                    node = *left;
                }
            }
        }
        Ok(waiting[height])
    }

    #[inline(never)]
    fn leaves<P: Shape>(
        &self,
        functions: &Of<'_, P>,
        Tree { place, kind }: Tree,
        first: u32,
    ) -> Result<[Digest; LANES], HashError> {
        let mut leaves = [[0; 32]; LANES];
        if matches!(kind, Type::ForsTree) {
            let addresses = |kind| lanes(|lane| place.address(kind, 0, first + lane));
            self.secrets::<P>(functions, &addresses(Type::ForsPrf), &mut leaves)?;
            functions.chains(&addresses(Type::ForsTree), 1, &mut leaves)?;
        } else {
            for (leaf, node) in (first..).zip(&mut leaves) {
                self.one_time_public_key::<P>(functions, &Place { leaf, ..place }, node)?;
            }
        }
        // The rest of a digest is not published.
        leaves.iter_mut().for_each(|leaf| leaf[P::N..].fill(0));
        ct::declassify(&leaves);
        Ok(leaves)
    }

    fn one_time_public_key<P: Shape>(
        &self,
        functions: &Of<'_, P>,
        place: &Place,
        out: &mut Digest,
    ) -> Result<(), HashError> {
        let long = &mut Of::<P>::empty(&Software);
        functions.begin(long, &place.address(Type::WotsPublicKey, 0, 0))?;
        for first in (0..P::CHAINS).step_by(LANES) {
            let values = &mut [[0; 32]; LANES][..LANES.min(P::CHAINS - first)];
            let addresses = |kind| lanes(|lane| place.address(kind, first as u32 + lane, 0));
            self.secrets::<P>(functions, &addresses(Type::WotsPrf), values)?;
            functions.chains(&addresses(Type::WotsHash), P::LAST_DIGIT, values)?;
            values.iter().try_for_each(|value| long.update(&value[..P::N]))?;
        }
        long.finish(out)
    }

    /// PRF, for each address.
    pub fn secrets<P: Shape>(
        &self,
        functions: &Of<'_, P>,
        addresses: &[Bytes],
        values: &mut [Digest],
    ) -> Result<(), HashError> {
        values.iter_mut().for_each(|value| value[..P::N].copy_from_slice(self.secret_seed));
        functions.chains(addresses, 1, values)
    }
}

#[inline(always)]
fn lanes(address: impl Fn(u32) -> Bytes) -> [Bytes; LANES] {
    core::array::from_fn(|lane| address(lane as u32))
}
