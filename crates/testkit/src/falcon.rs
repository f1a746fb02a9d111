//! Falcon's formats and ring, written plainly from the specification, for making inputs that no
//! signer would.

use std::iter;

use pqmote_core::keccak::Shake256;

/// The modulus.
pub const Q: i32 = 12289;

/// The `count` low bits of `value`, the highest first.
pub fn bits(value: i16, count: u32) -> impl Iterator<Item = bool> {
    (0..count).rev().map(move |bit| (value >> bit) & 1 == 1)
}

/// Bytes filled from the top, and the last one with zeros.
pub fn pack(bits: impl Iterator<Item = bool>) -> Vec<u8> {
    let byte = |bits: &[bool]| (0..).zip(bits).map(|(at, bit)| u8::from(*bit) << (7 - at)).sum();
    bits.collect::<Vec<_>>().chunks(8).map(byte).collect()
}

/// A public key (section 3.11.4).
pub fn encode_public_key(h: &[i16]) -> Vec<u8> {
    [vec![h.len().ilog2() as u8], pack(h.iter().flat_map(|value| bits(*value, 14)))].concat()
}

/// A compressed signature (section 3.11.3 and algorithm 17).
pub fn encode_signature(nonce: &[u8; 40], s2: &[i16]) -> Vec<u8> {
    let coefficient = |value: &i16| {
        let high = iter::repeat_n(false, usize::from(value.unsigned_abs() >> 7)).chain([true]);
        iter::once(*value < 0).chain(bits(value.abs(), 7)).chain(high)
    };
    [&[0x30 + s2.len().ilog2() as u8][..], nonce, &pack(s2.iter().flat_map(coefficient))].concat()
}

/// Algorithm 3.
pub fn hash_to_point(nonce: &[u8; 40], message: &[u8], n: usize) -> Vec<i32> {
    let mut hash = Shake256::new();
    let mut reader = hash.absorb(nonce).absorb(message).reader();
    let samples = iter::repeat_with(|| {
        let mut bytes = [0; 2];
        reader.squeeze(&mut bytes);
        i32::from(u16::from_be_bytes(bytes))
    });
    samples.filter(|sample| *sample < 5 * Q).map(|sample| sample % Q).take(n).collect()
}

/// The schoolbook product modulo q and x^n + 1, in `0..Q`.
pub fn ring_product(a: &[i16], b: &[i16]) -> Vec<i16> {
    let mut wide = vec![0; 2 * a.len()];
    for (shift, a) in a.iter().enumerate() {
        for (sum, b) in wide[shift..].iter_mut().zip(b) {
            *sum += i64::from(*a) * i64::from(*b);
        }
    }
    let (low, high) = wide.split_at(a.len());
    low.iter().zip(high).map(|(low, high)| (low - high).rem_euclid(Q.into()) as i16).collect()
}

/// A public key and a compressed signature of `message`, whose polynomials are `s1` and the
/// constant `s2`. The key is solved for, so only the norm decides whether they verify.
pub fn solve_for_key(message: &[u8], s1: &[i16], s2: i16) -> (Vec<u8>, Vec<u8>) {
    let inverse = (1..Q).find(|x| (x * i32::from(s2)).rem_euclid(Q) == 1).expect("s2 is not 0");
    let solve = |(c, s1): (i32, &i16)| ((c - i32::from(*s1)) * inverse).rem_euclid(Q) as i16;
    let (nonce, mut constant) = ([7; 40], vec![0; s1.len()]);
    let h: Vec<_> =
        hash_to_point(&nonce, message, s1.len()).into_iter().zip(s1).map(solve).collect();
    constant[0] = s2;
    (encode_public_key(&h), encode_signature(&nonce, &constant))
}

/// `n` values whose squares add up to `norm`: as large as can be, of both signs, from the end.
pub fn with_norm(mut norm: u32, n: usize) -> Vec<i16> {
    let mut values = vec![0; n];
    for (value, sign) in values.iter_mut().rev().zip([1, -1].into_iter().cycle()) {
        let magnitude = norm.isqrt().min(Q as u32 / 2);
        (*value, norm) = (sign * magnitude as i16, norm - magnitude * magnitude);
    }
    values
}
