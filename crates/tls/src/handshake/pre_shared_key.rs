//! The extension `pre_shared_key` (RFC 8446, section 4.2.11), for tickets and for external keys.

use pqmote_core::ct::Mask;

use super::extensions::PRE_SHARED_KEY;
use crate::error::require;
use crate::kdf::Digest;
use crate::suite::SuiteInfo;
use crate::wire::{Reader, Writer};
use crate::{Error, Psk};

/// The one mode that we have: with a key exchange (section 4.2.9).
pub(super) const WITH_KEY_EXCHANGE: u8 = 1;

/// A key that both sides have.
#[derive(Clone, Copy)]
pub(super) struct Key<'k> {
    pub identity: &'k [u8],
    pub secret: &'k [u8],
    /// A suite with its hash.
    pub suite: &'static SuiteInfo,
    /// A ticket's age, obfuscated. None for an external key.
    pub age: Option<u32>,
    pub code: &'static Code,
}

/// Reached only through a [`Psk`] or a ticket, so that firmware with neither links none of it.
pub(crate) struct Code {
    write: fn(&Key<'_>, &mut Writer<'_>),
    binder: fn(&Key<'_>, &[u8]) -> Digest,
}

pub(crate) const CODE: &Code = &Code { write, binder };

impl<'k> Key<'k> {
    pub fn external(psk: &Psk<'k>, suite: &'static SuiteInfo) -> Self {
        Self { identity: psk.identity, secret: psk.key, suite, age: None, code: psk.code }
    }

    /// Whether it can be used under `suite`, which takes the same hash.
    pub fn fits(&self, suite: &SuiteInfo) -> bool {
        *self.suite.kdf.empty_hash() == *suite.kdf.empty_hash()
    }

    /// The bytes that end a hello, and that its binder does not cover.
    pub fn binders_len(&self) -> usize {
        3 + self.suite.kdf.len
    }

    /// Writes the extension, which must be the last. The binder's place is left to be filled.
    pub fn write(&self, out: &mut Writer<'_>) {
        (self.code.write)(self, out);
    }

    /// Section 4.2.11.2. `transcript` ends before the binders.
    pub fn binder(&self, transcript: &[u8]) -> Digest {
        (self.code.binder)(self, transcript)
    }
}

fn write(key: &Key<'_>, out: &mut Writer<'_>) {
    let (extension, identities) = (out.open_extension(PRE_SHARED_KEY), out.open(2));
    out.vector(2, key.identity);
    out.bytes(&key.age.unwrap_or(0).to_be_bytes());
    out.close(identities);
    let (binders, binder) = (out.open(2), out.open(1));
    out.skip(key.suite.kdf.len);
    [binder, binders, extension].into_iter().for_each(|open| out.close(open));
}

fn binder(key: &Key<'_>, transcript: &[u8]) -> Digest {
    let (kdf, label) =
        (&key.suite.kdf, if key.age.is_some() { b"res binder" } else { b"ext binder" });
    let early_secret = kdf.hmac(&[], &[key.secret]);
    kdf.finished(&kdf.derive(&early_secret, label, &kdf.empty_hash()), transcript)
}

/// The first key that a client offers and that we have.
pub(super) struct Choice<'m> {
    /// Its index in the client's list, and in ours.
    pub theirs: u16,
    pub ours: usize,
    binder: &'m [u8],
    pub binders_len: usize,
}

impl<'m> Choice<'m> {
    pub fn among(mut offer: Reader<'m>, psks: &[Psk<'_>]) -> Result<Self, Error> {
        let mut identities = offer.vector(2)?;
        let (binders_len, mut binders) = (offer.0.len(), offer.last_vector(2)?);
        let (mut choice, mut theirs) = (None, 0);
        while !identities.is_empty() {
            let (identity, _age) = (identities.vector(2)?.0, identities.take(4)?);
            let binder = binders.vector(1)?.0;
            if choice.is_none() {
                let ours = psks.iter().position(|psk| psk.identity == identity);
                choice = ours.map(|ours| Self { theirs, ours, binder, binders_len });
            }
            // An entry has six bytes or more, in a list of under 2^16.
            theirs += 1;
        }
        binders.end()?;
        choice.ok_or(Error::UnknownPsk)
    }

    pub fn check(&self, key: &Key<'_>, transcript: &[u8]) -> Result<(), Error> {
        let expected = key.binder(transcript);
        // The client learns the verdict anyway.
        let is_right =
            self.binder.len() == expected.len() && Mask::equal(self.binder, &expected).declassify();
        require(is_right, Error::WrongPsk)
    }
}
