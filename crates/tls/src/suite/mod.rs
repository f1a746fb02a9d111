//! Cipher suites. A connection takes one as a type, or a tuple of them, most preferred first.

mod ciphers;
mod hashes;
mod list;

#[cfg(feature = "chacha20-poly1305")]
pub use ciphers::ChaCha20Poly1305;
pub use ciphers::{Aes128Gcm, Aes256Gcm};
pub use hashes::{Sha256, Sha384};
pub(crate) use list::{SuiteInfo, SuiteList};

use crate::SuiteId;

/// An authenticated cipher under one key, with its hash. Implement it to use a hardware unit.
pub trait Suite {
    /// The code point.
    const ID: SuiteId;
    /// The bytes in a key, at most [`SuiteHash::LEN`].
    const KEY_LEN: usize;
    /// How many records one key may protect, at least 2. A connection updates its key in time.
    const RECORD_LIMIT: u64;
    /// The hash of the transcript and the key schedule.
    type Hash: SuiteHash;

    /// The cipher under `key`, which has [`KEY_LEN`](Self::KEY_LEN) bytes. Wipe it on drop.
    fn new(key: &[u8]) -> Self;

    /// Encrypts `data` in place, and returns the tag of it and `header`.
    fn seal(&self, nonce: &[u8; 12], header: &[u8; 5], data: &mut [u8]) -> [u8; 16];

    /// Decrypts `data` in place. Returns whether `tag` is right, compared in constant time.
    #[must_use]
    fn open(&self, nonce: &[u8; 12], header: &[u8; 5], data: &mut [u8], tag: &[u8; 16]) -> bool;
}

/// The running state of a suite's hash. `default` gives the empty one. HMAC passes keys through
/// it, so wipe it on drop.
pub trait SuiteHash: Clone + Default {
    /// The bytes in a digest, from 12 to 48.
    const LEN: usize;
    /// The bytes in a block, from [`LEN`](Self::LEN) to 128.
    const BLOCK_LEN: usize;

    /// Appends `data` to the input.
    fn update(&mut self, data: &[u8]);

    /// Writes the digest to the front of `out`. Nothing but a drop follows.
    fn finish(&mut self, out: &mut [u8; 48]);
}

/// A [`Suite`], or a tuple of up to six.
pub trait Suites {
    #[doc(hidden)]
    type List: SuiteList;
}

crate::list::tuples!(Suites of Suite);
