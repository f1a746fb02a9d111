//! For the self-test firmware. On the host, this would compare the twins with themselves.

use core::array::from_fn;

use crate::field::{Q, canonical_sum};
use crate::ntt::{kernel, portable};
pub use crate::params::WithoutMargin;
use crate::poly::Poly;

/// The kernels that this build uses: `dsp` or `portable`.
pub const KERNEL: &str = if cfg!(arm_dsp) { "dsp" } else { "portable" };

/// Whether the kernels and their portable twins give congruent numbers within their bounds, on
/// inputs made from `bytes`: once spread over each one's range, and once at its ends.
pub fn kernels_agree(bytes: &[u8; 512]) -> bool {
    let word = |i: usize| i32::from_be_bytes(from_fn(|k| bytes[(2 * i + k) & 511]));
    let agree = |[bound, limit]: [i32; 2], transforms: [fn(&mut Poly); 2]| {
        [false, true].into_iter().all(|at_the_ends| {
            let end = |i| if word(i) < 0 { -bound } else { bound };
            let spread = |i| ((i64::from(word(i)) * i64::from(bound)) >> 31) as i32;
            let [ours, twin] = transforms.map(|transform| {
                let mut poly = Poly(from_fn(|i| if at_the_ends { end(i) } else { spread(i) }));
                transform(&mut poly);
                poly
            });
            (ours.0.iter().zip(&twin.0))
                .all(|(a, b)| a.abs().max(b.abs()) <= limit && canonical_sum(*a, -b) == 0)
        })
    };
    // Just under 0.66 Q.
    const INVERSE_LIMIT: i32 = (Q >> 8) * 168;
    agree([Q, 8 * Q], [kernel::forward, portable::forward])
        && agree([16 * Q, INVERSE_LIMIT], [kernel::inverse, portable::inverse])
        && [0, 1, 121, 200, 249, 255, 256].into_iter().all(|done| samplers_agree(bytes, done))
}

fn samplers_agree(bytes: &[u8; 512], done: usize) -> bool {
    // Every third candidate is one of Q - 2 to Q + 1, with either value of the unused bit.
    let mut stream: [u8; 168] = from_fn(|i| bytes[i]);
    for [low, middle, high, ..] in stream.as_chunks_mut::<9>().0 {
        let [a, b, c, _] = (Q - 2 + i32::from(*low & 3)).to_le_bytes();
        (*low, *middle, *high) = (a, b, c | *high & 0x80);
    }
    let lanes: [u64; 21] = from_fn(|i| u64::from_le_bytes(stream.as_chunks().0[i]));
    let factor = Poly(from_fn(|i| i32::from(bytes[256 + i] as i8).clamp(-127, 127) * (Q >> 4)));
    let (mut ours, mut twin) = (Poly(factor.0), Poly(factor.0));
    kernel::multiply_add_accepted(&mut ours, &factor, done, lanes.as_chunks().0)
        == portable::multiply_add_accepted(&mut twin, &factor, done, lanes.as_chunks().0)
        && ours.0 == twin.0
}
