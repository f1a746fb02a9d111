//! A layer of TTS, with `v` known variables `x` and the oils `o`. With `u` = 1 or 2 for the layer,
//! `K = 20 u`, `X(k) = x[pi[i][k]]` and `l(k) = cs[k] x[sg[k]]`, equation `i` is
//!
//! ```text
//! o_i + sum over k < K of cp[i][k] X(k) o_(k / u) + cp[i][K] X(K) X(K+1) + cp[i][K+1] X(K+2) X(K+3)
//!     + sum over k / u = i of l(k) + l(K + i) if i < 4
//! ```
//!
//! The permutations `sg` and `pi[i]` are secret, and the addresses of the terms follow them.

use pqmote_sig::FormatError;

use super::dice::Dice;
use super::private::{LayerFormat, ONE, check_elements};
use super::{OILS, VINEGARS};
use crate::field::{Field, Gf31};
use crate::layers::{Terms, take};

/// sg, cs, pi and cp, in that order.
pub enum Sparse {}

const fn part_lens(known: usize) -> [usize; 4] {
    [known, known, OILS * known, OILS * (known - 2)]
}

const fn layer_len(known: usize) -> usize {
    let [sg, cs, pi, cp] = part_lens(known);
    sg + cs + pi + cp
}

impl LayerFormat for Sparse {
    const PREFIX_LEN: usize = 32;
    const LAYER_LENS: [usize; 2] = [layer_len(VINEGARS), layer_len(VINEGARS + OILS)];

    #[inline]
    fn generate(mut layer: &mut [u8], known: usize, dice: &mut Dice<'_>) {
        let [sg, cs, pi, cp] =
            part_lens(known).map(|len| layer.split_off_mut(..len).unwrap_or_default());
        dice.permutation(sg);
        dice.elements(cs);
        pi.chunks_mut(known).for_each(|pi| dice.permutation(pi));
        dice.elements(cp);
    }

    #[inline]
    fn check(mut layer: &[u8], known: usize) -> Result<(), FormatError> {
        let [sg, cs, pi, cp] = part_lens(known).map(|len| take(&mut layer, len));
        check_elements(cs)?;
        check_elements(cp)?;
        pi.chunks(known).chain([sg]).try_for_each(check_permutation)
    }

    fn terms(mut layer: &[u8], known: usize, sink: &mut impl Terms) {
        let [sg, cs, pi, cp] = part_lens(known).map(|len| take(&mut layer, len));
        // K, and log2(u).
        let (paired, shift) = (known - 4, usize::from(known > VINEGARS));
        for (i, (pi, cp)) in pi.chunks(known).zip(cp.chunks(known - 2)).enumerate() {
            let x = |k: usize| usize::from(pi[k]);
            sink.single(ONE, known + i, i, 1);
            for k in 0..paired {
                sink.single(x(k), known + (k >> shift), i, Gf31::get(cp, k));
            }
            sink.single(x(paired), x(paired + 1), i, Gf31::get(cp, paired));
            sink.single(x(paired + 2), x(paired + 3), i, Gf31::get(cp, paired + 1));
        }
        for (k, &variable) in sg.iter().enumerate() {
            let equation = k.checked_sub(paired).unwrap_or(k >> shift);
            sink.single(ONE, variable.into(), equation, Gf31::get(cs, k));
        }
    }
}

/// Of at most 64 labels. Every sound key takes the same branches.
fn check_permutation(labels: &[u8]) -> Result<(), FormatError> {
    let mut seen = [0_u32; 2];
    for &label in labels {
        if usize::from(label) >= labels.len() {
            return Err(FormatError::ValueOutOfRange);
        }
        let (word, bit) = (&mut seen[usize::from(label / 32 % 2)], 1 << (label % 32));
        if *word & bit != 0 {
            return Err(FormatError::NotAPermutation);
        }
        *word |= bit;
    }
    Ok(())
}
