//! Parts an envelope from its integrated payloads, which stay in their file and never fill memory.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

use anyhow::{Result, bail, ensure};
use minicbor::Decoder;

use super::cbor::{CutShort, Reader, encoded};

/// Each is more than a device takes.
const MAX_REST_LEN: usize = 1 << 20;
const MAX_PAYLOADS: usize = 64;
const MAX_NAME_LEN: u64 = 1024;

/// CBOR's major types (RFC 8949, section 3.1).
const BYTES: u8 = 2;
const TEXT: u8 = 3;

pub trait Source: Read + Seek {}

impl<T: Read + Seek> Source for T {}

/// A byte string under a text key.
pub struct Payload {
    /// The string's CBOR head.
    pub head: Vec<u8>,
    /// Where its content lies in the source.
    pub content: Range<u64>,
}

impl Payload {
    /// A payload that is a whole file.
    pub fn of_len(len: u64) -> Self {
        let mut head = encoded(|e| e.u64(len));
        head[0] |= BYTES << 5;
        Self { head, content: 0..len }
    }

    pub fn size(&self) -> u64 {
        self.content.end - self.content.start
    }

    /// An empty string, whose head is in the shortest form only if this one's is: a device minds.
    fn emptied(&self) -> &'static [u8] {
        if self.head == Self::of_len(self.size()).head { &[0x40] } else { &[0x58, 0] }
    }
}

/// The envelope in `source`, of `len` bytes, with each payload emptied, and those payloads in order.
/// An [`io::Error`] is the source's fault, and any other error the envelope's.
pub fn part(source: &mut dyn Source, len: u64) -> Result<(Vec<u8>, Vec<Payload>)> {
    let (mut rest, mut payloads) = (Vec::new(), Vec::new());
    let mut read_to = read_on(source, 0, &mut rest)?;
    let mut reader = Reader::new(&rest);
    reader.tag();
    let (members, mut at) = (reader.map_len()?, reader.position());

    for _ in 0..members {
        let name = string_head(&rest[at..], TEXT);
        let is_short = name.is_none_or(|(_, len)| len <= MAX_NAME_LEN);
        ensure!(is_short, "a payload's name is over {MAX_NAME_LEN} bytes");
        at = skip_item(&rest, at)?;
        let Some((head_len, size)) = name.and(string_head(&rest[at..], BYTES)) else {
            at = skip_item(&rest, at)?;
            continue;
        };
        ensure!(payloads.len() < MAX_PAYLOADS, "it has more than {MAX_PAYLOADS} payloads");
        let start = read_to - (rest.len() - at - head_len) as u64;
        let end = start.checked_add(size).filter(|&end| end <= len).ok_or(CutShort)?;
        let payload = Payload { head: rest[at..][..head_len].into(), content: start..end };
        rest.truncate(at);
        rest.extend(payload.emptied());
        at = rest.len();
        read_to = read_on(source, end, &mut rest)?;
        payloads.push(payload);
    }
    let left = len.saturating_sub(read_to) + (rest.len() - at) as u64;
    ensure!(left == 0, "it has trailing bytes: {left} after its end");
    Ok((rest, payloads))
}

/// Fills `rest` up to its limit from `start`, and returns where that ended.
fn read_on(source: &mut dyn Source, start: u64, rest: &mut Vec<u8>) -> io::Result<u64> {
    source.seek(SeekFrom::Start(start))?;
    let room = MAX_REST_LEN.saturating_sub(rest.len());
    Ok(start + source.take(room as u64).read_to_end(rest)? as u64)
}

fn skip_item(rest: &[u8], at: usize) -> Result<usize> {
    let mut reader = Reader::new(&rest[at..]);
    match reader.item() {
        Err(error) if error.is::<CutShort>() && rest.len() >= MAX_REST_LEN => {
            bail!("it is over {} MiB without its payloads", MAX_REST_LEN >> 20)
        }
        item => item.map(|_| at + reader.position()),
    }
}

/// The length of a string's head, and the length that it states. Every type's head has the
/// encoding of an unsigned integer, but for its first three bits.
fn string_head(bytes: &[u8], major: u8) -> Option<(usize, u64)> {
    let mut head = bytes[..bytes.len().min(9)].to_vec();
    *head.first_mut().filter(|first| **first >> 5 == major)? &= 31;
    let mut decoder = Decoder::new(&head);
    decoder.u64().ok().map(|len| (decoder.position(), len))
}
