use pqmote_core::{Secret, bytes, wiping};

use super::{HEADER_LEN, TAG_LEN};
use crate::kdf::Digest;
use crate::suite::{SuiteInfo, SuiteList};

/// The keys of one direction (RFC 8446, sections 5.3 and 7.3).
pub(crate) struct Protection<L: SuiteList> {
    /// None while records are in the clear.
    cipher: Option<L::Cipher>,
    suite: &'static SuiteInfo,
    secret: Digest,
    iv: Secret<12>,
    sequence: u64,
}

impl<L: SuiteList> Protection<L> {
    #[inline(always)]
    pub fn none() -> Self {
        let (secret, iv) = (Digest::zeros(0), Secret::zeroed());
        Self { cipher: None, suite: L::FIRST, secret, iv, sequence: 0 }
    }

    pub fn is_on(&self) -> bool {
        self.cipher.is_some()
    }

    /// The traffic secret.
    pub fn secret(&self) -> &[u8] {
        &self.secret
    }

    pub fn key_and_iv(suite: &SuiteInfo, secret: &[u8]) -> [Digest; 2] {
        [
            suite.kdf.expand(secret, b"key", &[], suite.key_len),
            suite.kdf.expand(secret, b"iv", &[], 12),
        ]
    }

    /// The caller wipes the stack.
    #[inline(never)]
    pub fn install(&mut self, suite: &'static SuiteInfo, secret: Digest) {
        let [key, iv] = &Self::key_and_iv(suite, &secret);
        self.cipher = Some(L::cipher(suite.id, key));
        bytes::copy(self.iv.expose_mut(), iv);
        (self.suite, self.secret, self.sequence) = (suite, secret, 0);
    }

    /// Goes to the next generation of keys (section 7.2).
    pub fn update(&mut self) {
        wiping!(L::KEY_STACK, {
            self.install(self.suite, self.suite.kdf.derive(&self.secret, b"traffic upd", &[]));
        })
    }

    pub fn wipe(&mut self) {
        self.cipher = None;
        (self.secret, self.iv) = (Digest::zeros(0), Secret::zeroed());
    }

    /// Whether the key has only one record left, which a KeyUpdate or an alert must have.
    pub fn is_worn(&self) -> bool {
        self.sequence >= self.suite.record_limit - 1
    }

    fn nonce(&self) -> [u8; 12] {
        let mut nonce = *self.iv.expose();
        for (byte, count) in nonce.iter_mut().skip(4).zip(self.sequence.to_be_bytes()) {
            *byte ^= count;
        }
        nonce
    }

    /// Encrypts `data` and returns its tag, if there is a key and the cipher works. The caller wipes
    /// the stack.
    pub fn seal(&mut self, header: &[u8; HEADER_LEN], data: &mut [u8]) -> Option<[u8; TAG_LEN]> {
        let tag = L::seal(self.cipher.as_ref()?, &self.nonce(), header, data);
        self.sequence += 1;
        tag.ok()
    }

    /// Decrypts a record's body, if it is authentic, and returns it without the tag.
    pub fn open<'b>(&mut self, header: &[u8; HEADER_LEN], body: &'b mut [u8]) -> Option<&'b [u8]> {
        let (data, tag) = body.split_last_chunk_mut()?;
        let cipher = self.cipher.as_ref()?;
        wiping!(L::RECORD_STACK, L::open(cipher, &self.nonce(), header, data, tag)).then_some(())?;
        self.sequence = self.sequence.checked_add(1)?;
        Some(data)
    }
}
