//! The outer map of an envelope. Adding a signature keeps every other member byte for byte.

use std::io::Read;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::cbor::{Item, Reader, check_distinct, encoded};
use super::describe::{Summary, describe};
use super::digest::Function;
use super::numbers::{AUTHENTICATION, ENVELOPE_TAG, MANIFEST};
use super::outline::Outline;
use crate::input::{self, Kind};
use crate::report::Invalid;
use crate::storage::cannot;

/// An envelope's bytes, with the name to blame for them.
pub struct EnvelopeFile<'p> {
    pub path: &'p Path,
    pub bytes: Vec<u8>,
}

impl<'p> EnvelopeFile<'p> {
    /// The most that is held in memory. Only an integrated image makes an envelope large.
    pub const MAX_LEN: usize = 256 << 20;

    /// Reads it, also from a pipe.
    pub fn read(path: &'p Path) -> Result<Self> {
        let mut bytes = Vec::new();
        std::fs::File::open(path)
            .and_then(|file| file.take(Self::MAX_LEN as u64 + 1).read_to_end(&mut bytes))
            .with_context(|| cannot("read", path))?;
        Ok(Self { path, bytes })
    }

    pub fn parse(&self) -> Result<Envelope<'_>> {
        Envelope::parse(&self.bytes).map_err(|cause| {
            let small = Some(&self.bytes[..]).filter(|bytes| bytes.len() <= 1 << 20);
            let other = small.filter(|bytes| !Envelope::is_tagged(bytes));
            if let Some(kind) = other.and_then(Kind::of) {
                return self.invalid(format!("it is {kind}"));
            }
            match other.map(input::text::as_text) {
                Some(Ok(Some(text))) if !text.is_empty() => {
                    self.invalid("it is text, and an envelope is binary CBOR")
                }
                Some(Err(destroyed)) => self.invalid(destroyed),
                _ => self.invalid(format!("{cause:#}")),
            }
        })
    }

    pub fn describe(&self) -> Result<(Summary, Outline)> {
        describe(&self.parse()?).map_err(|cause| self.invalid(format!("{cause:#}")))
    }

    /// Returns the names of the integrated payloads, if they are those that the manifest names. No
    /// signature covers them, and a device notices a wrong one only once it has stored it.
    pub fn check_payloads(&self) -> Result<Vec<&str>> {
        let ((summary, _), envelope) = (self.describe()?, self.parse()?);
        let mut names = Vec::new();
        for (name, payload) in envelope.payloads() {
            let digests = summary.functions().into_iter().map(|hash| hash.digest(payload));
            if !summary.names(&digests.collect::<Vec<_>>(), payload.len() as u64) {
                let cause = format!("its integrated image {name:?} does not match the manifest");
                return Err(self.invalid(cause));
            }
            names.push(name);
        }
        match summary.uris.iter().find(|uri| uri.starts_with('#') && !names.contains(&&uri[..])) {
            Some(uri) => Err(self.invalid(format!("it lacks the integrated image {uri:?}"))),
            None => Ok(names),
        }
    }

    /// A verdict against it.
    pub fn invalid(&self, cause: impl std::fmt::Display) -> anyhow::Error {
        Invalid(format!("{} is not a valid envelope: {cause}", self.path.display())).into()
    }
}

pub struct Envelope<'a> {
    bytes: &'a [u8],
    /// Where the authentication wrapper's byte string lies.
    wrapper: Range<usize>,
    /// The manifest's encoded digest, which is what a signature covers.
    pub digest: &'a [u8],
    /// The COSE structures, encoded.
    pub blocks: Vec<&'a [u8]>,
    /// Every member, as a map.
    pub(super) members: Item<'a>,
}

impl<'a> Envelope<'a> {
    /// An envelope with no signature, and perhaps an integrated payload under its name.
    pub fn write(manifest: &[u8], function: Function, payload: Option<(&str, &[u8])>) -> Vec<u8> {
        // The digest covers the byte string's header too (section 8.3).
        let digest = function.digest(&encoded(|e| e.bytes(manifest))).encode();
        encoded(|e| {
            e.tag(minicbor::data::Tag::new(ENVELOPE_TAG))?.map(2 + u64::from(payload.is_some()))?;
            e.i64(AUTHENTICATION)?.bytes(&wrapper(&[&digest]))?.i64(MANIFEST)?.bytes(manifest)?;
            payload.into_iter().try_fold(e, |e, (name, image)| e.str(name)?.bytes(image))
        })
    }

    /// Whether a file starts as an envelope does.
    pub fn is_tagged(head: &[u8]) -> bool {
        let mut reader = Reader::new(head);
        reader.tag() == Some(ENVELOPE_TAG) && reader.map_len().is_ok()
    }

    fn parse(bytes: &'a [u8]) -> Result<Self> {
        ensure!(!bytes.is_empty(), "it is empty");
        let limit = EnvelopeFile::MAX_LEN;
        ensure!(bytes.len() <= limit, "it is over {} MiB", limit >> 20);
        let (mut reader, mut members, mut wrapper) = (Reader::new(bytes), Vec::new(), 0..0);
        ensure!(reader.tag() == Some(ENVELOPE_TAG), "it does not start with SUIT's tag, 107");
        for _ in 0..reader.map_len()? {
            let (key, start, value) = (reader.item()?, reader.position(), reader.item()?);
            if key == Item::Int(AUTHENTICATION.into()) {
                wrapper = start..reader.position();
            }
            members.push((key, value));
        }
        reader.finish()?;
        check_distinct(members.iter().map(|(key, _)| key))?;

        let members = Item::Map(members);
        let parts = members.get(AUTHENTICATION).context("it has no authentication wrapper")?;
        let parts = (parts.unwrapped())
            .and_then(|parts| parts.array()?.iter().map(Item::bytes).collect::<Result<Vec<_>>>())
            .context("in its authentication wrapper")?;
        let [digest, ref blocks @ ..] = parts[..] else { bail!("it has no digest") };
        Ok(Self { bytes, wrapper, digest, blocks: blocks.into(), members })
    }

    pub(super) fn manifest(&self) -> Result<Item<'a>> {
        self.members.get(MANIFEST).context("it has no manifest")?.unwrapped()
    }

    /// The integrated payloads, with their names.
    pub fn payloads(&self) -> impl Iterator<Item = (&'a str, &'a [u8])> {
        self.members.map().into_iter().flatten().filter_map(|entry| match *entry {
            (Item::Text(name), Item::Bytes(payload)) => Some((name, payload)),
            _ => None,
        })
    }

    /// The envelope with `added` after its COSE structures.
    pub fn with_added(&self, added: &[Vec<u8>]) -> Vec<u8> {
        let mut parts = [&[self.digest], &self.blocks[..]].concat();
        parts.extend(added.iter().map(Vec::as_slice));
        let wrapper = encoded(|e| e.bytes(&wrapper(&parts)));
        [&self.bytes[..self.wrapper.start], &wrapper, &self.bytes[self.wrapper.end..]].concat()
    }
}

fn wrapper(parts: &[&[u8]]) -> Vec<u8> {
    encoded(|e| parts.iter().try_fold(e.array(parts.len() as u64)?, |e, part| e.bytes(part)))
}
