use core::ops::Range;

use crate::Error;

const MAGIC: u32 = 0x96F3_B83D;
const OLD_MAGIC: u32 = 0x96F3_B83C;
const HEADER_LEN: usize = 32;
const PROTECTED_MAGIC: u16 = 0x6908;
const UNPROTECTED_MAGIC: u16 = 0x6907;
/// An area and an entry both start with a number and a length, of 16 bits each.
const HEAD_LEN: usize = 4;
const ENCRYPTED_FLAGS: u32 = 0x0C;
const COMPRESSED_FLAGS: u32 = 0xE00;

/// Storage that may start with an image.
pub trait Slot {
    /// Its size. Nothing past that is read.
    fn size(&self) -> usize;

    /// Fills `buffer` with the bytes from `offset` on.
    fn read(&self, offset: usize, buffer: &mut [u8]) -> Result<(), Error>;
}

impl Slot for [u8] {
    fn size(&self) -> usize {
        self.len()
    }

    fn read(&self, offset: usize, buffer: &mut [u8]) -> Result<(), Error> {
        let bytes = self.get(offset..).and_then(|rest| rest.get(..buffer.len()));
        bytes.map(|bytes| buffer.copy_from_slice(bytes)).ok_or(Error::Truncated)
    }
}

/// An entry of the unprotected area.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    /// Its [type](crate::kind).
    pub kind: u16,
    /// Where its value lies in the slot.
    pub value: Range<usize>,
}

/// An image whose parts all lie within its slot.
#[derive(Debug)]
pub struct Image<'s, S: ?Sized> {
    slot: &'s S,
    /// The hash takes this copy, so that it covers the very lengths that were used.
    header: [u8; HEADER_LEN],
    unprotected: Range<usize>,
}

impl<'s, S: Slot + ?Sized> Image<'s, S> {
    /// Reads the header, and finds the entries.
    pub fn read(slot: &'s S) -> Result<Self, Error> {
        let mut image = Self { slot, header: [0; _], unprotected: 0..0 };
        slot.read(0, &mut image.header[..slot.size().min(HEADER_LEN)])?;
        match image.word(0) {
            MAGIC => image.skip(0, HEADER_LEN)?,
            OLD_MAGIC => return Err(Error::OldFormat),
            magic if magic == MAGIC.swap_bytes() => return Err(Error::BigEndian),
            _ => return Err(Error::NotAnImage),
        };
        let (header_len, protected_len) = halves(image.word(2));
        if usize::from(header_len) < HEADER_LEN {
            return Err(Error::ShortHeader);
        }
        let body_len = image.word(3).try_into().or(Err(Error::Truncated))?;
        let mut start = image.skip(header_len.into(), body_len)?;
        if protected_len != 0 {
            let protected = image.area(start, PROTECTED_MAGIC)?;
            if protected.len() != protected_len.into() {
                return Err(Error::BadEntries);
            }
            start = protected.end;
        }
        image.unprotected = image.area(start, UNPROTECTED_MAGIC)?;
        Ok(image)
    }

    /// The unprotected area, with its head. The hash covers all before it, and the image ends with it.
    pub fn unprotected(&self) -> Range<usize> {
        self.unprotected.clone()
    }

    /// Its major and minor version, its revision and its build number.
    pub fn version(&self) -> [u32; 4] {
        let word = self.word(5);
        [word & 0xFF, word >> 8 & 0xFF, word >> 16, self.word(6)]
    }

    /// Gives `consume` what MCUboot hashes, in pieces that pass through `buffer`.
    pub fn stream_hashed<const LEN: usize>(
        &self,
        buffer: &mut [u8; LEN],
        mut consume: impl FnMut(&[u8]),
    ) -> Result<(), Error> {
        const { assert!(LEN > 0) };
        match self.word(4) {
            flags if flags & ENCRYPTED_FLAGS != 0 => return Err(Error::Encrypted),
            flags if flags & COMPRESSED_FLAGS != 0 => return Err(Error::Compressed),
            _ => consume(&self.header),
        }
        let mut offset = HEADER_LEN;
        while offset < self.unprotected.start {
            let piece = &mut buffer[..LEN.min(self.unprotected.start - offset)];
            self.slot.read(offset, piece)?;
            consume(piece);
            offset += piece.len();
        }
        Ok(())
    }

    /// The entries of the unprotected area. An error is the last item.
    pub fn entries(&self) -> impl Iterator<Item = Result<Entry, Error>> {
        let (mut next, end) = (self.unprotected.start + HEAD_LEN, self.unprotected.end);
        core::iter::from_fn(move || {
            let entry = (next < end).then(|| self.entry(next))?;
            next = entry.as_ref().map_or(end, |entry| entry.value.end);
            Some(entry)
        })
    }

    fn entry(&self, start: usize) -> Result<Entry, Error> {
        let room = (self.unprotected.end - start).checked_sub(HEAD_LEN).ok_or(Error::BadEntries)?;
        let (kind, len) = self.head(start)?;
        if usize::from(len) > room {
            return Err(Error::BadEntries);
        }
        Ok(Entry { kind, value: start + HEAD_LEN..start + HEAD_LEN + usize::from(len) })
    }

    fn area(&self, start: usize, magic: u16) -> Result<Range<usize>, Error> {
        let (found, len) = self.head(start)?;
        if found != magic || usize::from(len) < HEAD_LEN {
            return Err(Error::BadEntries);
        }
        Ok(start..self.skip(start, len.into())?)
    }

    fn head(&self, start: usize) -> Result<(u16, u16), Error> {
        let mut head = [0; HEAD_LEN];
        self.skip(start, HEAD_LEN)?;
        self.slot.read(start, &mut head).map(|()| halves(u32::from_le_bytes(head)))
    }

    /// The end of `len` bytes from `start`, if the slot has them.
    fn skip(&self, start: usize, len: usize) -> Result<usize, Error> {
        start.checked_add(len).filter(|&end| end <= self.slot.size()).ok_or(Error::Truncated)
    }

    #[inline(always)]
    fn word(&self, index: usize) -> u32 {
        u32::from_le_bytes(self.header.as_chunks().0[index])
    }
}

fn halves(word: u32) -> (u16, u16) {
    (word as u16, (word >> 16) as u16)
}
