//! ECDSA's deterministic nonces, with HMAC-SHA256 (RFC 6979, section 3.2).

use pqmote_core::hash::{Digest, hmac_sha256};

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
            self.step();
            if take(&self.value) {
                return;
            }
            self.reseed(0, [&[]; 2]);
        }
    }

    #[inline(never)]
    fn reseed(&mut self, round: u8, [first, second]: [&[u8]; 2]) {
        self.key = hmac_sha256(&self.key, &[&self.value, &[round], first, second]);
        self.step();
    }

    #[inline(never)]
    fn step(&mut self) {
        self.value = hmac_sha256(&self.key, &[&self.value]);
    }
}
