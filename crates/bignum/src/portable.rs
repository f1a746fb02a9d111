//! The kernels' twins, which every other target uses.

use pqmote_core::ct::Mask;
use pqmote_core::modular::multiply_add;

use crate::Number;
use crate::montgomery::Block;
use crate::number::{add_masked, subtract};

/// Adds `a b` to as much of `sum` as `a` is long, and returns the block that comes out above.
#[inline(never)]
pub fn add_product(sum: &mut [Block], a: &[Block], b: &Block) -> Block {
    let mut window = [0; 4];
    for (sum, &a) in sum.as_flattened_mut().iter_mut().zip(a.as_flattened()) {
        let mut carry;
        (*sum, carry) = multiply_add(a, b[0], window[0], *sum);
        (window[0], carry) = multiply_add(a, b[1], window[1], carry);
        (window[1], carry) = multiply_add(a, b[2], window[2], carry);
        (window[2], window[3]) = multiply_add(a, b[3], window[3], carry);
    }
    window
}

/// Bounds: the sum is below twice the modulus.
#[inline(never)]
pub fn add_modulo<const N: usize>(a: &Number<N>, b: &Number<N>, modulus: &Number<N>) -> Number<N> {
    let mut sum = *a;
    let is_negative = add_masked(&mut sum.0, &b.0, u32::MAX) ^ subtract(&mut sum.0, &modulus.0);
    add_masked(&mut sum.0, &modulus.0, Mask::from_bit(is_negative).bits());
    sum
}

/// Bounds: the difference is within the modulus of 0.
#[inline(never)]
pub fn sub_modulo<const N: usize>(a: &Number<N>, b: &Number<N>, modulus: &Number<N>) -> Number<N> {
    let mut difference = *a;
    let is_negative = subtract(&mut difference.0, &b.0);
    add_masked(&mut difference.0, &modulus.0, Mask::from_bit(is_negative).bits());
    difference
}

pub mod p256 {
    use crate::Number;
    use crate::nist::{Curve, P256};

    #[inline(always)]
    pub fn mul(a: &Number<8>, b: &Number<8>) -> Number<8> {
        P256::FIELD.mul(a, b)
    }

    #[inline(always)]
    pub fn square(a: &Number<8>) -> Number<8> {
        mul(a, a)
    }

    #[inline(always)]
    pub fn add(a: &Number<8>, b: &Number<8>) -> Number<8> {
        P256::FIELD.add(a, b)
    }

    #[inline(always)]
    pub fn sub(a: &Number<8>, b: &Number<8>) -> Number<8> {
        P256::FIELD.sub(a, b)
    }
}

/// Each operation first folds what lies above bit 255 of its top word into the bottom, as
/// 2^255 = 19, so that one pass of carries cannot overflow.
pub mod field25519 {
    use pqmote_core::ct::{Mask, barrier};
    use pqmote_core::modular::multiply_add;

    use crate::Number;
    use crate::field25519::Element;

    const LOW_31: u32 = u32::MAX >> 1;

    #[inline(never)]
    fn add(a: &Element, b: &Element) -> Element {
        let top = u64::from(a.0[7]) + u64::from(b.0[7]);
        let (mut out, mut carry) = ([0; 8], 19 * barrier((top >> 31) as u32));
        for ((out, a), b) in out[..7].iter_mut().zip(&a.0).zip(&b.0) {
            let sum = u64::from(*a) + u64::from(*b) + u64::from(carry);
            (*out, carry) = (sum as u32, (sum >> 32) as u32);
        }
        out[7] = (top as u32 & LOW_31) + carry;
        Number(out)
    }

    #[inline(never)]
    pub fn sub(a: &Element, b: &Element) -> Element {
        // Folding one 2^255 too many leaves bit 255 set to borrow from. Carries are at most 0.
        let top = i64::from(a.0[7]) - i64::from(b.0[7]);
        let (mut out, mut carry) = ([0; 8], 19 * (barrier((top >> 31) as u32) as i32 - 1));
        for ((out, a), b) in out[..7].iter_mut().zip(&a.0).zip(&b.0) {
            let sum = i64::from(*a) - i64::from(*b) + i64::from(carry);
            (*out, carry) = (sum as u32, (sum >> 32) as i32);
        }
        out[7] = (top as u32 | !LOW_31).wrapping_add_signed(carry);
        Number(out)
    }

    #[inline(always)]
    pub fn sum_and_difference(a: &Element, b: &Element) -> [Element; 2] {
        [add(a, b), sub(a, b)]
    }

    #[inline(never)]
    pub fn mul(a: &Element, b: &Element) -> Element {
        // The product's low half leaves the window one word per row; its high half stays.
        let (mut low, mut window) = ([0; 8], [0; 8]);
        for (low, &a) in low.iter_mut().zip(&a.0) {
            let mut carry;
            (*low, carry) = multiply_add(a, b.0[0], window[0], 0);
            // Written out, so that the window stays in registers at any `opt-level`.
            macro_rules! columns {
                ($($j:literal)*) => {
                    $((window[$j - 1], carry) = multiply_add(a, b.0[$j], window[$j], carry);)*
                };
            }
            columns!(1 2 3 4 5 6 7);
            window[7] = carry;
        }
        fold(&Number(window), 38, &Number(low))
    }

    #[inline(always)]
    pub fn mul_into(out: &mut Element, a: &Element, b: &Element) {
        *out = mul(a, b);
    }

    #[inline(always)]
    pub fn square_into(out: &mut Element, a: &Element) {
        *out = square(a);
    }

    #[inline(always)]
    pub fn square(a: &Element) -> Element {
        mul(a, a)
    }

    /// `a * factor + b`. Bounds: `factor` is below 2^20.
    #[inline(never)]
    pub fn scale_add(a: &Element, factor: u32, b: &Element) -> Element {
        fold(a, factor, b)
    }

    #[inline(always)]
    fn fold(a: &Element, factor: u32, b: &Element) -> Element {
        let (top, above) = multiply_add(a.0[7], factor, b.0[7], 0);
        let (mut out, mut carry) = ([0; 8], 19 * (above << 1 | top >> 31));
        for ((out, a), b) in out[..7].iter_mut().zip(&a.0).zip(&b.0) {
            (*out, carry) = multiply_add(*a, factor, *b, carry);
        }
        out[7] = (top & LOW_31) + carry;
        Number(out)
    }

    #[inline(never)]
    pub fn choose(if_yes: &[Element; 2], if_no: &[Element; 2], which: Mask) -> [Element; 2] {
        let mut chosen = *if_no;
        for (chosen, if_yes) in chosen.iter_mut().zip(if_yes) {
            chosen.assign_if(which, if_yes);
        }
        chosen
    }
}
