//! SubjectPublicKeyInfo (RFC 5280, section 4.1), in pieces, so that a large key is never copied.

use super::der::{
    BIT_STRING, SEQUENCE, only_bits, split_value, with_header, write_header, write_value,
};

/// Takes a message piece by piece.
pub(crate) type Sink<'s> = &'s mut dyn FnMut(&[u8]);

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Spki<'a> {
    /// The content of the AlgorithmIdentifier.
    pub algorithm: &'a [u8],
    pub key: &'a [u8],
}

impl<'a> Spki<'a> {
    /// Parses what the outer SEQUENCE holds.
    pub fn from_content(mut content: &'a [u8]) -> Option<Self> {
        Some(Self { algorithm: split_value(&mut content, SEQUENCE)?, key: only_bits(content)? })
    }

    fn content_len(self) -> usize {
        with_header(self.algorithm.len()) + with_header(1 + self.key.len())
    }

    pub fn len(self) -> usize {
        with_header(self.content_len())
    }

    pub fn write(self, sink: Sink<'_>) {
        write_header(SEQUENCE, self.content_len(), sink);
        write_value(SEQUENCE, self.algorithm, sink);
        write_header(BIT_STRING, 1 + self.key.len(), sink);
        sink(&[0]);
        sink(self.key);
    }
}
