//! Who may sign, and the authentication of an envelope (section 8.3).

mod key;
mod policy;
mod scheme;

use core::fmt;

use pqmote_core::hash::Hash;

pub use self::{key::TrustedKey, policy::Policy, scheme::Scheme};
use crate::cbor::Reader;
use crate::digest::Hashes;
use crate::envelope::{Blocks, Envelope};
use crate::{Error, Manifest};

/// The keys that may sign an update, and how many of them must.
#[derive(Clone, Copy)]
pub struct TrustStore<'a> {
    keys: &'a [TrustedKey<'a>],
    policy: Policy,
    hashes: Hashes<'a>,
}

impl<'a> TrustStore<'a> {
    /// A store that takes SHA-256 digests. With no key, or an empty policy, it accepts nothing.
    pub const fn new(keys: &'a [TrustedKey<'a>], policy: Policy) -> Self {
        Self { keys, policy, hashes: Hashes::DEFAULT }
    }

    /// Adds SHA3-256 digests, or replaces the code for SHA-256, as by a hardware unit. Any other
    /// function does not compile.
    #[must_use]
    pub const fn with_hash<H: Hash>(self, hash: &'a H) -> Self {
        Self { hashes: self.hashes.with(hash), ..self }
    }

    /// Verifies the signatures of `envelope`, and only then reads and checks its manifest.
    ///
    /// A signature that no trusted key verifies counts for nothing, and does no harm.
    /// The bytes must not change while the manifest is in use.
    pub fn authenticate<'e>(&self, envelope: &'e [u8]) -> Result<Manifest<'e>, Error>
    where
        'a: 'e,
    {
        if self.keys.is_empty() || self.policy.is_empty() {
            return Err(Error::NothingTrusted);
        }
        let envelope = Envelope::parse(envelope)?;
        let (signed, blocks) = envelope.authentication()?;
        let expected = self.hashes.read(&mut Reader::new(signed).embedded()?)?;
        self.count_signers(signed, blocks)?;
        if !expected.matches(envelope.manifest)? {
            return Err(Error::ManifestMismatch);
        }
        Manifest::parse(&envelope, expected.digest, &self.hashes)
    }

    #[inline(never)]
    fn count_signers(&self, signed: &[u8], blocks: Blocks<'_>) -> Result<(), Error> {
        // A malformed block is refused even if the policy is met before it.
        let mut all = blocks;
        while all.next_signature()?.is_some() {}

        let mut owed = self.policy;
        let mut refusal = if blocks.is_empty() { Error::Unsigned } else { Error::UnknownSigner };
        for (index, key) in self.keys.iter().enumerate() {
            // A key that is listed twice counts at its first place, under any of its ids.
            if self.keys.iter().take(index).any(|earlier| earlier.is_same_key(key)) {
                continue;
            }
            let mut verdict = Err(Error::UnknownSigner);
            for alias in self.keys.iter().filter(|alias| alias.is_same_key(key)) {
                let mut blocks = blocks;
                while verdict.is_err()
                    && let Some(signature) = blocks.next_signature()?
                {
                    if alias.is_named_by(&signature, &self.hashes)? {
                        verdict = signature.verify_wrapped(alias, signed);
                    }
                }
            }
            match verdict {
                Ok(()) => owed = owed.less_one(key.algorithm()),
                Err(Error::UnknownSigner) => continue,
                Err(cause) => refusal = cause,
            }
            if owed.is_empty() {
                return Ok(());
            }
            if refusal == Error::UnknownSigner {
                refusal = Error::PolicyNotMet;
            }
        }
        Err(refusal)
    }
}

impl fmt::Debug for TrustStore<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TrustStore")
            .field("keys", &self.keys)
            .field("policy", &self.policy)
            .finish_non_exhaustive()
    }
}
