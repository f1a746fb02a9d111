//! The manifest (section 8.4), read once its envelope is authentic.

mod component;
mod grammar;
pub(crate) mod labels;

use core::fmt;

use pqmote_core::hash::Digest;

pub use self::component::ComponentId;
use crate::cbor::{ARRAY, Item};
use crate::decryptor::Decryptor;
use crate::digest::Hashes;
use crate::envelope::Envelope;
use crate::numbers::common::{COMPONENTS, SHARED};
use crate::numbers::member::{self, COMMON, SEQUENCE_NUMBER};

/// A command sequence other than the shared one, by its key.
#[derive(Clone, Copy)]
#[repr(u8)]
pub(crate) enum Phase {
    Validate = member::VALIDATE,
    Load = member::LOAD,
    Invoke = member::INVOKE,
    PayloadFetch = member::PAYLOAD_FETCH,
    Install = member::INSTALL,
}

impl Phase {
    fn has_key(key: u8) -> bool {
        use Phase::*;
        [Validate, Load, Invoke, PayloadFetch, Install].iter().any(|phase| *phase as u8 == key)
    }
}

/// An authentic, well-formed manifest. Only
/// [`TrustStore::authenticate`](crate::TrustStore::authenticate) makes one.
///
/// It may still be an old one: [`BootState::admit`](crate::BootState::admit) judges that, and the
/// methods here do not.
#[derive(Clone)]
pub struct Manifest<'a> {
    pub(crate) envelope: Envelope<'a>,
    pub(crate) hashes: Hashes<'a>,
    pub(crate) decryptor: Option<&'a Decryptor<'a>>,
    generation: u8,
    map: Item<'a>,
}

impl<'a> Manifest<'a> {
    /// It must pass `check` before anything else is done with it.
    pub(crate) fn unchecked(envelope: Envelope<'a>, hashes: Hashes<'a>, generation: u8) -> Self {
        Self { envelope, hashes, decryptor: None, generation, map: envelope.manifest().inner() }
    }

    pub(crate) fn with_decryptor(self, decryptor: &'a Decryptor<'a>) -> Self {
        Self { decryptor: Some(decryptor), ..self }
    }

    /// The latest [generation](crate::TrustedKey::in_generation) whose keys have met the policy.
    pub fn generation(&self) -> u8 {
        self.generation
    }

    /// The number that orders updates.
    pub fn sequence_number(&self) -> u64 {
        self.member(SEQUENCE_NUMBER).unsigned()
    }

    /// The digest that was signed. It names this update, whatever signatures the envelope has.
    pub fn digest(&self) -> &'a Digest {
        let signed = self.envelope.authentication().inner().at(0).inner();
        signed.0.last_chunk().unwrap_or(&[0; 32])
    }

    /// The components that it acts on.
    pub fn components(&self) -> impl Iterator<Item = ComponentId<'a>> + use<'a> {
        self.common(COMPONENTS).items().map(|id| ComponentId(id.0))
    }

    #[inline(never)]
    pub(crate) fn component(&self, index: usize) -> ComponentId<'a> {
        ComponentId(self.common(COMPONENTS).at(index).0)
    }

    #[inline(never)]
    pub(crate) fn component_count(&self) -> usize {
        self.common(COMPONENTS).count()
    }

    /// The shared sequence in its byte string, if there is one.
    pub(crate) fn shared(&self) -> Item<'a> {
        self.common(SHARED)
    }

    /// A sequence in its byte string, if the manifest has it. `None` if it was severed.
    #[inline(never)]
    pub(crate) fn sequence(&self, phase: Phase) -> Option<Item<'a>> {
        match self.member(phase as u8) {
            digest if digest.is(ARRAY) => {
                Some(self.envelope.map().get(phase as u8)).filter(|member| member.is_present())
            }
            member => Some(member),
        }
    }

    #[inline(never)]
    fn member(&self, key: u8) -> Item<'a> {
        self.map.get(key)
    }

    #[inline(never)]
    fn common(&self, key: u8) -> Item<'a> {
        self.member(COMMON).inner().get(key)
    }
}

impl fmt::Debug for Manifest<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Manifest")
            .field("sequence_number", &self.sequence_number())
            .field("digest", self.digest())
            .finish_non_exhaustive()
    }
}
