//! As much of DER (X.690) as keys, certificates and requests take.

use super::Sink;

pub const BOOLEAN: u8 = 0x01;
pub const INTEGER: u8 = 0x02;
pub const BIT_STRING: u8 = 0x03;
pub const OCTET_STRING: u8 = 0x04;
pub const OID: u8 = 0x06;
pub const SEQUENCE: u8 = 0x30;
pub const SET: u8 = 0x31;

/// The bytes that a length has after its first.
fn extra_len(len: usize) -> usize {
    if len < 0x80 { 0 } else { len.ilog2() as usize / 8 + 1 }
}

/// The bytes in a value whose content has `len`.
pub fn with_header(len: usize) -> usize {
    2 + extra_len(len) + len
}

pub fn write_header(tag: u8, len: usize, sink: Sink<'_>) {
    let extra = extra_len(len);
    sink(&[tag, if extra == 0 { len as u8 } else { 0x80 | extra as u8 }]);
    (0..extra).rev().for_each(|byte| sink(&[(len >> (8 * byte)) as u8]));
}

pub fn write_value(tag: u8, content: &[u8], sink: Sink<'_>) {
    write_header(tag, content.len(), sink);
    sink(content);
}

/// Takes a value with `tag` off the front, and returns its content. Otherwise it takes nothing.
#[inline(never)]
pub fn split_value<'a>(der: &mut &'a [u8], tag: u8) -> Option<&'a [u8]> {
    let (len, rest) = match *der {
        [first, ..] if *first != tag => return None,
        [_, len @ 0..=0x7F, rest @ ..] | [_, 0x81, len @ 0x80..=0xFF, rest @ ..] => {
            ([0, 0, 0, *len], rest)
        }
        [_, 0x82, high @ 1..=0xFF, low, rest @ ..] => ([0, 0, *high, *low], rest),
        [_, 0x83, top @ 1..=0xFF, high, low, rest @ ..] => ([0, *top, *high, *low], rest),
        _ => return None,
    };
    let content;
    (content, *der) = rest.split_at_checked(u32::from_be_bytes(len) as usize)?;
    Some(content)
}

/// The content of a value that nothing follows.
pub fn only_value(mut der: &[u8], tag: u8) -> Option<&[u8]> {
    split_value(&mut der, tag).filter(|_| der.is_empty())
}

/// The bytes of a BIT STRING that nothing follows, if it has whole bytes.
pub fn only_bits(der: &[u8]) -> Option<&[u8]> {
    match only_value(der, BIT_STRING)? {
        [0, bytes @ ..] => Some(bytes),
        _ => None,
    }
}

/// For telling a user why bytes are not DER.
#[inline(never)]
pub fn is_pem(bytes: &[u8]) -> bool {
    const BEGIN: &[u8] = b"-----BEGIN";
    bytes.windows(BEGIN.len()).any(|window| window == BEGIN)
}
