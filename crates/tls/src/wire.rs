//! Reading and writing the presentation language of RFC 8446, section 3.

use pqmote_core::bytes;

use crate::Error;
use crate::error::require;
use crate::seed::SEED_LEN;

/// The bytes that are still to be parsed.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn take(&mut self, len: usize) -> Result<&'a [u8], Error> {
        self.0.split_off(..len).ok_or(Error::Malformed)
    }

    /// Of 1 to 3 bytes.
    #[inline(always)]
    fn number(&mut self, width: usize) -> Result<usize, Error> {
        let bytes = self.take(width)?;
        // Not a loop, which `opt-level` `s` would keep at every call.
        let byte =
            |from_end: usize| bytes.iter().nth_back(from_end).map_or(0, |it| usize::from(*it));
        Ok(byte(2) << 16 | byte(1) << 8 | byte(0))
    }

    pub fn u8(&mut self) -> Result<u8, Error> {
        Ok(self.number(1)? as u8)
    }

    pub fn u16(&mut self) -> Result<u16, Error> {
        Ok(self.number(2)? as u16)
    }

    /// The content of a vector whose length takes `width` bytes.
    pub fn vector(&mut self, width: usize) -> Result<Self, Error> {
        let len = self.number(width)?;
        self.take(len).map(Self)
    }

    pub fn end(self) -> Result<(), Error> {
        require(self.is_empty(), Error::Malformed)
    }

    /// A vector that nothing follows.
    pub fn last_vector(mut self, width: usize) -> Result<Self, Error> {
        let content = self.vector(width)?;
        self.end().map(|()| content)
    }

    /// A byte that nothing follows.
    pub fn last_u8(mut self) -> Result<u8, Error> {
        let value = self.u8()?;
        self.end().map(|()| value)
    }

    /// A 16-bit number that nothing follows.
    pub fn last_u16(mut self) -> Result<u16, Error> {
        let value = self.u16()?;
        self.end().map(|()| value)
    }

    /// All the rest, as one or more code points.
    pub fn codes(self) -> Result<Codes<'a>, Error> {
        match self.0.as_chunks() {
            (codes @ [_, ..], []) => Ok(Codes(codes)),
            _ => Err(Error::Malformed),
        }
    }
}

/// A list of 16-bit code points.
#[derive(Clone, Copy)]
pub(crate) struct Codes<'a>(&'a [[u8; 2]]);

impl Codes<'_> {
    pub fn contains(self, code: u16) -> bool {
        self.0.contains(&code.to_be_bytes())
    }
}

/// Fills a buffer. It counts on past the end, so that the error can say how much was needed.
pub(crate) struct Writer<'a> {
    buffer: &'a mut [u8],
    /// The bytes of the handshake buffer that precede `buffer`, after the seed.
    offset: usize,
    len: usize,
    /// A vector outgrew its length field.
    overflowed: bool,
}

/// A vector whose length is still to be written.
#[must_use]
pub(crate) struct OpenVector {
    at: usize,
    width: usize,
}

impl<'a> Writer<'a> {
    pub fn new(buffer: &'a mut [u8], offset: usize) -> Self {
        Self { buffer, offset, len: 0, overflowed: false }
    }

    pub fn skip(&mut self, len: usize) {
        self.len += len;
    }

    /// The next `len` bytes, for a caller that fills them and then [`skip`](Self::skip)s them.
    pub fn peek(&mut self, len: usize) -> Result<&mut [u8], Error> {
        let needed = SEED_LEN + self.offset + self.len + len;
        let room = self.buffer.get_mut(self.len..self.len + len);
        room.ok_or(Error::HandshakeBufferTooSmall { needed })
    }

    #[inline(never)]
    pub fn bytes(&mut self, bytes: &[u8]) {
        bytes::copy(self.buffer.get_mut(self.len..).unwrap_or_default(), bytes);
        self.skip(bytes.len());
    }

    #[inline(never)]
    pub fn u16(&mut self, value: u16) {
        self.bytes(&value.to_be_bytes());
    }

    /// Starts a vector whose length takes `width` bytes, 3 at most.
    pub fn open(&mut self, width: usize) -> OpenVector {
        let at = self.len;
        self.skip(width);
        OpenVector { at, width }
    }

    #[inline(never)]
    pub fn close(&mut self, OpenVector { at, width }: OpenVector) {
        let mut len = self.len - at - width;
        for byte in self.buffer.get_mut(at..at + width).unwrap_or_default().iter_mut().rev() {
            *byte = len as u8;
            len >>= 8;
        }
        self.overflowed |= len != 0;
    }

    #[inline(never)]
    pub fn vector(&mut self, width: usize, content: &[u8]) {
        let vector = self.open(width);
        self.bytes(content);
        self.close(vector);
    }

    /// Starts a handshake message.
    pub fn open_message(&mut self, kind: u8) -> OpenVector {
        self.bytes(&[kind]);
        self.open(3)
    }

    #[inline(never)]
    pub fn open_extension(&mut self, kind: u16) -> OpenVector {
        self.u16(kind);
        self.open(2)
    }

    #[inline(never)]
    pub fn extension(&mut self, kind: u16, content: &[u8]) {
        self.u16(kind);
        self.vector(2, content);
    }

    /// An extension that is a list of code points.
    pub fn codes_extension(&mut self, kind: u16, codes: impl Iterator<Item = u16>) {
        let (extension, list) = (self.open_extension(kind), self.open(2));
        codes.for_each(|code| self.u16(code));
        self.close(list);
        self.close(extension);
    }

    /// Where the output lies in the handshake buffer.
    pub fn finish(self) -> Result<core::ops::Range<usize>, Error> {
        let end = self.offset + self.len;
        let needed = SEED_LEN + end;
        require(self.len <= self.buffer.len(), Error::HandshakeBufferTooSmall { needed })?;
        require(!self.overflowed, Error::IllegalParameter)?;
        Ok(self.offset..end)
    }
}

/// Where `part`, which was sliced from `whole`, lies in it.
pub(crate) fn range_in(whole: &[u8], part: &[u8]) -> core::ops::Range<usize> {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    start..start + part.len()
}
