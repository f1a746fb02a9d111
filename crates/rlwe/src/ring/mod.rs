//! Polynomials modulo q = 12289 and x^N + 1, for N = 512 or 1024.

#[cfg(arm_dsp)]
mod arch;
pub(crate) mod field;
mod ntt;
mod output;
pub(crate) mod packing;
#[cfg(feature = "self-test")]
pub mod self_test;
pub(crate) mod uniform;

use pqmote_core::Secret;
use zeroize::Zeroize;

use self::field::{Factor, Q, RADIX, power, reduce, shrink};
pub(crate) use self::output::Output;
use self::packing::{Packed, pack, packed_len, unpack};
use self::uniform::Uniform;

/// How many coefficients are sampled or encoded at a time.
pub(crate) const BLOCK: usize = 64;

/// Room for one polynomial, as coefficients. It is wiped on drop.
///
/// Aligned so that a kernel can load two coefficients at once.
#[repr(align(4))]
pub(crate) struct Poly<const N: usize>(pub [i16; N]);

/// A polynomial in the NTT domain, in the room of a [`Poly`]. Bounds: at most 3 (q - 1) / 2.
pub(crate) struct Values<'a, const N: usize>(&'a mut Poly<N>);

impl<const N: usize> Poly<N> {
    pub(crate) const ZERO: Self = Self([0; N]);

    /// Takes the coefficients as bit-reversed, like NewHope. Bounds: they are centred.
    pub(crate) fn ntt(&mut self) -> Values<'_, N> {
        ntt::forward::<N, true>(&mut self.0);
        Values(self)
    }

    /// Reads a polynomial that is already in the NTT domain.
    pub(crate) fn unpack(&mut self, packed: &[Packed]) -> Values<'_, N> {
        for (values, packed) in self.0.as_chunks_mut().0.iter_mut().zip(packed) {
            let [v0, v1, v2, v3] = unpack(packed);
            *values = [v0 as i16, v1 as i16, v2 as i16, v3 as i16];
        }
        Values(self)
    }
}

impl<const N: usize> Drop for Poly<N> {
    #[inline(never)]
    fn drop(&mut self) {
        for four in self.0.as_chunks_mut().0 {
            let [c0, c1, c2, c3] = four;
            c0.zeroize();
            c1.zeroize();
            c2.zeroize();
            c3.zeroize();
        }
    }
}

impl<'a, const N: usize> Values<'a, N> {
    pub(crate) fn pack(&self, out: &mut [u8]) {
        for (values, packed) in self.0.0.as_chunks().0.iter().zip(out.as_chunks_mut().0) {
            pack(values.map(|value: i16| reduce(value.into())), packed);
        }
    }

    /// Encodes the Ring-LWE sample `a self + error`. It asks for `a` a block at a time, by number.
    #[inline(never)]
    pub(crate) fn write_sample(
        &self,
        mut a: impl FnMut(u8, &mut Uniform),
        error: &Values<'_, N>,
        out: &mut Output<'_>,
    ) {
        // In a decapsulation, the sample is secret unless it equals the ciphertext.
        let (mut uniform, mut packed) =
            ([[0; 2]; BLOCK], Secret::<{ packed_len(BLOCK) }>::zeroed());
        let blocks = self.0.0.as_chunks::<BLOCK>().0.iter().zip(error.0.0.as_chunks::<BLOCK>().0);
        for (number, (secret, error)) in blocks.enumerate() {
            a(number as u8, &mut uniform);
            for (group, packed) in packed.expose_mut().as_chunks_mut().0.iter_mut().enumerate() {
                pack(
                    four(
                        #[inline(always)]
                        |offset| {
                            // At most 5 q * 3 q / 2 + 3 q / 2, which is within the limit.
                            let at = 4 * group + offset;
                            let product =
                                i32::from(u16::from_le_bytes(uniform[at])) * i32::from(secret[at]);
                            Factor::RADIX.times_reduced(shrink(product + i32::from(error[at])))
                        },
                    ),
                    packed,
                );
            }
            out.put(packed.expose());
        }
    }

    /// The coefficients of `self other`, in their natural order. Bounds: at most q - 1.
    #[inline(never)]
    pub(crate) fn multiply(self, other: &[Packed]) -> &'a mut Poly<N> {
        // Makes up for `shrink`, and for the inverse transform's factor of N.
        let scale = const { Factor::of((RADIX * power(N as i32, Q as usize - 2)).rem_euclid(Q)) };
        for (values, packed) in self.0.0.as_chunks_mut::<4>().0.iter_mut().zip(other) {
            let other = unpack(packed);
            *values = four(
                #[inline(always)]
                |at| scale.times(shrink(i32::from(values[at]) * other[at])) as i16,
            );
        }
        ntt::inverse::<N, true>(&mut self.0.0);
        ntt::reverse_order(&mut self.0.0);
        self.0
    }
}

/// `array::from_fn`, unrolled at every `opt-level`.
#[inline(always)]
pub(crate) fn four<T>(item: impl Fn(usize) -> T) -> [T; 4] {
    [item(0), item(1), item(2), item(3)]
}

/// The number of bits set in each byte. `count_ones` may become a table look-up.
#[inline(always)]
pub(crate) fn bits_set_per_byte(word: u32) -> u32 {
    let pairs = word - (word >> 1 & 0x5555_5555);
    let nibbles = (pairs & 0x3333_3333) + (pairs >> 2 & 0x3333_3333);
    (nibbles + (nibbles >> 4)) & 0x0F0F_0F0F
}
