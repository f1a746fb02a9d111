//! Key generation: h = 3 g / f, where f = 1 + 3 F.
//!
//! Only f's inverse modulo 2 is computed. The quotient then comes a bit at a time, each for one
//! binary and one sparse product, so two dense polynomials are never multiplied modulo q.

use pqmote_core::ct::{Mask, barrier};
use zeroize::{Zeroize, Zeroizing};

use crate::params::{Array, Ees1499Ep1, Internals, MAX_N, ParameterSet};
use crate::ring::{Poly, Q, Sparse, halves, pair, reduce};
use crate::sample::{self, Stream};

/// Writes the packed `h` and `f`, unless f has no inverse: then try other seeds.
#[inline(never)]
#[must_use]
pub(crate) fn generate<P: ParameterSet>(seeds: [&[u8]; 2], h: &mut [u8], f: &mut [u8]) -> bool {
    let (mut sparse, mut stream, mut inverse) = (Sparse::EMPTY, Stream::UNSEEDED, Binary::ZERO);
    sparse.sample::<P>(stream.seed(&[seeds[0]]));
    // Seeds that are dropped tell nothing about the next.
    if !invert::<P>(&sparse, &mut inverse).declassify() {
        return false;
    }
    let mut quotient = Poly::<P>::ZERO;
    sample_3g(seeds[1], &mut quotient);
    divide(&mut quotient, &sparse, &inverse);
    quotient.pack(h);
    sparse.pack(f);
    true
}

#[inline(never)]
fn sample_3g<P: ParameterSet>(seed: &[u8], poly: &mut Poly<P>) {
    let (mut indices, mut stream) = (Zeroizing::new([0; 2 * Ees1499Ep1::DG + 2]), Stream::UNSEEDED);
    sample::indices::<P>(stream.seed(&[seed]), &mut indices[..2 * P::DG + 2]);
    poly.edit(|words| {
        for (number, &index) in indices[..=2 * P::DG].iter().enumerate() {
            let value = if number <= P::DG { 3 } else { Q - 3 };
            if let Some(word) = words.get_mut(usize::from(index / 2)) {
                *word |= Mask::from_bit(index.into()).select(pair(0, value), value);
            }
        }
    });
}

/// Divides by f.
///
/// With h' the bits of h found so far, `poly` is 3 g - 3 F h'. Its low bits are then h' itself, and
/// the next one is that of the remainder 3 g - f h'.
#[inline(never)]
fn divide<P: ParameterSet>(poly: &mut Poly<P>, sparse: &Sparse, inverse: &Binary) {
    let mut table = P::Table::ZERO;
    for bit in 0..Q.ilog2() {
        let mut digits = Binary::ZERO;
        for (at, &word) in poly.words().iter().enumerate() {
            let [even, odd] = halves(word).map(|coefficient| coefficient >> bit & 1);
            digits.0[at / 16] |= (even | odd << 1) << (2 * (at % 16));
        }
        digits.multiply::<P>(inverse);
        for (at, word) in table.as_mut()[..P::PAIRS].iter_mut().enumerate() {
            let two = digits.0[at / 16] >> (2 * (at % 16));
            *word = reduce(pair(two & 1, two >> 1 & 1).wrapping_mul(((Q - 3) << bit) % Q));
        }
        poly.add_product(sparse, &mut table);
    }
    table.zeroize();
}

/// Writes 1 / f modulo 2, if there is one.
///
/// x^N - 1 splits into fields whose degrees divide N - 1, so the inverse is f^(2^(N - 1) - 2).
#[inline(never)]
fn invert<P: ParameterSet>(sparse: &Sparse, power: &mut Binary) -> Mask {
    let mut f = Binary::ZERO;
    f.0[0] = 1;
    for &index in &sparse.0[..2 * P::D] {
        if let Some(word) = f.0.get_mut(usize::from(index / 32)) {
            *word ^= 1 << (index % 32);
        }
    }

    // `power` is f^(2^k - 1), and k takes in the bits of N - 2 from the top.
    power.0 = f.0;
    for bit in (0..(P::N - 2).ilog2()).rev() {
        power.multiply::<P>(&power.squared::<P>((P::N - 2) >> (bit + 1)));
        if (P::N - 2) >> bit & 1 == 1 {
            *power = power.squared::<P>(1);
            power.multiply::<P>(&f);
        }
    }
    *power = power.squared::<P>(1);

    f.multiply::<P>(power);
    f.0[0] ^= 1;
    Mask::is_zero(f.0.iter().fold(0, |all, word| all | word))
}

const BINARY_WORDS: usize = MAX_N.div_ceil(32);

/// A polynomial modulo 2, lowest coefficient first, wiped on drop. It is zero past the end.
struct Binary([u32; BINARY_WORDS]);

impl Binary {
    const ZERO: Self = Self([0; _]);

    /// Squaring `times` times only moves coefficient i to i 2^times.
    #[inline(never)]
    fn squared<P: ParameterSet>(&self, times: usize) -> Self {
        let add = |a: usize, b: usize| if a + b < P::N { a + b } else { a + b - P::N };
        let stride = (0..times).fold(1, |stride, _| add(stride, stride));
        let (mut moved, mut to) = (Self::ZERO, 0);
        for from in 0..P::N {
            if let Some(word) = moved.0.get_mut(to / 32) {
                *word |= (self.0[from / 32] >> (from % 32) & 1) << (to % 32);
            }
            to = add(to, stride);
        }
        moved
    }

    #[inline(never)]
    fn multiply<P: ParameterSet>(&mut self, other: &Self) {
        let words = P::N.div_ceil(32);
        let mut product = Zeroizing::new([0; 2 * BINARY_WORDS + 1]);
        // Horner's rule over the bit positions, with all of `other`'s words at each.
        for bit in (0..32).rev() {
            product.iter_mut().fold(0, |carry, word| {
                let shifted = *word << 1 | carry;
                core::mem::replace(word, shifted) >> 31
            });
            // Two words at once halve the loads and stores.
            for at in (0..words).step_by(2) {
                let mask = |at: usize| barrier(other.0.get(at).map_or(0, |word| word >> bit & 1));
                let masks = [mask(at), mask(at + 1)].map(u32::wrapping_neg);
                let mut previous = 0;
                for (sum, &word) in product[at..at + words].iter_mut().zip(&self.0) {
                    *sum ^= word & masks[0] ^ previous & masks[1];
                    previous = word;
                }
                product[at + words] ^= previous & masks[1];
            }
        }

        let (start, shift) = (P::N / 32, P::N % 32);
        for (at, word) in self.0[..words].iter_mut().enumerate() {
            let wrapped = product[start + at] >> shift | product[start + at + 1] << (32 - shift);
            *word = product[at] ^ wrapped;
        }
        self.0[start] &= (1 << shift) - 1;
    }
}

impl Drop for Binary {
    fn drop(&mut self) {
        self.0.zeroize();
    }
}
