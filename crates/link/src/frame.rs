//! Frames, none of which is authenticated. Each is COBS-encoded and followed by a zero byte.
//!
//! ```text
//! kind (3 bits), tag (5 bits) | position (2) | body | CRC (2)
//! ```

use crc::{CRC_16_IBM_SDLC, Crc, NoTable};

pub(crate) const MIN_PACKET_LEN: usize = 20;
pub(crate) const MAX_PACKET_LEN: usize = 244;
/// The head and the CRC, the one byte that COBS adds to fewer than 254, and the delimiter.
pub(crate) const OVERHEAD: usize = 3 + 2 + 1 + 1;

pub(crate) type Packet = [u8; MAX_PACKET_LEN];

const CRC: Crc<u16, NoTable> = Crc::<u16, NoTable>::new(&CRC_16_IBM_SDLC);

const MORE: u8 = 0;
const END_OF_BURST: u8 = 1;
const END_OF_MESSAGE: u8 = 2;
const HOLDS: u8 = 4;
const ACCEPTED: u8 = 5;
const REFUSED: u8 = 6;

/// The low bits of a message's counter, which keep its frames apart from its neighbours'.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Tag(u8);

impl Tag {
    const BITS: u32 = 5;

    pub const fn of(counter: u64) -> Self {
        Self(counter as u8 & ((1 << Self::BITS) - 1))
    }
}

/// Where a fragment stands. The end of a burst or of a message asks for an [`Ack`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    More,
    EndOfBurst,
    EndOfMessage,
}

#[derive(Clone, Copy)]
pub(crate) struct Fragment<'a> {
    pub tag: Tag,
    pub place: Place,
    pub offset: u16,
    pub data: &'a [u8],
}

#[derive(Clone, Copy)]
pub(crate) struct Ack {
    pub tag: Tag,
    /// Where the fragment that asked for this ended.
    pub asked_at: u16,
    pub answer: Answer,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Answer {
    /// So many bytes from the start of the message.
    Holds(u16),
    /// The message with this counter.
    Accepted(u64),
    Refused,
}

#[derive(Clone, Copy)]
pub(crate) enum Frame<'a> {
    Fragment(Fragment<'a>),
    Ack(Ack),
}

impl<'a> Frame<'a> {
    /// Returns the length with the delimiter, or `None` if the frame is more than a packet.
    pub fn encode(self, out: &mut Packet) -> Option<usize> {
        let (holds, counter);
        let (kind, Tag(tag), position, body) = match self {
            Self::Fragment(Fragment { tag, place, offset, data }) => match place {
                Place::More => (MORE, tag, offset, data),
                Place::EndOfBurst => (END_OF_BURST, tag, offset, data),
                Place::EndOfMessage => (END_OF_MESSAGE, tag, offset, data),
            },
            Self::Ack(Ack { tag, asked_at, answer }) => match answer {
                Answer::Holds(len) => {
                    holds = len.to_be_bytes();
                    (HOLDS, tag, asked_at, &holds[..])
                }
                Answer::Accepted(value) => {
                    counter = value.to_be_bytes();
                    (ACCEPTED, tag, asked_at, &counter[..])
                }
                Answer::Refused => (REFUSED, tag, asked_at, &[][..]),
            },
        };
        let [high, low] = position.to_be_bytes();
        let (mut encoder, mut crc) = (cobs::CobsEncoder::new(out), CRC.digest());
        for part in [&[kind << Tag::BITS | tag, high, low], body] {
            crc.update(part);
            encoder.push(part).ok()?;
        }
        encoder.push(&crc.finalize().to_le_bytes()).ok()?;
        let len = encoder.finalize();
        *out.get_mut(len)? = 0;
        Some(len + 1)
    }

    fn parse(decoded: &'a [u8]) -> Option<Self> {
        let (covered, crc) = decoded.split_last_chunk()?;
        if CRC.checksum(covered) != u16::from_le_bytes(*crc) {
            return None;
        }
        let (&[first, high, low], body) = covered.split_first_chunk()?;
        let (tag, position) = (Tag::of(first.into()), u16::from_be_bytes([high, low]));
        let fragment =
            |place| Self::Fragment(Fragment { tag, place, offset: position, data: body });
        let ack = |answer| Self::Ack(Ack { tag, asked_at: position, answer });
        Some(match first >> Tag::BITS {
            MORE => fragment(Place::More),
            END_OF_BURST => fragment(Place::EndOfBurst),
            END_OF_MESSAGE => fragment(Place::EndOfMessage),
            HOLDS => ack(Answer::Holds(u16::from_be_bytes(body.try_into().ok()?))),
            ACCEPTED => ack(Answer::Accepted(u64::from_be_bytes(body.try_into().ok()?))),
            REFUSED if body.is_empty() => ack(Answer::Refused),
            _ => return None,
        })
    }
}

/// Bytes from the line that wait to be cut into frames.
pub(crate) struct Deframer {
    bytes: Packet,
    len: usize,
}

impl Deframer {
    pub const fn new() -> Self {
        Self { bytes: [0; MAX_PACKET_LEN], len: 0 }
    }

    /// Room for new bytes. There is some whenever [`Self::next`] has returned `None`.
    pub fn room(&mut self) -> &mut [u8] {
        self.bytes.get_mut(self.len..).unwrap_or_default()
    }

    /// Keeps `count` bytes that were put in [`Self::room`].
    pub fn commit(&mut self, count: usize) {
        self.len = self.len.saturating_add(count).min(MAX_PACKET_LEN);
    }

    /// Takes the bytes up to the next delimiter, if there is one. The inner `None` is damage.
    pub fn next<'p>(&mut self, decoded: &'p mut Packet) -> Option<Option<Frame<'p>>> {
        let waiting = self.bytes.get_mut(..self.len)?;
        let Some(delimiter) = waiting.iter().position(|&byte| byte == 0) else {
            // No frame is this long. The rest of it will fail its CRC.
            if self.len == MAX_PACKET_LEN {
                self.len = 0;
            }
            return None;
        };
        let report = cobs::decode(waiting.get(..=delimiter)?, decoded);
        crate::shift_down(waiting, delimiter + 1);
        self.len -= delimiter + 1;
        Some(report.ok().and_then(|report| Frame::parse(decoded.get(..report.frame_size())?)))
    }
}
