//! For the self-test firmware. On the host, this would compare the twins with themselves.

use core::array::from_fn;

use super::field::{HALF_Q, reduce};
use super::ntt::{forward, inverse};

/// The transforms that this build uses: `dsp` or `portable`.
pub const KERNEL: &str = if cfg!(arm_dsp) { "dsp" } else { "portable" };

/// Whether the transforms and their portable twins give congruent numbers within their bounds, on
/// inputs made from `bytes`: once spread over each one's range, and once at its ends.
pub fn kernels_agree(bytes: &[u8; 512]) -> bool {
    agree_for::<512>(bytes) && agree_for::<1024>(bytes)
}

fn agree_for<const N: usize>(bytes: &[u8; 512]) -> bool {
    let word =
        |i: usize| i32::from(i16::from_le_bytes([bytes[i & 511], bytes[(i + 1 + (i >> 9)) & 511]]));
    let agree = |[bound, limit]: [i32; 2], transforms: [fn(&mut [i16; N]); 2]| {
        [false, true].into_iter().all(|at_the_ends| {
            let end = |i| if word(i) < 0 { -bound } else { bound };
            let [ours, twin] = transforms.map(|transform| {
                let mut v =
                    from_fn(|i| if at_the_ends { end(i) } else { (word(i) * bound) >> 15 } as i16);
                transform(&mut v);
                v
            });
            (ours.iter().zip(&twin).map(|(a, b)| (i32::from(*a), i32::from(*b))))
                .all(|(a, b)| reduce(a - b) == 0 && a.abs().max(b.abs()) <= limit)
        })
    };
    agree([HALF_Q, 3 * HALF_Q], [forward::<N, true>, forward::<N, false>])
        && agree([HALF_Q, 2 * HALF_Q], [inverse::<N, true>, inverse::<N, false>])
}
