//! ECDSA's deterministic nonces, with HMAC-SHA256 (RFC 6979, section 3.2).

use pqmote_core::hash::{Digest, Hash, Hasher, Sha256};

/// The section's K and V. They are on the stack of an operation that wipes it.
pub(crate) struct Nonces {
    key: Digest,
    value: Digest,
}

impl Nonces {
    /// Steps b to g. `digest` has been reduced modulo the order.
    pub fn new(private_key: &[u8], digest: &[u8]) -> Self {
        let mut nonces = Self { key: [0; 32], value: [1; 32] };
        nonces.reseed(0, [private_key, digest]);
        nonces.reseed(1, [private_key, digest]);
        nonces
    }

    /// Step h: the first candidate that `take` accepts.
    pub fn find(&mut self, mut take: impl FnMut(&Digest) -> bool) {
        loop {
            self.value = self.hmac(&[]);
            if take(&self.value) {
                return;
            }
            self.reseed(0, [&[]; 2]);
        }
    }

    #[inline(never)]
    fn reseed(&mut self, round: u8, [first, second]: [&[u8]; 2]) {
        self.key = self.hmac(&[&[round], first, second]);
        self.value = self.hmac(&[]);
    }

    /// Of V and then `parts`, under K (RFC 2104).
    #[inline(never)]
    fn hmac(&self, parts: &[&[u8]]) -> Digest {
        self.keyed(0x5C, &self.keyed(0x36, &self.value, parts), &[])
    }

    #[inline(never)]
    fn keyed(&self, pad: u8, first: &Digest, parts: &[&[u8]]) -> Digest {
        let (mut block, mut hasher, mut digest) = ([pad; 64], Sha256.hasher(), [0; 32]);
        block.iter_mut().zip(&self.key).for_each(|(byte, key)| *byte ^= key);
        // Only a hardware hasher can fail.
        [&block[..], first].iter().chain(parts).for_each(|part| _ = hasher.update(part));
        _ = hasher.finish(&mut digest);
        digest
    }
}
