//! Polynomials from seeds (section 4.2.2).

use pqmote_core::keccak::{Reader, Shake128, Shake256};
use zeroize::Zeroizing;

use crate::arch;
use crate::ntt::{self, PART, Transform};
use crate::poly::Poly;

/// Four fields of 24 bits, from 96 bits. Bits above the 24th are left over from their neighbours.
#[inline(always)]
fn triples(a: u32, b: u32, c: u32) -> [u32; 4] {
    [a, a >> 24 | b << 8, b >> 16 | c << 16, c >> 8]
}

/// Three lanes as eight groups of three bytes.
#[inline(always)]
fn triples_of([a, b, c]: &[u64; 3]) -> [[u32; 4]; 2] {
    let high = |lane: &u64| (lane >> 32) as u32;
    [triples(*a as u32, high(a), *b as u32), triples(high(b), *c as u32, high(c))]
}

/// Adds `entry * factor / R` to `sum`, where `entry` is SampleNTT of `rho` and the two indices
/// (algorithm 7). It is used as it is sampled. Bounds: as [`ntt::multiply_add`].
#[inline(never)]
pub(crate) fn multiply_add_entry(
    sum: &mut Transform,
    rho: &[u8; 32],
    indices: [u8; 2],
    factor: &Transform,
) {
    let mut xof = Shake128::new();
    let mut reader = xof.absorb(rho).absorb(&indices).reader();
    // Unless the block is a constant, `opt-level` `s` builds it in a second place first.
    let mut accepted =
        Accepted { values: [0; _], len: 0, block: const { [[0; 3]; _] }, next: BATCHES };
    for index in 0..4 {
        accepted.reject_until_full(&mut reader);
        let (part, spare) = accepted.values.split_at_mut(PART);
        if let Some(part) = part.first_chunk() {
            ntt::multiply_add(sum, index, part, factor);
        }
        part[..BATCH].copy_from_slice(spare);
        accepted.len -= PART;
    }
}

/// The candidates in three lanes.
pub(crate) const BATCH: usize = 16;

/// The batches in a block of SHAKE128.
const BATCHES: usize = 7;

struct Accepted {
    values: [i16; PART + BATCH],
    len: usize,
    block: [[u64; 3]; BATCHES],
    /// The first batch of `block` that has not been considered.
    next: usize,
}

impl Accepted {
    /// The only code whose time varies, with the public `rho`. The check of the compiled code
    /// exempts it by its name, so it is never inlined.
    #[inline(never)]
    fn reject_until_full(&mut self, reader: &mut Reader<'_>) {
        while self.len < PART {
            if self.next >= BATCHES {
                reader.squeeze_lanes(self.block.as_flattened_mut());
                self.next = 0;
            }
            let left;
            (self.len, left) = arch::accept(&mut self.values, self.len, &self.block[self.next..]);
            self.next = BATCHES - left;
        }
    }
}

/// Appends the candidates below q to the first `len` values, a batch at a time, until there is a
/// part of them. Returns the new length, and how many batches are left.
#[cfg(any(not(arm_dsp), feature = "self-test"))]
#[inline(always)]
pub(crate) fn accept(
    values: &mut [i16; PART + BATCH],
    mut len: usize,
    mut batches: &[[u64; 3]],
) -> (usize, usize) {
    while len < PART
        && let Some(batch) = batches.split_off_first()
    {
        let mut consider = |triple: u32| {
            for candidate in [triple & 0xFFF, triple >> 12 & 0xFFF] {
                // There is room for a batch beyond a part.
                if let Some(value) = values.get_mut(len) {
                    *value = candidate as i16;
                }
                len += usize::from(candidate < crate::field::Q as u32);
            }
        };
        let [first, second] = triples_of(batch);
        first.into_iter().for_each(&mut consider);
        second.into_iter().for_each(&mut consider);
    }
    (len, batches.len())
}

/// PRF (equation 4.3) under one seed, with its counter N.
pub(crate) struct Noise<'a> {
    seed: &'a [u8; 32],
    counter: u8,
}

impl<'a> Noise<'a> {
    pub fn new(seed: &'a [u8; 32]) -> Self {
        Self { seed, counter: 0 }
    }

    /// Adds the next SamplePolyCBD (algorithm 8), for an `eta` of 2 or 3. Bounds: adds up to ±eta.
    #[inline(always)]
    pub fn add_to(&mut self, poly: &mut Poly, eta: usize) {
        match eta {
            2 => add_binomial_2(poly, self.seed, self.counter),
            _ => add_binomial_3(poly, self.seed, self.counter),
        }
        self.counter += 1;
    }
}

#[inline(never)]
fn add_binomial_2(poly: &mut Poly, seed: &[u8; 32], counter: u8) {
    let mut lanes = Zeroizing::new([0; 16]);
    Shake256::new().absorb(seed).absorb(&[counter]).reader().squeeze_lanes(&mut *lanes);
    arch::add_centred_nibbles(poly, &lanes);
}

/// Adds to each coefficient the number of ones in the low half of its nibble, less that in the high.
#[cfg(any(not(arm_dsp), feature = "self-test"))]
#[inline(always)]
pub(crate) fn add_centred_nibbles(poly: &mut Poly, lanes: &[u64; 16]) {
    for (sixteen, lane) in poly.0.as_chunks_mut::<16>().0.iter_mut().zip(lanes) {
        let words = [*lane as u32, (lane >> 32) as u32];
        for (eight, bits) in sixteen.as_chunks_mut::<8>().0.iter_mut().zip(words) {
            let counts = (bits & 0x5555_5555) + (bits >> 1 & 0x5555_5555);
            // Each nibble becomes x - y + 2, which borrows nothing from the next.
            let samples = (counts & 0x3333_3333) + 0x2222_2222 - (counts >> 2 & 0x3333_3333);
            for (i, x) in eight.iter_mut().enumerate() {
                *x += (samples >> (4 * i) & 0xF) as i16 - 2;
            }
        }
    }
}

#[inline(never)]
fn add_binomial_3(poly: &mut Poly, seed: &[u8; 32], counter: u8) {
    let (mut prf, mut lanes) = (Shake256::new(), Zeroizing::new([0; 3]));
    let mut reader = prf.absorb(seed).absorb(&[counter]).reader();
    for group in poly.0.as_chunks_mut::<32>().0 {
        reader.squeeze_lanes(&mut *lanes);
        let triples = triples_of(&lanes);
        for (four, bits) in group.as_chunks_mut::<4>().0.iter_mut().zip(triples.as_flattened()) {
            const THIRDS: u32 = 0o1111_1111;
            let counts = (bits & THIRDS) + (bits >> 1 & THIRDS) + (bits >> 2 & THIRDS);
            for (i, x) in four.iter_mut().enumerate() {
                *x += (counts >> (6 * i) & 7) as i16 - (counts >> (6 * i + 3) & 7) as i16;
            }
        }
    }
}
