//! The kernels, and the crate's only `unsafe` code. `portable` has their twins, and says what each does.
//!
//! They rest on UMAAL, which gives `a * b + c + d` in one cycle and leaves the flags alone. A kernel
//! returns its result through r0, as the C convention has it, so its arguments start at r1. Each keeps
//! the kernels' contract, and so is safe to call with any references.

#![allow(unsafe_code)]

#[cfg(arm_dsp)]
#[macro_use]
mod product;
#[cfg(arm_dsp)]
pub(crate) mod field25519;
#[cfg(arm_dsp)]
pub(crate) mod p256;
#[cfg(arm_dsp)]
mod words;

use pqmote_core::ct::Mask;

#[cfg(arm_dsp)]
pub(crate) use self::words::{add_modulo, add_product, sub_modulo};
use crate::nist::{Curve, P256, P384};
#[cfg(not(arm_dsp))]
pub(crate) use crate::portable::{add_modulo, add_product, field25519, p256, sub_modulo};
use crate::{Number, portable};

/// The same memory.
#[inline(always)]
pub(crate) fn as_number<const N: usize>(words: &[u32; N]) -> &Number<N> {
    // SAFETY: a `Number` is `repr(C)`, and has only these words.
    unsafe { &*core::ptr::from_ref(words).cast() }
}

/// The kernels of this target.
pub const KERNEL: &str = if cfg!(arm_dsp) { "dsp" } else { "portable" };

/// Whether each kernel gives what its twin does, for all pairs of some numbers that `bytes` pick.
pub fn kernels_agree(bytes: &[u8; 512]) -> bool {
    let pairs = (0..8).flat_map(|a| (0..8).map(move |b| (a, b)));
    pairs.into_iter().all(|(a, b)| {
        let [a, b] = [a, b].map(|index| &bytes[64 * index..][..64]);
        agree_on_25519(&edgy(a), &edgy(b))
            && agree_on_p256(&edgy(a), &edgy(b))
            && agree_on_p384(&edgy(a), &edgy(b))
    })
}

/// Half of the words are 0, 1 or all ones, since random ones never reach the longest carries.
fn edgy<const N: usize>(bytes: &[u8]) -> Number<N> {
    let mut number = Number::from_le_bytes(bytes);
    for (word, choice) in number.0.iter_mut().zip(&bytes[48..]) {
        *word = *[u32::MAX, 0, 1, u32::MAX]
            .get(usize::from(choice >> 5))
            .filter(|_| *choice != 0)
            .unwrap_or(word);
    }
    number
}

fn agree_on_25519(a: &Number<8>, b: &Number<8>) -> bool {
    use portable::field25519 as twin;
    let (which, factor) = (Mask::from_bit(a.0[0]), b.0[0] >> 12);
    let [ours, twins] = &mut [[Number::ZERO; 2]; 2];
    field25519::mul_into(&mut ours[0], a, b);
    field25519::square_into(&mut ours[1], a);
    twin::mul_into(&mut twins[0], a, b);
    twin::square_into(&mut twins[1], a);
    ours == twins
        && field25519::sub(a, b) == twin::sub(a, b)
        && field25519::sum_and_difference(a, b) == twin::sum_and_difference(a, b)
        && field25519::scale_add(a, factor, b) == twin::scale_add(a, factor, b)
        && field25519::choose(&[*a, *b], &[*b, *a], which)
            == twin::choose(&[*a, *b], &[*b, *a], which)
}

fn agree_on_p256(a: &Number<8>, b: &Number<8>) -> bool {
    use portable::p256 as twin;
    let [a, b] = &[a, b].map(|it| portable::add_modulo(it, &Number::ZERO, &P256::FIELD.value));
    [*b, twin::sub(&Number::ZERO, b)].iter().all(|b| {
        p256::mul(a, b) == twin::mul(a, b)
            && p256::square(b) == twin::square(b)
            && p256::add(a, b) == twin::add(a, b)
            && p256::sub(a, b) == twin::sub(a, b)
    })
}

fn agree_on_p384(a: &Number<12>, b: &Number<12>) -> bool {
    let (prime, blocks) = (&P384::FIELD.value, a.0.as_chunks().0);
    let (mut ours, mut twins) = ([b.0.as_chunks().0[1]; 3], [b.0.as_chunks().0[1]; 3]);
    let factor = &b.0.as_chunks().0[0];
    let is_same =
        add_product(&mut ours, blocks, factor) == portable::add_product(&mut twins, blocks, factor);
    let [a, b] = &[a, b].map(|it| portable::add_modulo(it, &Number::ZERO, prime));
    is_same
        && ours == twins
        && add_modulo(a, b, prime) == portable::add_modulo(a, b, prime)
        && sub_modulo(a, b, prime) == portable::sub_modulo(a, b, prime)
        && P384::mul(a, b) == P384::FIELD.mul(a, b)
}
