//! For the self-test firmware, where the paired passes run on the DSP extension.

use core::array::from_fn;

use super::{BLOCK_LEN, Block, Q, ntt};

/// The passes that this build uses: `dsp` or `portable`.
#[cfg(feature = "self-test")]
pub const KERNEL: &str = if super::PAIRED { "dsp" } else { "portable" };

const H: i32 = Q / 2 + 1;

/// Whether the paired passes and their twins give congruent numbers within their bounds, on inputs
/// made from `bytes`: once spread over each one's range, and once at its ends.
pub fn kernels_agree(bytes: &[u8; 512]) -> bool {
    let word =
        |i: usize| i32::from(i16::from_le_bytes([bytes[i & 511], bytes[(i + 1 + (i >> 9)) & 511]]));
    let agree = |[bound, limit]: [i32; 2], passes: [fn(&mut [Block; 4]); 2]| {
        [false, true].into_iter().all(|at_the_ends| {
            let end = |i| if word(i) < 0 { -bound } else { bound };
            let value = |i| if at_the_ends { end(i) } else { (word(i) * bound) >> 15 } as i16;
            let [ours, twin] = passes.map(|pass| {
                let mut blocks = from_fn(|block| from_fn(|i| value(block * BLOCK_LEN + i)));
                pass(&mut blocks);
                blocks
            });
            let both = ours.as_flattened().iter().zip(twin.as_flattened());
            both.map(|(a, b)| (i32::from(*a), i32::from(*b)))
                .all(|(a, b)| (a - b) % Q == 0 && a.abs().max(b.abs()) <= limit)
        })
    };
    agree([H, 3 * H], [|all| ntt::split::<true>(all), |all| ntt::split::<false>(all)])
        && agree([3 * H, 3 * H], [forward::<true>, forward::<false>])
        && agree([2 * H, 2 * H], [inverse::<true>, inverse::<false>])
        && agree([2 * H, 4 * H], [|all| ntt::join::<true>(all), |all| ntt::join::<false>(all)])
}

/// The nodes of n = 512, and the outer two of n = 1024.
const NODES: [usize; 4] = [2, 3, 4, 7];

fn forward<const PAIRED: bool>(blocks: &mut [Block; 4]) {
    blocks.iter_mut().zip(NODES).for_each(|(block, node)| ntt::forward::<PAIRED>(block, node));
}

fn inverse<const PAIRED: bool>(blocks: &mut [Block; 4]) {
    blocks.iter_mut().zip(NODES).for_each(|(block, node)| ntt::inverse::<PAIRED>(block, node));
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(pqmote_testkit::seeded(32))]

        /// A sum that left its `i16` would panic here.
        #[test]
        fn paired_passes_agree_with_their_twins(bytes: [u8; 512]) {
            prop_assert!(kernels_agree(&bytes) && kernels_agree(&[bytes[0]; 512]));
        }
    }
}
