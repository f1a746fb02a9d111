//! A signer for TTS2 and Rainbow2, whose real private keys are not specified.
//!
//! Its public map is triangular in plain sight, so anyone can sign. It shares no code with the
//! verifier.

use pqmote_sig::{Context, Signer, TryCryptoRng};
use sha2::{Digest, Sha256};

use crate::SeededRng;

const VARIABLES: usize = 80;
const EQUATIONS: usize = 52;
const VINEGARS: usize = VARIABLES - EQUATIONS;

/// Equation `e` is variable `28 + e`, plus random terms in the variables before it.
pub struct TriangularKey {
    /// Each monomial, in the public key's order, with its coefficients. A linear one has no second
    /// variable.
    terms: Vec<(usize, Option<usize>, [u8; EQUATIONS])>,
}

impl TriangularKey {
    /// The key for `seed`. Some of its zeros are written as 31.
    pub fn new(seed: u64) -> Self {
        let mut rng = SeededRng::new(seed);
        let linear = (0..VARIABLES).map(|i| (i, None));
        let quadratic = (0..VARIABLES).flat_map(|i| (i..VARIABLES).map(move |j| (i, Some(j))));
        let with_coefficients = |(i, j): (usize, Option<usize>)| {
            let random = rng.bytes(EQUATIONS);
            let coefficient = |e| match j.unwrap_or(i) < VINEGARS + e {
                true => random[e] % 32,
                false => u8::from(j.is_none() && i == VINEGARS + e),
            };
            (i, j, std::array::from_fn(coefficient))
        };
        Self { terms: linear.chain(quadratic).map(with_coefficients).collect() }
    }

    /// The encoded public key.
    pub fn public_key(&self) -> Vec<u8> {
        pack(self.terms.iter().flat_map(|(.., coefficients)| coefficients.map(u32::from)))
    }

    /// The signature of `message`.
    pub fn signature(&self, message: &[u8]) -> Vec<u8> {
        let digest = Sha256::digest(message);
        let target = digest.as_chunks::<4>().0.as_chunks::<2>().0.iter().flat_map(|pair| {
            let [a, b] = pair.map(u32::from_le_bytes);
            let digits = |number: u32| (0..6).map(move |at| number / 31_u32.pow(at) % 31);
            digits(a).chain(digits(b)).chain([a / 31_u32.pow(6) + 5 * (b / 31_u32.pow(6))])
        });
        let mut w = [0; VARIABLES];
        (0..VINEGARS).for_each(|at| w[at] = u32::from(digest[at]) % 31);
        for (e, z) in target.enumerate() {
            let term = |&(i, j, ref coefficients): &(usize, Option<usize>, [u8; EQUATIONS])| {
                w[i] * j.map_or(1, |j| w[j]) * u32::from(coefficients[e])
            };
            w[VINEGARS + e] = (z + 31 - self.terms.iter().map(term).sum::<u32>() % 31) % 31;
        }
        pack(w.into_iter())
    }
}

fn pack(elements: impl Iterator<Item = u32>) -> Vec<u8> {
    let bits: Vec<_> = elements.flat_map(|value| (0..5).map(move |at| value >> at & 1)).collect();
    bits.chunks(8).map(|eight| eight.iter().rfold(0, |byte, bit| byte << 1 | *bit as u8)).collect()
}

impl Signer for TriangularKey {
    type Error = std::io::Error;

    fn max_signature_len(&self) -> usize {
        VARIABLES * 5 / 8
    }

    fn sign_with_context<'o, R: TryCryptoRng + ?Sized>(
        &mut self,
        message: &[u8],
        context: Context<'_>,
        _: &mut R,
        out: &'o mut [u8],
    ) -> Result<&'o [u8], Self::Error> {
        context.require_empty(Self::Error::other("a context"))?;
        let out = out.get_mut(..self.max_signature_len());
        let out = out.ok_or(Self::Error::other("a short buffer"))?;
        out.copy_from_slice(&self.signature(message));
        Ok(out)
    }
}
