//! The envelopes that `pqmote suit create` writes, as a bank stores them. The comments are CBOR's
//! diagnostic notation, in which `<<` and `>>` enclose a byte string.

use pqmote_core::hash::{self, Hasher};

use super::cursor::Cursor;
use crate::cbor::{ARRAY, MAP, NULL, UNSIGNED};
use crate::digest::Hashes;
use crate::envelope::TAG;
use crate::numbers::command::*;
use crate::numbers::parameter::*;
use crate::numbers::{AUTHENTICATION, MANIFEST, common, cose, member};
use crate::record::Mark;
use crate::{Error, limits};

/// The first bytes of items, for counts and numbers below 24.
macro_rules! encoded {
    ($($item:expr),*) => { &[$($item as u8),*] };
}

const fn string(len: u8) -> u8 {
    0x40 | len
}

const fn array(len: u8) -> u8 {
    0x80 | len
}

const fn map(len: u8) -> u8 {
    0xA0 | len
}

const REPORT_ALL: u8 = 15;
const REPORT_FAILURE: u8 = 2;

/// A `SUIT_Digest`.
#[derive(Clone, Copy, Default)]
pub(super) struct Digest<'a> {
    number: i32,
    pub(super) bytes: &'a [u8],
}

impl<'a> Digest<'a> {
    /// `<< [number, h'...'] >>`
    #[inline(never)]
    fn read(&mut self, cursor: &mut Cursor<'a>) {
        let end = cursor.enter();
        cursor.expect(&const { [array(2)] });
        (self.number, self.bytes) = (cursor.negative(), cursor.string());
        cursor.require(self.bytes.len() == 32);
        cursor.leave(end);
    }

    /// Fails with `mismatch` unless this is the digest of what `feed` gives. It is inlined so that no
    /// call goes through a table, whose address a skip could replace with that of an envelope.
    #[inline(always)]
    pub(super) fn compare(
        &self,
        hashes: &Hashes<'_>,
        mismatch: Error,
        mut feed: impl FnMut(&mut dyn Hasher) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut found = hash::Digest::default();
        hashes.numbered(self.number)?.digest(&mut feed, &mut found)?;
        if found == self.bytes { Ok(()) } else { Err(mismatch) }
    }
}

#[derive(Default)]
pub(super) struct Envelope<'a> {
    pub(super) digest: Digest<'a>,
    /// The digest in its byte string.
    pub(super) signed: &'a [u8],
    blocks: &'a [u8],
    /// In its byte string.
    pub(super) manifest: &'a [u8],
}

pub(super) struct Signature<'a> {
    pub(super) algorithm: i32,
    pub(super) key_id: &'a [u8],
    /// In its byte string.
    pub(super) protected: &'a [u8],
    pub(super) bytes: &'a [u8],
}

impl<'a> Envelope<'a> {
    /// `107({2: wrapper, 3: manifest})`
    #[inline(never)]
    pub(super) fn read(&mut self, bytes: &'a [u8]) -> Result<(), Error> {
        let cursor = &mut Cursor::new(bytes);
        cursor.expect(&const { [TAG[0], TAG[1], map(2), AUTHENTICATION] });
        self.read_wrapper(cursor);
        cursor.expect(&[MANIFEST]);
        self.manifest = cursor.rest;
        cursor.string();
        cursor.finish()?;
        if self.blocks.is_empty() { Err(Error::Unsigned) } else { Ok(()) }
    }

    /// `<< [digest, signature, ...] >>`
    #[inline(always)]
    pub(super) fn read_wrapper(&mut self, cursor: &mut Cursor<'a>) {
        let (end, count) = (cursor.enter(), cursor.count(ARRAY).wrapping_sub(1));
        let start = cursor.rest;
        self.digest.read(cursor);
        (self.signed, self.blocks) = (cursor.since(start), cursor.rest);
        cursor.require(count <= limits::SIGNATURES);
        (0..count.min(limits::SIGNATURES)).for_each(|_| _ = Signature::read(cursor));
        self.blocks = cursor.since(self.blocks);
        cursor.leave(end);
    }

    #[inline(always)]
    pub(super) fn signatures(&self) -> impl Iterator<Item = Signature<'a>> {
        let mut cursor = Cursor::new(self.blocks);
        core::iter::from_fn(move || (!cursor.rest.is_empty()).then(|| Signature::read(&mut cursor)))
    }
}

impl<'a> Signature<'a> {
    /// `<< 18([<< {1: algorithm, 4: key id} >>, {}, null, h'...']) >>`
    #[inline(never)]
    fn read(cursor: &mut Cursor<'a>) -> Self {
        let end = cursor.enter();
        cursor.expect(&const { [0xC0 | cose::SIGN1_TAG as u8, array(4)] });
        let (start, header_end) = (cursor.rest, cursor.enter());
        cursor.expect(&const { [map(2), cose::ALGORITHM] });
        let algorithm = cursor.negative();
        cursor.expect(&[cose::KEY_ID]);
        let (key_id, protected) = (cursor.string(), cursor.since(start));
        cursor.leave(header_end);
        cursor.expect(&const { [map(0), NULL] });
        let bytes = cursor.string();
        cursor.leave(end);
        Self { algorithm, key_id, protected, bytes }
    }
}

#[derive(Default)]
pub(super) struct Manifest<'a> {
    pub(super) mark: Mark,
    pub(super) vendor: &'a [u8],
    pub(super) class: &'a [u8],
    pub(super) image: Image<'a>,
}

#[derive(Default)]
pub(super) struct Image<'a> {
    pub(super) digest: Digest<'a>,
    /// It saturates.
    pub(super) len: usize,
    /// A `COSE_Encrypt`, or empty.
    pub(super) encryption: &'a [u8],
}

impl<'a> Manifest<'a> {
    /// The manifest of one image, or of one for each bank, with the image for `bank`.
    #[inline(never)]
    pub(super) fn read(
        &mut self,
        bytes: &'a [u8],
        bank: bool,
        hashes: &Hashes<'_>,
    ) -> Result<(), Error> {
        let cursor = &mut Cursor::new(bytes);
        let end = cursor.enter();
        cursor.require(cursor.rest.len() <= limits::MANIFEST_LEN);
        cursor.expect(const { encoded![map(6), member::VERSION, 1, member::SEQUENCE_NUMBER] });
        self.mark.sequence_number = cursor.head(UNSIGNED);

        // << {components: [[h'00']], shared: << [override-parameters, {vendor, class, ...
        cursor.expect(&[member::COMMON]);
        let common_end = cursor.enter();
        cursor.expect(
            const {
                encoded![
                    map(2),
                    common::COMPONENTS,
                    array(1),
                    array(1),
                    string(1),
                    0,
                    common::SHARED
                ]
            },
        );
        let (shared_end, items) = (cursor.enter(), cursor.count(ARRAY));
        cursor.expect(encoded![OVERRIDE_PARAMETERS]);
        let entries = cursor.count(MAP);
        cursor.expect(const { encoded![VENDOR_ID, string(16)] });
        self.vendor = cursor.take(16);
        cursor.expect(const { encoded![CLASS_ID, string(16)] });
        self.class = cursor.take(16);

        let other = &mut Image::default();
        if items == 6 {
            self.image.read(cursor, entries.wrapping_sub(2));
            other.digest.number = self.image.digest.number;
        } else {
            cursor.require(items == 8 && entries == 2);
            cursor.expect(const { encoded![TRY_EACH, array(2)] });
            for slot in 0..2 {
                let branch_end = cursor.enter();
                cursor.expect(
                    const { encoded![array(6), OVERRIDE_PARAMETERS, map(1), COMPONENT_SLOT] },
                );
                cursor.expect(&[slot]);
                cursor.expect(const { encoded![CHECK_SLOT, REPORT_ALL, OVERRIDE_PARAMETERS] });
                let entries = cursor.count(MAP);
                if slot == u8::from(bank) { &mut self.image } else { &mut *other }
                    .read(cursor, entries);
                cursor.leave(branch_end);
            }
        }
        cursor.expect(encoded![CHECK_VENDOR, REPORT_ALL, CHECK_CLASS, REPORT_ALL]);
        cursor.require(shared_end == common_end);
        cursor.leave(common_end);

        #[rustfmt::skip]
        cursor.expect(const { encoded![
            member::VALIDATE, string(3), array(2), IMAGE_MATCH, REPORT_ALL,
            member::INVOKE, string(3), array(2), INVOKE, REPORT_FAILURE,
            member::INSTALL
        ] });
        // A boot does not run this sequence. The installer has.
        cursor.string();
        cursor.leave(end);
        cursor.finish()?;
        hashes.numbered(other.digest.number).map(drop)
    }
}

impl<'a> Image<'a> {
    /// So many entries of a map: the digest, the size, and perhaps how it is encrypted.
    #[inline(never)]
    fn read(&mut self, cursor: &mut Cursor<'a>, entries: usize) {
        cursor.expect(encoded![IMAGE_DIGEST]);
        self.digest.read(cursor);
        cursor.expect(encoded![IMAGE_SIZE]);
        self.len = cursor.count(UNSIGNED);
        if entries != 2 {
            cursor.expect(encoded![ENCRYPTION_INFO]);
            self.encryption = cursor.string();
            cursor.require(entries == 3 && !self.encryption.is_empty());
        }
    }
}
