//! For the self-test firmware, and for a unit test of the host's kernels.

use core::array::from_fn;

use crate::field::Q;
use crate::ntt::portable;
use crate::poly::Poly;
use crate::{arch, sample};

/// The kernels that this build uses: `dsp`, `lanes` or `portable`.
pub const KERNEL: &str = if cfg!(arm_dsp) {
    "dsp"
} else if cfg!(vector_unit) {
    "lanes"
} else {
    "portable"
};

/// Whether the kernels and their portable twins give the same numbers, on inputs made from `bytes`:
/// once spread over each kernel's range, and once at its ends.
pub fn kernels_agree(bytes: &[u8; 512]) -> bool {
    let word = |i: usize| i32::from(i16::from_le_bytes([bytes[2 * i], bytes[2 * i + 1]]));
    [0, 1, 47, 63, 64].into_iter().all(|len| samplers_agree(bytes, len))
        && [false, true].into_iter().all(|at_the_ends| {
            let input = |bound: i32| {
                let end = |i| if word(i) < 0 { -bound } else { bound };
                Poly(from_fn(|i| if at_the_ends { end(i) } else { (word(i) * bound) >> 15 } as i16))
            };
            let agree = |bound, kernel: &dyn Fn(&mut Poly), twin: &dyn Fn(&mut Poly)| {
                let (mut ours, mut theirs) = (input(bound), input(bound));
                kernel(&mut ours);
                twin(&mut theirs);
                // A product of 1664 may come out as -1665 in lanes, and later sums then differ by q.
                let is_congruent =
                    |(a, b): (&i16, &i16)| (i32::from(*a) - i32::from(*b)).rem_euclid(Q) == 0;
                ours.0 == theirs.0
                    || cfg!(vector_unit) && ours.0.iter().zip(&theirs.0).all(is_congruent)
            };
            let factors = input(15_000);
            let products_agree = |index: usize| {
                let a = &factors.0.as_chunks().0[(index + 1) & 3];
                agree(8191, &|sum| arch::multiply_add(sum, index, a, &factors), &|sum| {
                    portable::multiply_add(sum, index, a, &factors);
                })
            };
            let lanes = from_fn(|i| u64::from_le_bytes(bytes.as_chunks().0[i]));
            agree(3329, &arch::forward, &portable::forward)
                && agree(8191, &arch::inverse, &portable::inverse)
                && (0..4).all(products_agree)
                && agree(8191, &|poly| arch::add_centred_nibbles(poly, &lanes), &|poly| {
                    sample::add_centred_nibbles(poly, &lanes);
                })
        })
}

fn samplers_agree(bytes: &[u8; 512], len: usize) -> bool {
    // Every sixth candidate is one of q - 2 to q + 1.
    let mut stream: [u8; 168] = from_fn(|i| bytes[i]);
    for [low, high, ..] in stream.as_chunks_mut::<9>().0 {
        let [a, b, ..] = (Q - 2 + i32::from(*low & 3)).to_le_bytes();
        (*low, *high) = (a, b | *high & 0xF0);
    }
    let lanes: [u64; 21] = from_fn(|i| u64::from_le_bytes(stream.as_chunks().0[i]));
    [0, 1, 7].into_iter().all(|count| {
        let (batches, mut ours, mut twin) = (&lanes.as_chunks().0[..count], [-1; _], [-1; _]);
        arch::accept(&mut ours, len, batches) == sample::accept(&mut twin, len, batches)
            && ours == twin
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(pqmote_testkit::seeded(256))]

        #[test]
        fn the_kernels_agree_with_their_twins(bytes: [u8; 512]) {
            prop_assert!(super::kernels_agree(&bytes) && super::kernels_agree(&[bytes[0]; 512]));
        }
    }
}
