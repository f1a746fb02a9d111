//! The outer map (section 8.2): all that is read before a signature has been verified.

use crate::cbor::{Item, Reader};
use crate::{Error, Malformed, Sign1, limits};

/// Tag 107.
const TAG: [u8; 2] = [0xD8, 107];
const AUTHENTICATION: u8 = 2;
const MANIFEST: u8 = 3;
/// The keys of payload-fetch, install and text, here as in the manifest.
pub(crate) const SEVERABLE: [u8; 3] = [16, 20, 23];

/// An envelope whose outer form is checked. Its members keep the heads of their byte strings.
#[derive(Clone, Copy)]
pub(crate) struct Envelope<'a> {
    pub(crate) bytes: &'a [u8],
    authentication: &'a [u8],
    pub(crate) manifest: &'a [u8],
}

impl<'a> Envelope<'a> {
    pub(crate) fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        let mut map = Reader::checked(bytes.strip_prefix(&TAG).ok_or(Malformed::NotAnEnvelope)?)?;
        let (mut authentication, mut manifest) = (None, None);
        for _ in 0..map.map()? {
            let (key, value) = (map.item()?, map.wrapped()?);
            if matches!(key, Item::Text(_)) {
                continue;
            }
            let key = key.label()?;
            match u8::try_from(key) {
                Ok(AUTHENTICATION) if manifest.is_some() => Err(Malformed::ManifestFirst)?,
                Ok(AUTHENTICATION) => authentication = Some(value),
                Ok(MANIFEST) => manifest = Some(value),
                Ok(key) if SEVERABLE.contains(&key) => {}
                _ => return Err(Error::UnknownMember(key)),
            }
        }
        let (authentication, manifest) =
            authentication.zip(manifest).ok_or(Malformed::MissingMember)?;
        Ok(Self { bytes, authentication, manifest })
    }

    /// The signed `SUIT_Digest`, with its head, and the blocks after it.
    pub(crate) fn authentication(&self) -> Result<(&'a [u8], Blocks<'a>), Malformed> {
        let mut list = Reader::new(self.authentication).embedded()?;
        match list.array()?.checked_sub(1) {
            None => Err(Malformed::MissingMember),
            Some(count) if count > limits::SIGNATURES => Err(Malformed::TooManySignatures),
            Some(_) => Ok((list.wrapped()?, Blocks(list))),
        }
    }

    /// The parts of an envelope with only what booting needs: no severable member, and no payload.
    pub(crate) fn stripped(&self) -> [&'a [u8]; 4] {
        // A map of two entries.
        [&[TAG[0], TAG[1], 0xA2, AUTHENTICATION], self.authentication, &[MANIFEST], self.manifest]
    }

    fn entries(&self) -> Result<(Reader<'a>, usize), Malformed> {
        let mut map = Reader::new(self.bytes.get(TAG.len()..).unwrap_or_default());
        map.map().map(|entries| (map, entries))
    }

    /// One of the [`SEVERABLE`] members, not yet compared with the manifest.
    pub(crate) fn severable(&self, key: u8) -> Result<Option<Reader<'a>>, Malformed> {
        let (map, entries) = self.entries()?;
        map.find(entries, &[key])
    }

    /// The integrated payload under an encoded text key. Only an image-match vouches for it.
    pub(crate) fn payload(&self, key: &[u8]) -> Result<Option<&'a [u8]>, Malformed> {
        let (map, entries) = self.entries()?;
        map.find(entries, key)?.map(|mut value| value.bytes()).transpose()
    }
}

/// The authentication blocks that are still to be read.
#[derive(Clone, Copy)]
pub(crate) struct Blocks<'a>(Reader<'a>);

impl<'a> Blocks<'a> {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.rest().is_empty()
    }

    /// The next `COSE_Sign1`. Blocks of the other kinds are passed over.
    #[inline(never)]
    pub(crate) fn next_signature(&mut self) -> Result<Option<Sign1<'a>>, Malformed> {
        while !self.is_empty() {
            match Sign1::parse_block(self.0.bytes()?)? {
                Some(signature) if signature.is_detached() => return Ok(Some(signature)),
                Some(_) => return Err(Malformed::AttachedPayload),
                None => {}
            }
        }
        Ok(None)
    }
}
