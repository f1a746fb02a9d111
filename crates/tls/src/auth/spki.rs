//! SubjectPublicKeyInfo (RFC 5280, section 4.1), in pieces, so that a large key is never copied.

pub(super) const SEQUENCE: u8 = 0x30;
pub(super) const BIT_STRING: u8 = 0x03;

/// Takes a message piece by piece.
pub(crate) type Sink<'s> = &'s mut dyn FnMut(&[u8]);

/// The bytes that a DER length has after its first.
fn extra_len(len: usize) -> usize {
    if len < 0x80 { 0 } else { len.ilog2() as usize / 8 + 1 }
}

fn with_header(len: usize) -> usize {
    2 + extra_len(len) + len
}

fn write_header(tag: u8, len: usize, sink: Sink<'_>) {
    let extra = extra_len(len);
    sink(&[tag, if extra == 0 { len as u8 } else { 0x80 | extra as u8 }]);
    (0..extra).rev().for_each(|byte| sink(&[(len >> (8 * byte)) as u8]));
}

#[derive(Clone, Copy)]
pub(super) struct Spki<'a> {
    /// The content of the AlgorithmIdentifier.
    pub algorithm: &'a [u8],
    pub key: &'a [u8],
}

impl Spki<'_> {
    fn content_len(self) -> usize {
        with_header(self.algorithm.len()) + with_header(1 + self.key.len())
    }

    pub fn len(self) -> usize {
        with_header(self.content_len())
    }

    pub fn write(self, sink: Sink<'_>) {
        write_header(SEQUENCE, self.content_len(), sink);
        write_header(SEQUENCE, self.algorithm.len(), sink);
        sink(self.algorithm);
        write_header(BIT_STRING, 1 + self.key.len(), sink);
        sink(&[0]);
        sink(self.key);
    }

    /// Whether `der` is this. DER has one encoding of each value, so nothing needs parsing.
    pub fn is(self, der: &[u8]) -> bool {
        let mut rest = Some(der);
        self.write(&mut |piece| rest = rest.and_then(|rest| rest.strip_prefix(piece)));
        rest.is_some_and(<[u8]>::is_empty)
    }
}

#[cfg(feature = "x509")]
impl<'a> Spki<'a> {
    /// Parses what the outer SEQUENCE holds.
    pub fn from_content(mut content: &'a [u8]) -> Option<Self> {
        let algorithm = split_value(&mut content, SEQUENCE)?;
        let key = split_value(&mut content, BIT_STRING)?.strip_prefix(&[0])?;
        content.is_empty().then_some(Self { algorithm, key })
    }
}

#[cfg(feature = "x509")]
pub(super) fn split_value<'a>(der: &mut &'a [u8], tag: u8) -> Option<&'a [u8]> {
    let (len, rest) = match der.strip_prefix(&[tag])? {
        [len @ 0..=0x7F, rest @ ..] | [0x81, len @ 0x80..=0xFF, rest @ ..] => {
            (u16::from(*len), rest)
        }
        [0x82, high @ 1..=0xFF, low, rest @ ..] => (u16::from_be_bytes([*high, *low]), rest),
        _ => return None,
    };
    *der = rest;
    der.split_off(..usize::from(len))
}
