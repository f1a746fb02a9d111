//! The outer map (section 8.2): all that is read before a signature has been verified.

use pqmote_core::bytes;

use crate::cbor::{ARRAY, BYTES, Item, MAP, TEXT, UNSIGNED};
use crate::numbers::{AUTHENTICATION, ENVELOPE_TAG, MANIFEST, member};
use crate::{Error, Malformed, limits};

pub(crate) const TAG: [u8; 2] = [0xD8, ENVELOPE_TAG];

/// Whether `key` is that of payload-fetch, install or text, here as in the manifest.
pub(crate) fn is_severable(key: u8) -> bool {
    matches!(key, member::PAYLOAD_FETCH | member::INSTALL | member::TEXT)
}

/// The bytes of an envelope. Its members keep the heads of their byte strings.
#[derive(Clone, Copy)]
pub(crate) struct Envelope<'a>(pub(crate) &'a [u8]);

impl<'a> Envelope<'a> {
    /// Checks the map, and that the authentication wrapper is an array.
    #[inline(never)]
    pub(crate) fn check(self) -> Result<(), Error> {
        if !matches!(self.0.first_chunk(), Some(&TAG)) {
            return Err(Malformed::NotAnEnvelope.into());
        }
        self.map().check(MAP)?;
        let (mut entries, mut has_manifest) = (self.map().items(), false);
        while let Some(key) = entries.next() {
            entries.pop().expect(BYTES)?;
            match key.first() {
                AUTHENTICATION if has_manifest => return Err(Malformed::ManifestFirst.into()),
                AUTHENTICATION => {}
                MANIFEST => has_manifest = true,
                other if is_severable(other) || key.is(TEXT) => {}
                _ => return Err(Error::UnknownMember(key.short_label())),
            }
        }
        self.manifest().expect(BYTES)?;
        let authentication = self.authentication();
        if authentication.content().len() > limits::AUTHENTICATION_LEN {
            return Err(Malformed::AuthenticationTooLong.into());
        }
        Ok(authentication.check_inner(ARRAY)?)
    }

    /// Only the manifest vouches for the severable members and the payloads in it.
    pub(crate) fn map(self) -> Item<'a> {
        Item(self.0).inner()
    }

    pub(crate) fn authentication(self) -> Item<'a> {
        self.map().get(AUTHENTICATION)
    }

    pub(crate) fn manifest(self) -> Item<'a> {
        self.map().get(MANIFEST)
    }

    /// The parts of an envelope with only what booting needs: no severable member, and no payload.
    pub(crate) fn stripped(self) -> [&'a [u8]; 4] {
        // A map of two entries.
        let start = &[TAG[0], TAG[1], 0xA2, AUTHENTICATION];
        [start, self.authentication().0, &[MANIFEST], self.manifest().0]
    }

    /// The integrated payload that `uri` names, if there is one.
    pub(crate) fn payload(self, uri: &[u8]) -> Option<&'a [u8]> {
        let mut entries = self.map().items();
        (0..limits::MAP_ENTRIES).find_map(|_| {
            let (key, value) = (entries.pop(), entries.pop());
            (key.is(TEXT) && key.content() == uri).then(|| value.content())
        })
    }

    /// Copies all that a manifest can run to `buffer`, where nothing else can change it. The text
    /// and the payloads stay behind: a payload counts only once its digest has matched in a slot.
    #[inline(never)]
    pub(crate) fn copy_to(self, buffer: &mut [u8]) -> Result<&[u8], Error> {
        self.check()?;
        let (mut entries, mut len, mut count) = (self.map().items(), TAG.len() + 1, 0);
        for _ in 0..limits::MAP_ENTRIES {
            let (key, value) = (entries.pop(), entries.pop());
            if !key.is(UNSIGNED) || key.first() == member::TEXT {
                continue;
            }
            for part in [key.0, value.0] {
                let place = buffer.get_mut(len..).and_then(|rest| rest.get_mut(..part.len()));
                bytes::copy(place.ok_or(Error::BufferTooSmall)?, part);
                len += part.len();
            }
            count += 1;
        }
        bytes::copy(buffer, &[TAG[0], TAG[1], MAP << 5 | count]);
        buffer.get(..len).ok_or(Error::BufferTooSmall)
    }
}
