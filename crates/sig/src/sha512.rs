//! SHA-512 and SHA-384 (FIPS 180-4) in a short loop. The `sha2` crate's is larger than a whole verifier.

/// The fractions of the cube roots of the first 80 primes (section 4.2.3).
#[rustfmt::skip]
static ROUND_CONSTANTS: [u64; 80] = [
    0x428a2f98d728ae22, 0x7137449123ef65cd, 0xb5c0fbcfec4d3b2f, 0xe9b5dba58189dbbc,
    0x3956c25bf348b538, 0x59f111f1b605d019, 0x923f82a4af194f9b, 0xab1c5ed5da6d8118,
    0xd807aa98a3030242, 0x12835b0145706fbe, 0x243185be4ee4b28c, 0x550c7dc3d5ffb4e2,
    0x72be5d74f27b896f, 0x80deb1fe3b1696b1, 0x9bdc06a725c71235, 0xc19bf174cf692694,
    0xe49b69c19ef14ad2, 0xefbe4786384f25e3, 0x0fc19dc68b8cd5b5, 0x240ca1cc77ac9c65,
    0x2de92c6f592b0275, 0x4a7484aa6ea6e483, 0x5cb0a9dcbd41fbd4, 0x76f988da831153b5,
    0x983e5152ee66dfab, 0xa831c66d2db43210, 0xb00327c898fb213f, 0xbf597fc7beef0ee4,
    0xc6e00bf33da88fc2, 0xd5a79147930aa725, 0x06ca6351e003826f, 0x142929670a0e6e70,
    0x27b70a8546d22ffc, 0x2e1b21385c26c926, 0x4d2c6dfc5ac42aed, 0x53380d139d95b3df,
    0x650a73548baf63de, 0x766a0abb3c77b2a8, 0x81c2c92e47edaee6, 0x92722c851482353b,
    0xa2bfe8a14cf10364, 0xa81a664bbc423001, 0xc24b8b70d0f89791, 0xc76c51a30654be30,
    0xd192e819d6ef5218, 0xd69906245565a910, 0xf40e35855771202a, 0x106aa07032bbd1b8,
    0x19a4c116b8d2d0c8, 0x1e376c085141ab53, 0x2748774cdf8eeb99, 0x34b0bcb5e19b48a8,
    0x391c0cb3c5c95a63, 0x4ed8aa4ae3418acb, 0x5b9cca4f7763e373, 0x682e6ff3d6b2b8a3,
    0x748f82ee5defb2fc, 0x78a5636f43172f60, 0x84c87814a1f0ab72, 0x8cc702081a6439ec,
    0x90befffa23631e28, 0xa4506cebde82bde9, 0xbef9a3f7b2c67915, 0xc67178f2e372532b,
    0xca273eceea26619c, 0xd186b8c721c0c207, 0xeada7dd6cde0eb1e, 0xf57d4f7fee6ed178,
    0x06f067aa72176fba, 0x0a637dc5a2c898a6, 0x113f9804bef90dae, 0x1b710b35131c471b,
    0x28db77f523047d84, 0x32caab7b40c72493, 0x3c9ebe0a15c9bebc, 0x431d67c49c100d4c,
    0x4cc5d4becb3e42b6, 0x597f299cfc657e2a, 0x5fcb6fab3ad6faec, 0x6c44198c4a475817,
];

/// One computation.
#[derive(Clone)]
pub struct Sha512 {
    state: [u64; 8],
    block: [u8; 128],
    len: u64,
}

pqmote_core::opaque_debug!(Sha512);

impl Sha512 {
    /// Section 5.3.5.
    #[rustfmt::skip]
    pub const NEW: Self = Self::starting_at([
        0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
        0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179,
    ]);

    /// Section 5.3.4. Its digest is the first 48 bytes.
    #[rustfmt::skip]
    pub const SHA_384: Self = Self::starting_at([
        0xcbbb9d5dc1059ed8, 0x629a292a367cd507, 0x9159015a3070dd17, 0x152fecd8f70e5939,
        0x67332667ffc00b31, 0x8eb44a8768581511, 0xdb0c2e0d64f98fa7, 0x47b5481dbefa4fa4,
    ]);

    const fn starting_at(state: [u64; 8]) -> Self {
        Self { state, block: [0; 128], len: 0 }
    }

    /// Appends `bytes` to the input.
    #[inline(never)]
    pub fn update(&mut self, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            let room = &mut self.block[self.len as usize % 128..];
            let taken = room.len().min(bytes.len());
            pqmote_core::bytes::copy(room, bytes);
            (self.len, bytes) = (self.len + taken as u64, &bytes[taken..]);
            if taken == room.len() {
                self.compress();
            }
        }
    }

    /// Section 5.1.2.
    #[inline(never)]
    pub fn finish(&mut self, digest: &mut [u8; 64]) {
        let bits = 8 * u128::from(self.len);
        self.update(&[0x80]);
        while self.len % 128 != 112 {
            self.update(if self.len.is_multiple_of(8) { &[0; 8] } else { &[0] });
        }
        self.update(&bits.to_be_bytes());
        for (bytes, word) in digest.as_chunks_mut().0.iter_mut().zip(&self.state) {
            *bytes = word.to_be_bytes();
        }
    }

    /// Section 6.4.2, with the last 16 words of the schedule.
    #[inline(never)]
    fn compress(&mut self) {
        let mut schedule = [0; 16];
        let [mut a, mut b, mut c, mut d, mut e, mut f, mut g, mut h] = self.state;
        for (t, constant) in ROUND_CONSTANTS.iter().enumerate() {
            let word = self.block.as_chunks().0.get(t).map_or_else(
                || {
                    let (x, y): (u64, u64) = (schedule[(t + 1) % 16], schedule[(t + 14) % 16]);
                    let sum = (x.rotate_right(1) ^ x.rotate_right(8) ^ x >> 7)
                        .wrapping_add(y.rotate_right(19) ^ y.rotate_right(61) ^ y >> 6);
                    sum.wrapping_add(schedule[t % 16]).wrapping_add(schedule[(t + 9) % 16])
                },
                |bytes| u64::from_be_bytes(*bytes),
            );
            schedule[t % 16] = word;
            let first = (e.rotate_right(14) ^ e.rotate_right(18) ^ e.rotate_right(41))
                .wrapping_add(e & f ^ !e & g);
            let first = first.wrapping_add(h).wrapping_add(*constant).wrapping_add(word);
            let second = (a.rotate_right(28) ^ a.rotate_right(34) ^ a.rotate_right(39))
                .wrapping_add(a & b ^ c & (a ^ b));
            [a, b, c, d, e, f, g, h] =
                [first.wrapping_add(second), a, b, c, d.wrapping_add(first), e, f, g];
        }
        for (state, word) in self.state.iter_mut().zip([a, b, c, d, e, f, g, h]) {
            *state = state.wrapping_add(word);
        }
    }
}

#[cfg(test)]
mod tests {
    use sha2::Digest;

    use super::*;

    #[test]
    fn it_agrees_with_sha2_at_every_length_and_cut() {
        let message = pqmote_testkit::SeededRng::new(1).bytes(400);
        for len in 0..=message.len() {
            let (mut ours, mut digest) = (Sha512::NEW, [0; 64]);
            let (head, tail) = message[..len].split_at(len * 7 % (len + 1));
            ours.update(head);
            ours.update(tail);
            ours.finish(&mut digest);
            assert_eq!(digest[..], sha2::Sha512::digest(&message[..len])[..]);
        }
    }
}
