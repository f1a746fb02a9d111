//! The outer map of an envelope. Adding a signature keeps every other member byte for byte.

use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};
use pqmote::suit::numbers::{AUTHENTICATION, ENVELOPE_TAG, MANIFEST};

use super::cbor::{Item, Reader, check_distinct, encoded};
use super::digest::Function;

pub struct Envelope<'a> {
    bytes: &'a [u8],
    /// Where the authentication wrapper's byte string lies.
    wrapper: Range<usize>,
    /// The manifest's encoded digest, which is what a signature covers.
    pub digest: &'a [u8],
    /// The COSE structures, encoded.
    pub blocks: Vec<&'a [u8]>,
    /// Each integrated payload's name, and where its byte string lies.
    pub(super) payloads: Vec<(&'a str, Range<usize>)>,
    /// Every member, as a map.
    pub(super) members: Item<'a>,
}

impl<'a> Envelope<'a> {
    /// An envelope with no signature, and perhaps an empty payload under this name.
    pub(super) fn write(manifest: &[u8], function: Function, payload: Option<&str>) -> Vec<u8> {
        // The digest covers the byte string's header too (section 8.3).
        let digest = function.digest(&encoded(|e| e.bytes(manifest))).encode();
        encoded(|e| {
            e.tag(minicbor::data::Tag::new(ENVELOPE_TAG.into()))?
                .map(2 + u64::from(payload.is_some()))?;
            e.u8(AUTHENTICATION)?.bytes(&wrapper(&[&digest]))?.u8(MANIFEST)?.bytes(manifest)?;
            payload.into_iter().try_fold(e, |e, name| e.str(name)?.bytes(&[]))
        })
    }

    pub(super) fn parse(bytes: &'a [u8]) -> Result<Self> {
        let mut payloads = Vec::new();
        let (mut reader, mut members, mut wrapper) = (Reader::new(bytes), Vec::new(), 0..0);
        ensure!(
            reader.tag() == Some(ENVELOPE_TAG.into()),
            "it does not start with SUIT's tag, 107"
        );
        for _ in 0..reader.map_len()? {
            let (key, start, value) = (reader.item()?, reader.position(), reader.item()?);
            match (&key, &value) {
                (Item::Text(name), Item::Bytes(_)) => {
                    payloads.push((*name, start..reader.position()))
                }
                _ if key == Item::Int(AUTHENTICATION.into()) => wrapper = start..reader.position(),
                _ => {}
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
        Ok(Self { bytes, wrapper, digest, blocks: blocks.into(), payloads, members })
    }

    pub(super) fn manifest(&self) -> Result<Item<'a>> {
        self.members.get(MANIFEST).context("it has no manifest")?.unwrapped()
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
