//! What both toy schemes share.

use std::fmt;

use pqmote_core::hash::{Digest, Hash, Hasher, Sha256, Sha256Hasher};
use pqmote_sig::{TryCryptoRng, Verification, VerifyError};

#[derive(Debug, PartialEq)]
pub enum SignError {
    BufferTooSmall,
    ContextUnsupported,
    Rng,
}

impl fmt::Display for SignError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

impl std::error::Error for SignError {}

pub fn draw<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<[u8; 32], SignError> {
    let mut bytes = [0; 32];
    rng.try_fill_bytes(&mut bytes).map_err(|_| SignError::Rng)?;
    Ok(bytes)
}

/// A hash under way.
pub struct Transcript(Sha256Hasher);

impl Transcript {
    pub fn of(parts: &[&[u8]]) -> Self {
        let mut transcript = Self(Sha256.hasher());
        parts.iter().for_each(|part| transcript.update(part));
        transcript
    }

    pub fn update(&mut self, chunk: &[u8]) {
        self.0.update(chunk).unwrap();
    }

    pub fn finish(mut self) -> Digest {
        let mut digest = Digest::default();
        self.0.finish(&mut digest).unwrap();
        digest
    }
}

/// A verification that borrows the signature's `tag`, and compares it with `encode` of a digest.
pub struct Check<'a> {
    pub transcript: Option<Transcript>,
    pub tag: &'a [u8],
    pub encode: fn(&Digest) -> &[u8],
}

impl Verification for Check<'_> {
    type Error = VerifyError;

    fn update(&mut self, chunk: &[u8]) {
        if let Some(transcript) = &mut self.transcript {
            transcript.update(chunk);
        }
    }

    fn finish(&mut self) -> Result<(), VerifyError> {
        let digest = self.transcript.take().ok_or(VerifyError::AlreadyFinished)?.finish();
        if (self.encode)(&digest) == self.tag { Ok(()) } else { Err(VerifyError::Mismatch) }
    }
}
