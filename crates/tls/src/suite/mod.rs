//! Cipher suites. A connection takes one as a type, or a tuple of them, most preferred first.

mod ciphers;
mod gcm;
mod hashes;
mod list;

use core::fmt;

#[cfg(feature = "chacha20-poly1305")]
pub use ciphers::ChaCha20Poly1305;
pub use ciphers::{Aes128Gcm, Aes256Gcm};
pub use hashes::{Sha256, Sha384};
pub(crate) use list::{SuiteInfo, SuiteList};

use crate::SuiteId;

/// A cipher's hardware unit failed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct CipherError;

impl fmt::Display for CipherError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the cipher unit failed")
    }
}

impl core::error::Error for CipherError {}

/// An authenticated cipher under one key, with its hash. Implement it to use a hardware unit.
///
/// A connection wipes the stack after each call, and allows it 1 KiB plus the cipher's own size.
pub trait Suite {
    /// The code point.
    const ID: SuiteId;
    /// The bytes in a key, at most [`SuiteHash::LEN`].
    const KEY_LEN: usize;
    /// How many records one key may protect, at least 2. A connection updates its key in time.
    const RECORD_LIMIT: u64;
    /// The hash of the transcript and the key schedule.
    type Hash: SuiteHash;

    /// The cipher under `key`, which has [`KEY_LEN`](Self::KEY_LEN) bytes. Wipe it on drop. If
    /// the unit fails here, keep that for `seal` and `open` to report.
    fn new(key: &[u8]) -> Self;

    /// Encrypts `data` in place, and returns the tag of it and `header`. After an error nothing
    /// more is encrypted, and the connection fails with [`CipherFailed`](crate::Error::CipherFailed).
    fn seal(
        &self,
        nonce: &[u8; 12],
        header: &[u8; 5],
        data: &mut [u8],
    ) -> Result<[u8; 16], CipherError>;

    /// Decrypts `data` in place. Returns whether `tag` is right, compared in constant time. If the
    /// unit fails, it is not.
    #[must_use]
    fn open(&self, nonce: &[u8; 12], header: &[u8; 5], data: &mut [u8], tag: &[u8; 16]) -> bool;
}

/// The running state of a suite's hash. `default` gives the empty one. HMAC passes keys through
/// it, so wipe it on drop. It has no way to report a failure.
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

/// A [`Suite`], or a tuple of up to seven.
pub trait Suites {
    #[doc(hidden)]
    type List: SuiteList;
}

crate::list::tuples!(Suites of Suite);
