//! Everything that comes from a seed or a hash.

use pqmote_core::Secret;
use pqmote_core::keccak::{Shake128, Shake256};

use super::algebra::Small;
use super::params::{Params, SEED_LEN};
use crate::newhope::shake256;

pub(super) type Seed = [u8; SEED_LEN];

/// What a hash is for. The samplers use the numbers below these.
#[derive(Clone, Copy)]
pub(super) enum Purpose {
    PublicSeed = 6,
    Uniform = 7,
    Offer = 8,
    Reply = 9,
    SharedSecret = 10,
}

/// Every input starts with one lane that names the scheme, log2 n and the purpose.
fn label(params: &Params, purpose: u8) -> [u8; 8] {
    [b'p', b'q', b'd', b'i', b'n', b'g', params.n.trailing_zeros() as u8, purpose]
}

pub(super) fn hash(params: &Params, purpose: Purpose, [a, b, c]: [&[u8]; 3], out: &mut Seed) {
    shake256(&[&label(params, purpose as u8), a, b, c], out);
}

/// The values of `a`: the low bits of 64-bit words, where those are below q. The seed is public.
#[inline(never)]
pub(super) fn uniform(params: &Params, seed: &[u8], values: &mut [u64]) {
    let (mut shake, mut word) = (Shake128::new(), [0; 8]);
    let mut stream = shake.absorb(&label(params, Purpose::Uniform as u8)).absorb(seed).reader();
    for value in values {
        *value = u64::MAX;
        while *value >= params.field.q {
            stream.squeeze(&mut word);
            *value = u64::from_le_bytes(word) & ((1 << params.bits) - 1);
        }
    }
}

/// The coefficients of a small polynomial, in `0..q`. `seed` is the side's own for its noise, and a
/// hash of the messages for a challenge.
#[inline(never)]
pub(super) fn small(params: &Params, seed: &Seed, name: Small, coefficients: &mut [u64]) {
    let (purpose, deviation) = match name {
        Small::S => (0, params.alpha),
        Small::E => (1, params.alpha),
        Small::R => (2, params.beta),
        Small::F => (3, params.beta),
        Small::G => (4, params.beta),
        Small::OwnChallenge | Small::PeerChallenge => (5, params.gamma),
    };
    let (mut shake, mut word) = (Shake256::new(), Secret::zeroed());
    let mut stream = shake.absorb(&label(params, purpose)).absorb(seed).reader();
    let mut next_word = || {
        stream.squeeze(word.expose_mut());
        u64::from_le_bytes(*word.expose())
    };
    for pair in coefficients.as_chunks_mut().0 {
        let [x, y] = deviation.sample_pair(next_word(), next_word());
        *pair = [params.field.lift(x.into()), params.field.lift(y.into())];
    }
}
