//! Chains on the SHA extensions.
//!
//! One chain leaves the unit idle for most of each instruction's latency, so several are
//! interleaved. The state is two vectors, with (a, b, e, f) and (c, d, g, h) from the top lane down.
//! AVX is required for its three-operand forms, which spare a seventh of the instructions.

use core::arch::x86_64::*;

use super::Start;
use crate::arch::{SHA256, chain_input_bits, seeded_input_bits};
use crate::hash::Digest;

#[target_feature(enable = "sha,avx")]
pub(super) fn chains<const N: usize>(start: &Start, values: &mut [Digest]) {
    let (mut rest, mut k) = (values, 0);
    while !rest.is_empty() {
        // Even groups of up to six. Fewer leave the unit idle between steps, and more gain nothing.
        let done = match rest.len().div_ceil(rest.len().div_ceil(6)) {
            1 => interleave::<N, 1>(start, k, rest),
            2 => interleave::<N, 2>(start, k, rest),
            3 => interleave::<N, 3>(start, k, rest),
            4 => interleave::<N, 4>(start, k, rest),
            5 => interleave::<N, 5>(start, k, rest),
            _ => interleave::<N, 6>(start, k, rest),
        };
        (rest, k) = (&mut rest[done..], k + done);
    }
}

/// Four words, the first in the lowest lane.
#[inline]
#[target_feature(enable = "sha,avx")]
fn vector(words: [u32; 4]) -> __m128i {
    _mm_setr_epi32(words[0] as i32, words[1] as i32, words[2] as i32, words[3] as i32)
}

/// Sixteen bytes as one big-endian number.
#[inline]
#[target_feature(enable = "sha,avx")]
fn number(bytes: [u8; 16]) -> __m128i {
    let number = u128::from_be_bytes(bytes);
    _mm_set_epi64x((number >> 64) as i64, number as i64)
}

#[inline]
#[target_feature(enable = "sha,avx")]
fn store(halves: [__m128i; 2], value: &mut Digest) {
    for (bytes, number) in value.as_chunks_mut::<16>().0.iter_mut().zip(halves) {
        bytes[..8].copy_from_slice(&_mm_extract_epi64::<1>(number).to_be_bytes());
        bytes[8..].copy_from_slice(&_mm_extract_epi64::<0>(number).to_be_bytes());
    }
}

#[inline]
#[target_feature(enable = "sha,avx")]
fn words_of(number: __m128i) -> __m128i {
    _mm_shuffle_epi32::<0b00_01_10_11>(number)
}

#[inline]
#[target_feature(enable = "sha,avx")]
fn plus_constants(w: __m128i, group: usize) -> __m128i {
    _mm_add_epi32(w, vector(SHA256.round.as_chunks().0[group]))
}

#[inline]
#[target_feature(enable = "sha,avx")]
fn upper_half(wk: __m128i) -> __m128i {
    _mm_shuffle_epi32::<0b1110>(wk)
}

/// Four rounds for each group. A macro, so that every index is a constant and no word needs an address.
macro_rules! rounds {
    ($lanes:expr, $abef:ident, $cdgh:ident, $w:ident, $($group:literal)*) => {$(
        for lane in 0..$lanes {
            let w = &mut $w[lane];
            if $group >= 4 {
                let [w16, w12, w8, w4] = [0, 1, 2, 3].map(|i| w[($group + i) % 4]);
                let sum = _mm_add_epi32(_mm_sha256msg1_epu32(w16, w12), _mm_alignr_epi8::<4>(w4, w8));
                w[$group % 4] = _mm_sha256msg2_epu32(sum, w4);
            }
            let wk = plus_constants(w[$group % 4], $group);
            $cdgh[lane] = _mm_sha256rnds2_epu32($cdgh[lane], $abef[lane], wk);
            $abef[lane] = _mm_sha256rnds2_epu32($abef[lane], $cdgh[lane], upper_half(wk));
        }
    )*};
}

/// [`SeededSha256::chains`](crate::hash::SeededSha256::chains), for up to four values of `n` bytes.
#[target_feature(enable = "sha,avx")]
pub(super) fn seeded_chains(
    state: &[u32; 8],
    n: usize,
    addresses: &[[u8; 22]],
    steps: u8,
    values: &mut [Digest],
) {
    const L: usize = 4;
    let [a, b, c, d, e, f, g, h] = *state;
    let (initial_abef, initial_cdgh) = (vector([f, e, b, a]), vector([h, g, d, c]));
    let [mut first, mut head, mut high, mut low] = [[_mm_setzero_si128(); L]; 4];
    for (lane, (address, value)) in (0..L).zip(addresses.iter().zip(&*values)) {
        let mut bytes = [0; 32];
        bytes[..22].copy_from_slice(address);
        [first[lane], head[lane]] = [0, 1].map(|half| words_of(number(bytes.as_chunks().0[half])));
        [high[lane], low[lane]] = [0, 1].map(|half| number(value.as_chunks().0[half]));
    }
    // The second half of a value gives way to the padding, from byte `n`.
    let kept = number(core::array::from_fn(|at| if 16 + at < n { 0xFF } else { 0 }));
    let padding = number(core::array::from_fn(|at| if 16 + at == n { 0x80 } else { 0 }));
    let end = vector([0, if n == 32 { 0x8000 } else { 0 }, 0, seeded_input_bits(n) as u32]);

    for _ in 0..steps {
        let (mut abef, mut cdgh, mut w) = ([initial_abef; L], [initial_cdgh; L], [[end; 4]; L]);
        for lane in 0..L {
            let low = _mm_or_si128(_mm_and_si128(low[lane], kept), padding);
            w[lane] = [
                first[lane],
                _mm_or_si128(head[lane], words_of(_mm_srli_si128::<6>(high[lane]))),
                words_of(_mm_alignr_epi8::<6>(high[lane], low)),
                _mm_or_si128(words_of(_mm_slli_si128::<10>(low)), end),
            ];
            head[lane] = _mm_add_epi32(head[lane], vector([0, 1 << 16, 0, 0]));
        }
        rounds!(L, abef, cdgh, w, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
        for lane in 0..L {
            let (abef, cdgh) =
                (_mm_add_epi32(abef[lane], initial_abef), _mm_add_epi32(cdgh[lane], initial_cdgh));
            (high[lane], low[lane]) =
                (_mm_unpackhi_epi64(cdgh, abef), _mm_unpacklo_epi64(cdgh, abef));
        }
    }
    (0..L).zip(values).for_each(|(lane, value)| store([high[lane], low[lane]], value));
}

/// Walks the first `L` chains of `values`, which are the batch's from `k` on. Returns `L`.
#[inline]
#[target_feature(enable = "sha,avx")]
fn interleave<const N: usize, const L: usize>(
    start: &Start,
    k: usize,
    values: &mut [Digest],
) -> usize {
    let [a, b, c, d, e, f, g, h] = SHA256.initial;
    let (initial_abef, initial_cdgh) = (vector([f, e, b, a]), vector([h, g, d, c]));

    // Six rounds run once, with W[5] = 0, since round 5 only adds W[5] to a and e.
    let [w0, w1, w2, w3, w4] = start.words;
    let first_words = vector([w0, w1, w2, w3]);
    let wk = plus_constants(first_words, 0);
    let after_2 = _mm_sha256rnds2_epu32(initial_cdgh, initial_abef, wk);
    let after_4 = _mm_sha256rnds2_epu32(initial_abef, after_2, upper_half(wk));
    let after_6 = _mm_sha256rnds2_epu32(after_2, after_4, plus_constants(vector([w4, 0, 0, 0]), 1));

    // Each value is two 128-bit numbers, so that placing it at byte 23 is a matter of shifts.
    let half = |lane: usize, half: usize| number(values[lane].as_chunks().0[half]);
    let mut high: [_; L] = core::array::from_fn(|lane| half(lane, 0));
    let mut low: [_; L] = core::array::from_fn(|lane| half(lane, 1));
    let heads: [_; L] = core::array::from_fn(|lane| vector([w4, start.chain_bits(k + lane), 0, 0]));
    let bits = chain_input_bits(N) as u32;

    for step_bits in start.step_bits() {
        let (mut abef, mut cdgh, mut w) = ([after_6; L], [after_4; L], [[first_words; 4]; L]);
        for lane in 0..L {
            let head = _mm_or_si128(heads[lane], vector([0, step_bits, 0, 0]));
            w[lane][1] = _mm_or_si128(head, words_of(_mm_srli_si128::<7>(high[lane])));
            let middle = _mm_alignr_epi8::<7>(high[lane], low[lane]);
            (w[lane][2], w[lane][3]) = if N == 32 {
                let tail = words_of(_mm_slli_si128::<9>(low[lane]));
                (words_of(middle), _mm_or_si128(tail, vector([0, 0x80, 0, bits])))
            } else {
                (words_of(_mm_insert_epi8::<0>(middle, 0x80)), vector([0, 0, 0, bits]))
            };

            let w5_in_a_and_e =
                _mm_slli_epi64::<32>(_mm_shuffle_epi32::<0b01_01_01_01>(w[lane][1]));
            cdgh[lane] = _mm_add_epi32(after_6, w5_in_a_and_e);
            abef[lane] = _mm_sha256rnds2_epu32(
                after_4,
                cdgh[lane],
                upper_half(plus_constants(w[lane][1], 1)),
            );
        }

        rounds!(L, abef, cdgh, w, 2 3 4 5 6 7 8 9 10 11 12 13 14 15);

        for lane in 0..L {
            let abef = _mm_add_epi32(abef[lane], initial_abef);
            let cdgh = _mm_add_epi32(cdgh[lane], initial_cdgh);
            (high[lane], low[lane]) =
                (_mm_unpackhi_epi64(cdgh, abef), _mm_unpacklo_epi64(cdgh, abef));
        }
    }

    for (lane, value) in values[..L].iter_mut().enumerate() {
        store([high[lane], low[lane]], value);
    }
    L
}
