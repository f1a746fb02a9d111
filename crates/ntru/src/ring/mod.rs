//! Z_2048[x]/(x^N - 1), and its one multiplication: a sparse ternary polynomial by a dense one.
//!
//! A word holds two neighbouring coefficients, the even one in bits 0 to 10 and the odd one in bits
//! 21 to 31. One addition then serves both: the odd one wraps by itself, and the even one has room
//! for a thousand carries.

pub(crate) mod convolve;

use pqmote_core::ct::{Mask, barrier};
use zeroize::Zeroize;

use self::convolve::Distances;
#[cfg(not(kernel = "thumb2"))]
pub(crate) use self::convolve::portable as kernel;
#[cfg(kernel = "thumb2")]
pub(crate) use crate::arch::convolve as kernel;
use crate::packing::{pack, unpack};
use crate::params::{Array, MAX_D, MAX_N, ParameterSet};

/// The words of a product that are summed in registers at once.
pub(crate) const BLOCK: usize = if cfg!(target_arch = "arm") { 8 } else { 16 };

pub(crate) const Q: u32 = 2048;
const ODD_SHIFT: u32 = 21;

/// Two coefficients as a word. Bounds: `even` below 2^21; `odd` counts modulo q.
#[inline(always)]
pub(crate) const fn pair(even: u32, odd: u32) -> u32 {
    even | odd << ODD_SHIFT
}

/// The two coefficients of a word, each below q.
#[inline(always)]
pub(crate) const fn halves(word: u32) -> [u32; 2] {
    [word % Q, word >> ODD_SHIFT]
}

/// Drops the carries of the even coefficient.
#[inline(always)]
pub(crate) const fn reduce(word: u32) -> u32 {
    word & pair(Q - 1, Q - 1)
}

/// A polynomial, wiped on drop. Between calls its words are reduced, and zero past the end.
pub(crate) struct Poly<P: ParameterSet>(P::Words);

impl<P: ParameterSet> Poly<P> {
    pub(crate) const ZERO: Self = Self(P::Words::ZERO);

    #[inline(always)]
    pub(crate) fn words(&self) -> &[u32] {
        &self.0.as_ref()[..P::PAIRS]
    }

    /// Lets `change` write the words, and then makes the coefficient past the last zero again.
    #[inline(always)]
    pub(crate) fn edit<T>(&mut self, change: impl FnOnce(&mut [u32]) -> T) -> T {
        let (words, past_the_end) = self.0.as_mut().split_at_mut(P::PAIRS);
        let result = change(words);
        words[P::PAIRS - 1] %= Q;
        past_the_end.fill(0);
        result
    }

    pub(crate) fn unpack(&mut self, packed: &[u8]) {
        unpack_words(packed, self.0.as_mut());
        self.edit(|_| ());
    }

    #[inline(never)]
    pub(crate) fn pack(&self, out: &mut [u8]) {
        let values = |words: &[u32; 4]| {
            let [[a, b], [c, d], [e, f], [g, h]] = words.map(halves);
            [a, b, c, d, e, f, g, h]
        };
        pack(self.0.as_ref().as_chunks().0.iter().map(values), out);
    }

    pub(crate) fn is_zero(&self) -> Mask {
        Mask::is_zero(self.words().iter().fold(0, |all, word| all | word))
    }

    /// Adds `sparse` times a packed polynomial, which is public.
    #[inline(never)]
    pub(crate) fn add_product_with_packed(&mut self, sparse: &Sparse, packed: &[u8]) {
        let mut table = P::Table::ZERO;
        unpack_words(packed, table.as_mut());
        self.add_product(sparse, &mut table);
    }

    /// Adds `sparse` times the polynomial whose reduced words start `table`, and overwrites the rest
    /// of that.
    pub(crate) fn add_product(&mut self, sparse: &Sparse, table: &mut P::Table) {
        let mut distances = [[0; 2]; MAX_D];
        prepare::<P>(sparse, table, &mut distances);
        kernel::<P>(&mut self.0, table, &distances);
        distances.as_flattened_mut().zeroize();
        self.edit(|_| ());
    }
}

impl<P: ParameterSet> Drop for Poly<P> {
    fn drop(&mut self) {
        self.0.zeroize();
    }
}

/// Times x^i, word j of a polynomial is word j - i / 2 of its table, with the division modulo N.
#[inline(never)]
pub(crate) fn prepare<P: ParameterSet>(sparse: &Sparse, table: &mut P::Table, out: &mut Distances) {
    go_round_twice::<P>(table.as_mut());
    let halve = |i: u16| (u32::from(i) + barrier(u32::from(i) % 2) * P::N as u32) as u16 / 2;
    let (plus, minus) = sparse.0[..2 * P::D].split_at(P::D);
    for (distances, (&plus, &minus)) in out.iter_mut().zip(plus.iter().zip(minus)) {
        *distances = [halve(plus), halve(minus)];
    }
}

#[inline(never)]
pub(crate) fn unpack_words(packed: &[u8], words: &mut [u32]) {
    let mut groups = words.as_chunks_mut().0.iter_mut();
    unpack(packed, |[a, b, c, d, e, f, g, h]| {
        if let Some(group) = groups.next() {
            *group = [pair(a, b), pair(c, d), pair(e, f), pair(g, h)];
        }
    });
}

/// Continues the coefficients cyclically. N is odd, so the second time round they pair up the other
/// way, and every rotation of the polynomial is a run of aligned words.
fn go_round_twice<P: ParameterSet>(table: &mut [u32]) {
    let (first, rest) = table.split_at_mut(P::PAIRS);
    first[P::PAIRS - 1] = pair(first[P::PAIRS - 1] % Q, first[0]);
    let (second, overhang) = rest.split_at_mut(P::PAIRS - 1);
    for (word, neighbours) in second.iter_mut().zip(first.windows(2)) {
        *word = pair(neighbours[0] >> ODD_SHIFT, neighbours[1]);
    }
    overhang.copy_from_slice(&first[..BLOCK]);
}

/// F or r, wiped on drop: the D indices of +1, then the D of -1, and room to round up to eights.
pub(crate) struct Sparse(pub [u16; (2 * MAX_D + 1).next_multiple_of(8)]);

impl Sparse {
    pub(crate) const EMPTY: Self = Self([0; _]);

    pub(crate) fn unpack(&mut self, packed: &[u8]) {
        let mut groups = self.0.as_chunks_mut().0.iter_mut();
        unpack(packed, |values| {
            if let Some(group) = groups.next() {
                *group = values.map(|value| value as u16);
            }
        });
    }

    pub(crate) fn pack(&self, out: &mut [u8]) {
        pack(self.0.as_chunks::<8>().0.iter().map(|group| group.map(u32::from)), out);
    }

    /// Whether the indices are below N and distinct.
    pub(crate) fn is_valid<P: ParameterSet>(&self) -> Mask {
        let mut seen = IndexSet::EMPTY;
        self.0[..2 * P::D].iter().fold(Mask::from_bit(1), |is_valid, &index| {
            let is_in_range = Mask::is_negative(i32::from(index) - P::N as i32);
            is_valid & seen.insert_if(is_in_range, index.into())
        })
    }
}

impl Drop for Sparse {
    fn drop(&mut self) {
        self.0.zeroize();
    }
}

/// A set of 11-bit numbers, wiped on drop. It has no branch, but its addresses show the numbers.
pub(crate) struct IndexSet([u32; MAX_N.next_power_of_two() / 32]);

impl IndexSet {
    pub(crate) const EMPTY: Self = Self([0; _]);

    /// Whether `condition` holds and `index` is new.
    #[inline(always)]
    pub(crate) fn insert_if(&mut self, condition: Mask, index: u32) -> Mask {
        let word = &mut self.0[index as usize / 32 % self.0.len()];
        let is_new = condition & !Mask::from_bit(*word >> (index % 32));
        *word |= is_new.bits() & 1 << (index % 32);
        is_new
    }
}

impl Drop for IndexSet {
    fn drop(&mut self) {
        self.0.zeroize();
    }
}
