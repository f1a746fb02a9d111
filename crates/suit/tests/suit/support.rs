use std::collections::BTreeMap;

use pqmote_suit::{
    Algorithm, Component, Error, Fetch, FetchError, Identity, Payload, Policy, RamSlot, TrustStore,
    TrustedKey,
};
use pqmote_testkit::SeededRng;
use pqmote_testkit::suit::{CLASS, ToyKey, VENDOR};

pub const DEVICE: Identity = Identity::new(VENDOR, CLASS);
pub const TRUST: TrustStore<'_> = TrustStore::new(&[toy(&ToyKey::FIRST)], Policy::ANY);

pub const fn toy(key: &ToyKey) -> TrustedKey<'_> {
    TrustedKey::from_verifier(Algorithm::MlDsa44, &key.0, key)
}

/// Two chunks and a bit, ending within a word.
pub fn image(seed: u64) -> Vec<u8> {
    SeededRng::new(seed).bytes(531)
}

pub fn refusal(envelope: &[u8]) -> Error {
    TRUST.authenticate(envelope).unwrap_err()
}

/// Runs the update procedure into RAM.
pub fn update(envelope: &[u8], payload: &[u8]) -> Result<(), Error> {
    let mut memory = [0; 1024];
    let storage = &mut Component::main(RamSlot(&mut memory));
    TRUST.authenticate(envelope)?.update(&DEVICE, storage, &mut Payload::new(payload))
}

/// Files that arrive a few bytes at a time.
#[derive(Default)]
pub struct Server {
    files: BTreeMap<String, Vec<u8>>,
    rest: Vec<u8>,
    pub requests: Vec<(String, Vec<u8>)>,
    /// The connection drops with this many bytes to go.
    pub drops_at: Option<usize>,
}

impl Server {
    pub fn with(mut self, uri: &str, file: &[u8]) -> Self {
        self.files.insert(uri.into(), file.into());
        self
    }
}

impl Fetch for Server {
    fn open(&mut self, uri: &str, arguments: &[u8]) -> Result<(), FetchError> {
        self.requests.push((uri.into(), arguments.into()));
        self.rest = self.files.get(uri).ok_or(FetchError::NotFound)?.clone();
        Ok(())
    }

    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, FetchError> {
        if self.drops_at.is_some_and(|left| self.rest.len() <= left) {
            return Err(FetchError::Failed);
        }
        let len = buffer.len().min(self.rest.len()).min(37);
        buffer[..len].copy_from_slice(self.rest.drain(..len).as_slice());
        Ok(len)
    }
}
