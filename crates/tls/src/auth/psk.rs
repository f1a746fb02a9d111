use crate::handshake::pre_shared_key::{CODE, Code};
use crate::suite::SuiteInfo;

const MIN_KEY_LEN: usize = 16;

/// An external pre-shared key (RFC 8446, section 2.2): a secret that one client and one server were
/// given beforehand. It takes the place of certificates, and the key exchange still runs.
///
/// Give each device a random key of its own, and use it in one direction only. Whoever has the key
/// can pose as either side, and whoever sees a hello can test guesses at it (RFC 9257).
#[derive(Clone, Copy)]
pub struct Psk<'a> {
    pub(crate) identity: &'a [u8],
    pub(crate) key: &'a [u8],
    hash_len: u8,
    pub(crate) code: &'static Code,
}

pqmote_core::opaque_debug!(Psk<'_>);

impl<'a> Psk<'a> {
    /// `identity` names the key, and is sent in the clear. `key` has at least 16 random bytes, and
    /// better 32. It serves the suites with SHA-256.
    pub const fn new(identity: &'a [u8], key: &'a [u8]) -> Self {
        Self { identity, key, hash_len: 32, code: CODE }
    }

    /// Makes it serve the suites with SHA-384 instead. Both sides must agree on that.
    #[must_use]
    pub const fn for_sha384(self) -> Self {
        Self { hash_len: 48, ..self }
    }

    pub(crate) fn serves(&self, suite: &SuiteInfo) -> bool {
        suite.kdf.len == usize::from(self.hash_len)
    }

    pub(crate) fn is_valid(&self) -> bool {
        (1..=1024).contains(&self.identity.len()) && self.key.len() >= MIN_KEY_LEN
    }
}
