//! Chains on AVX2: eight at once, one in each 32-bit lane. Names follow FIPS 180-4, section 6.2.2.

use core::arch::x86_64::*;

use super::Start;
use crate::arch::{SHA256, chain_input_bits};
use crate::hash::Digest;

const LANES: usize = 8;

/// One word of each chain.
type Words = __m256i;

#[target_feature(enable = "avx2")]
pub(super) fn chains<const N: usize>(start: &Start, values: &mut [Digest]) {
    let initial = SHA256.initial.map(|word| splat(word));
    let prefix = start.words.map(|word| splat(word));
    let mut after_prefix = initial;
    for (t, word) in prefix.into_iter().enumerate() {
        after_prefix = round(after_prefix, t, word);
    }

    for (group, values) in values.chunks_mut(LANES).enumerate() {
        let chain_bits = gather(|lane| start.chain_bits(group * LANES + lane));
        let mut value: [Words; 8] = core::array::from_fn(|i| {
            gather(|lane| {
                values.get(lane).map_or(0, |value| u32::from_be_bytes(value.as_chunks().0[i]))
            })
        });

        for step_bits in start.step_bits() {
            // The value starts at byte 23, so each word of the block straddles two of its words.
            let mut w = [splat(0); 16];
            w[..5].copy_from_slice(&prefix);
            let mut carry = _mm256_or_si256(chain_bits, splat(step_bits));
            for i in 0..N / 4 {
                w[5 + i] = _mm256_or_si256(carry, _mm256_srli_epi32::<24>(value[i]));
                carry = _mm256_slli_epi32::<8>(value[i]);
            }
            w[5 + N / 4] = _mm256_or_si256(carry, splat(0x80));
            w[15] = splat(chain_input_bits(N) as u32);

            // A macro, so that every index is a constant and the constant words fold away.
            let mut state = after_prefix;
            macro_rules! rounds {
                ($($t:literal)*) => {$(
                    if $t >= 16 {
                        w[$t % 16] = next_word([0, 1, 9, 14].map(|i| w[($t + i) % 16]));
                    }
                    state = round(state, $t, w[$t % 16]);
                )*};
            }
            rounds!(5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34);
            rounds!(35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63);
            value = core::array::from_fn(|i| _mm256_add_epi32(state[i], initial[i]));
        }

        for (i, words) in value.into_iter().enumerate() {
            // SAFETY: both types are 32 bytes, and every bit pattern is valid in both.
            let words: [u32; LANES] = unsafe { core::mem::transmute(words) };
            for (value, word) in values.iter_mut().zip(words) {
                value.as_chunks_mut().0[i] = word.to_be_bytes();
            }
        }
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn splat(word: u32) -> Words {
    _mm256_set1_epi32(word as i32)
}

#[inline]
#[target_feature(enable = "avx2")]
fn gather(word: impl Fn(usize) -> u32) -> Words {
    let [a, b, c, d, e, f, g, h] = core::array::from_fn(|lane| word(lane) as i32);
    _mm256_setr_epi32(a, b, c, d, e, f, g, h)
}

macro_rules! rotate {
    ($x:expr, $bits:literal) => {
        _mm256_or_si256(_mm256_srli_epi32::<$bits>($x), _mm256_slli_epi32::<{ 32 - $bits }>($x))
    };
}

macro_rules! fold {
    ($operation:ident: $first:expr $(, $rest:expr)+) => {{
        let result = $first;
        $(let result = $operation(result, $rest);)+
        result
    }};
}

#[inline]
#[target_feature(enable = "avx2")]
fn next_word([w16, w15, w7, w2]: [Words; 4]) -> Words {
    let sigma0 =
        fold!(_mm256_xor_si256: rotate!(w15, 7), rotate!(w15, 18), _mm256_srli_epi32::<3>(w15));
    let sigma1 =
        fold!(_mm256_xor_si256: rotate!(w2, 17), rotate!(w2, 19), _mm256_srli_epi32::<10>(w2));
    fold!(_mm256_add_epi32: w16, sigma0, w7, sigma1)
}

#[inline]
#[target_feature(enable = "avx2")]
fn round([a, b, c, d, e, f, g, h]: [Words; 8], t: usize, w: Words) -> [Words; 8] {
    let sigma0 = fold!(_mm256_xor_si256: rotate!(a, 2), rotate!(a, 13), rotate!(a, 22));
    let sigma1 = fold!(_mm256_xor_si256: rotate!(e, 6), rotate!(e, 11), rotate!(e, 25));
    let ch = _mm256_xor_si256(_mm256_and_si256(_mm256_xor_si256(f, g), e), g);
    let maj = _mm256_xor_si256(_mm256_and_si256(_mm256_xor_si256(a, b), _mm256_xor_si256(b, c)), b);
    let t1 = fold!(_mm256_add_epi32: w, splat(SHA256.round[t]), h, ch, sigma1);
    [fold!(_mm256_add_epi32: maj, sigma0, t1), a, b, c, _mm256_add_epi32(d, t1), e, f, g]
}
