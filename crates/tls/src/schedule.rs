//! The transcript (RFC 8446, section 4.4.1) and the key schedule (section 7.1).

use crate::handshake::kind;
use crate::kdf::Digest;
use crate::suite::{SuiteInfo, SuiteList};

/// The traffic secrets of one stage.
pub(crate) struct Secrets {
    pub client: Digest,
    pub server: Digest,
}

pub(crate) struct Schedule<L: SuiteList> {
    /// Until the suite is chosen, every suite's hash runs.
    hashes: L::Hashes,
    suite: Option<&'static SuiteInfo>,
    /// The latest of the early, handshake, master and resumption secrets.
    secret: Digest,
}

impl<L: SuiteList> Schedule<L> {
    pub fn new() -> Self {
        Self { hashes: Default::default(), suite: None, secret: Digest::zeros(0) }
    }

    pub fn suite(&self) -> &'static SuiteInfo {
        self.suite.unwrap_or(L::FIRST)
    }

    /// Fixes the suite. Returns false if another one was fixed before.
    #[must_use]
    pub fn choose(&mut self, suite: &'static SuiteInfo) -> bool {
        self.suite.get_or_insert(suite).id == suite.id
    }

    #[inline(never)]
    pub fn absorb(&mut self, data: &[u8]) {
        L::update(&mut self.hashes, self.suite.map(|suite| suite.id), data);
    }

    pub fn transcript(&self) -> Digest {
        self.transcript_for(self.suite())
    }

    /// Under the hash of `suite`, unless one has been chosen, which must then have the same hash.
    #[inline(never)]
    pub fn transcript_for(&self, suite: &SuiteInfo) -> Digest {
        L::digest(&self.hashes, self.suite.unwrap_or(suite).id)
    }

    /// Replaces the first ClientHello by its hash, ahead of a HelloRetryRequest.
    pub fn restart_transcript(&mut self) {
        let hello = self.transcript();
        self.hashes = Default::default();
        self.absorb(&[kind::MESSAGE_HASH, 0, 0, hello.len() as u8]);
        self.absorb(&hello);
    }

    /// Extracts the next secret, from zeros if there is no `input`.
    pub fn extract(&mut self, input: Option<&[u8]>) {
        let zeros = Digest::zeros(self.suite().kdf.len);
        self.secret = self.suite().kdf.hmac(&self.salt(), &[input.unwrap_or(&zeros)]);
    }

    /// What the next secret is extracted with.
    pub fn salt(&self) -> Digest {
        let kdf = &self.suite().kdf;
        match self.secret.is_empty() {
            true => Digest::zeros(kdf.len),
            false => kdf.derive(&self.secret, b"derived", &kdf.empty_hash()),
        }
    }

    /// Derive-Secret, over the transcript so far.
    pub fn derive(&self, label: &[u8]) -> Digest {
        self.suite().kdf.derive(&self.secret, label, &self.transcript())
    }

    /// Goes to the handshake secret.
    pub fn mix_in(&mut self, psk: Option<&[u8]>, shared: &[u8]) {
        self.extract(psk);
        self.extract(Some(shared));
    }

    /// The transcript must end with ServerHello.
    pub fn handshake_secrets(&self) -> Secrets {
        Secrets { client: self.derive(b"c hs traffic"), server: self.derive(b"s hs traffic") }
    }

    /// Goes to the master secret. The transcript must end with the server's Finished.
    pub fn application_secrets(&mut self) -> Secrets {
        self.extract(None);
        Secrets { client: self.derive(b"c ap traffic"), server: self.derive(b"s ap traffic") }
    }

    /// The content of a Finished that follows the transcript, under its sender's traffic secret.
    pub fn finished(&self, traffic_secret: &[u8]) -> Digest {
        self.suite().kdf.finished(traffic_secret, &self.transcript())
    }

    /// Goes to the resumption secret. The transcript must end with the client's Finished.
    pub fn prepare_for_tickets(&mut self) {
        self.secret = self.derive(b"res master");
    }

    pub fn secret(&self) -> &[u8] {
        &self.secret
    }

    pub fn wipe(&mut self) {
        self.secret = Digest::zeros(0);
    }
}
