//! The manifest (section 8.4), read once its envelope is authentic.

pub(crate) mod command;
mod component;
mod grammar;

use core::fmt;

use pqmote_core::hash::Digest;

pub use self::component::ComponentId;
use self::component::Components;
use self::grammar::{Grammar, Rights};
use crate::cbor::{Item, Reader};
use crate::digest::Hashes;
use crate::envelope::{Envelope, SEVERABLE};
use crate::{Error, Malformed, limits};

const VERSION: u8 = 1;
const SEQUENCE_NUMBER: u8 = 2;
const COMMON: u8 = 3;
const REFERENCE_URI: u8 = 4;
const TEXT: u8 = 23;
/// In the common map.
const COMPONENTS: u8 = 2;
const SHARED: u8 = 4;

/// A command sequence other than the shared one.
#[derive(Clone, Copy)]
pub(crate) enum Phase {
    PayloadFetch,
    Install,
    Validate,
    Load,
    Invoke,
}

/// The key of each [`Phase`], in order, and what it may do.
const PHASES: [(u8, Rights); 5] = [
    (16, Rights::Store),
    (20, Rights::Store),
    (7, Rights::Store),
    (8, Rights::Store),
    (9, Rights::StoreAndInvoke),
];

#[derive(Clone, Copy)]
enum Member<'a> {
    Absent,
    Severed,
    Present(Reader<'a>),
}

/// An authentic, well-formed manifest. Only
/// [`TrustStore::authenticate`](crate::TrustStore::authenticate) makes one.
///
/// It may still be an old one: the methods here do not look at the rollback floor.
#[derive(Clone)]
pub struct Manifest<'a> {
    pub(crate) envelope: Envelope<'a>,
    pub(crate) hashes: Hashes<'a>,
    pub(crate) components: Components<'a>,
    pub(crate) shared: Option<Reader<'a>>,
    phases: [Member<'a>; PHASES.len()],
    digest: &'a Digest,
    sequence_number: u64,
}

impl<'a> Manifest<'a> {
    #[inline(never)]
    pub(crate) fn parse(
        envelope: &Envelope<'a>,
        digest: &'a Digest,
        hashes: &Hashes<'a>,
    ) -> Result<Self, Error> {
        let map = Map::new(open(&mut Reader::new(envelope.manifest))?)?;
        if map.require(VERSION)?.unsigned()? != 1 {
            return Err(Error::UnknownVersion);
        }
        map.allow_only(&[VERSION, SEQUENCE_NUMBER, COMMON, REFERENCE_URI, 7, 8, 9, 16, 20, TEXT])?;
        if let Some(mut uri) = map.get(REFERENCE_URI)? {
            uri.text()?;
        }
        let common = Map::new(map.require(COMMON)?.embedded()?)?;
        common.allow_only(&[COMPONENTS, SHARED])?;
        let components = Components::parse(common.require(COMPONENTS)?)?;
        let grammar = |rights| Grammar { hashes, components: components.count(), rights };
        let shared = common.get(SHARED)?.map(|it| grammar(Rights::None).check(it)).transpose()?;

        let mut phases = [Member::Absent; PHASES.len()];
        for (member, &(key, rights)) in phases.iter_mut().zip(&PHASES) {
            *member = map.member(key, envelope, hashes)?;
            if let Member::Present(sequence) = member {
                *sequence = grammar(rights).check(*sequence)?;
            }
        }
        if let Member::Present(mut text) = map.member(TEXT, envelope, hashes)? {
            text.embedded()?.map()?;
        }
        Ok(Self {
            envelope: *envelope,
            hashes: *hashes,
            components,
            shared,
            phases,
            digest,
            sequence_number: map.require(SEQUENCE_NUMBER)?.unsigned()?,
        })
    }

    /// The number that orders updates.
    pub fn sequence_number(&self) -> u64 {
        self.sequence_number
    }

    /// The digest that was signed. It names this update, whatever signatures the envelope has.
    pub fn digest(&self) -> &'a Digest {
        self.digest
    }

    /// The components that it acts on.
    pub fn components(&self) -> impl Iterator<Item = ComponentId<'a>> + use<'a> {
        self.components.iter()
    }

    pub(crate) fn sequence(&self, phase: Phase) -> Result<Option<Reader<'a>>, Error> {
        match self.phases[phase as usize] {
            Member::Absent => Ok(None),
            Member::Severed => Err(Error::Severed),
            Member::Present(sequence) => Ok(Some(sequence)),
        }
    }
}

impl fmt::Debug for Manifest<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Manifest")
            .field("sequence_number", &self.sequence_number)
            .field("digest", &self.digest)
            .finish_non_exhaustive()
    }
}

/// Reads a byte string that holds a manifest or a sequence.
fn open<'a>(wrapped: &mut Reader<'a>) -> Result<Reader<'a>, Malformed> {
    match wrapped.bytes()? {
        bytes if bytes.len() > limits::MANIFEST_LEN => Err(Malformed::TooLong),
        bytes => Reader::checked(bytes),
    }
}

/// A map whose known keys are below 24, so that each is its own encoding.
struct Map<'a> {
    pairs: Reader<'a>,
    entries: usize,
}

impl<'a> Map<'a> {
    fn new(mut pairs: Reader<'a>) -> Result<Self, Malformed> {
        pairs.map().map(|entries| Self { pairs, entries })
    }

    fn get(&self, key: u8) -> Result<Option<Reader<'a>>, Malformed> {
        self.pairs.find(self.entries, &[key])
    }

    fn require(&self, key: u8) -> Result<Reader<'a>, Malformed> {
        self.get(key)?.ok_or(Malformed::MissingMember)
    }

    /// An extension may change what the rest means, so none is passed over.
    fn allow_only(&self, keys: &[u8]) -> Result<(), Error> {
        let mut pairs = self.pairs;
        for _ in 0..self.entries {
            let key = pairs.label()?;
            if !keys.iter().any(|known| i32::from(*known) == key) {
                return Err(Error::UnknownMember(key));
            }
            pairs.skip()?;
        }
        Ok(())
    }

    /// A member's byte string: here, or in the envelope if a digest stands for it (section 8.6).
    #[inline(never)]
    fn member(
        &self,
        key: u8,
        envelope: &Envelope<'a>,
        hashes: &Hashes<'a>,
    ) -> Result<Member<'a>, Error> {
        let is_digest = |mut value: Reader<'_>| matches!(value.item(), Ok(Item::Array(_)));
        match (self.get(key)?, envelope.severable(key)?) {
            (Some(mut value), outside) if SEVERABLE.contains(&key) && is_digest(value) => {
                let expected = hashes.read(&mut value)?;
                match outside {
                    None => Ok(Member::Severed),
                    Some(member) if expected.matches(member.rest())? => Ok(Member::Present(member)),
                    Some(_) => Err(Error::SeverableMismatch),
                }
            }
            (_, Some(_)) => Err(Error::SeverableMismatch),
            (value, None) => Ok(value.map_or(Member::Absent, Member::Present)),
        }
    }
}
