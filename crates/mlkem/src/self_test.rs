//! For the self-test firmware. On the host, this would compare the twins with themselves.

use core::array::from_fn;

use crate::arch;
use crate::ntt::{part_zetas, portable};
use crate::poly::Poly;

/// The kernels that this build uses: `dsp` or `portable`.
pub const KERNEL: &str = if cfg!(arm_dsp) { "dsp" } else { "portable" };

/// Whether the kernels and their portable twins give the same numbers, on inputs made from `bytes`:
/// once spread over each kernel's range, and once at its ends.
pub fn kernels_agree(bytes: &[u8; 512]) -> bool {
    let word = |i: usize| i32::from(i16::from_le_bytes([bytes[2 * i], bytes[2 * i + 1]]));
    [false, true].into_iter().all(|at_the_ends| {
        let input = |bound: i32| {
            let end = |i| if word(i) < 0 { -bound } else { bound };
            Poly(from_fn(|i| if at_the_ends { end(i) } else { (word(i) * bound) >> 15 } as i16))
        };
        let agree = |bound, kernel: &dyn Fn(&mut Poly), twin: &dyn Fn(&mut Poly)| {
            let (mut ours, mut theirs) = (input(bound), input(bound));
            kernel(&mut ours);
            twin(&mut theirs);
            ours.0 == theirs.0
        };
        let factors = input(15_000);
        let factors = factors.0.as_chunks().0;
        let products_agree = |index: usize| {
            let (a, b, zetas) = (&factors[index], &factors[(index + 1) & 3], part_zetas(index));
            agree(
                8191,
                &|sum| arch::multiply_add(&mut sum.0.as_chunks_mut().0[index], a, b, zetas),
                &|sum| portable::multiply_add(&mut sum.0.as_chunks_mut().0[index], a, b, zetas),
            )
        };
        agree(3329, &arch::forward, &portable::forward)
            && agree(8191, &arch::inverse, &portable::inverse)
            && (0..4).all(products_agree)
    })
}
