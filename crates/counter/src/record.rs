//! The bytes of one record: `"pqc" || version || value || payload || CRC-32`.

use crc::{CRC_32_ISCSI, Crc, NoTable};
use pqmote_core::bytes::Aligned;

const MAGIC: [u8; 3] = *b"pqc";
const VERSION: u8 = 1;
const CRC: Crc<u32, NoTable> = Crc::<u32, NoTable>::new(&CRC_32_ISCSI);

/// Written after both copies of a record, so it shows that neither was torn.
pub(crate) const SEAL: [u8; 4] = *b"SEAL";
/// Ends a page that will be marked when the counter leaves it.
pub(crate) const FLAG: [u8; 4] = *b"PAGE";
pub(crate) const MAX_PAYLOAD: usize = 48;
pub(crate) const MAX_WORD: usize = 32;

/// Holds any record, padded to any word.
pub(crate) type Buffer = Aligned<BUFFER_LEN>;
const BUFFER_LEN: usize = Record::<MAX_PAYLOAD>::LEN + MAX_WORD;

pub(crate) fn blank() -> Buffer {
    Aligned([0xFF; BUFFER_LEN])
}

/// A seal or a flag, padded to any word.
pub(crate) fn word(start: [u8; 4]) -> Buffer {
    let mut bytes = blank();
    bytes.0[..start.len()].copy_from_slice(&start);
    bytes
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Record<const N: usize> {
    pub(crate) value: u64,
    pub(crate) payload: [u8; N],
}

/// The length of the counter's range, and a slot's offset in it. The CRC covers both, or a range
/// that had shrunk or moved could miss the newest page and read as an older value.
pub(crate) type Place = [u32; 2];

pub(crate) struct UnknownVersion;

impl<const N: usize> Record<N> {
    pub(crate) const ZERO: Self = Self { value: 0, payload: [0; N] };
    const CHECKED_LEN: usize = 12 + N;
    pub(crate) const LEN: usize = Self::CHECKED_LEN + 4;

    fn check(bytes: &Buffer, place: Place) -> [u8; 4] {
        let mut digest = CRC.digest();
        digest.update(&bytes.0[..Self::CHECKED_LEN]);
        digest.update(place.map(u32::to_be_bytes).as_flattened());
        digest.finalize().to_be_bytes()
    }

    pub(crate) fn encode(&self, place: Place) -> Buffer {
        let mut bytes = blank();
        bytes.0[..3].copy_from_slice(&MAGIC);
        bytes.0[3] = VERSION;
        bytes.0[4..12].copy_from_slice(&self.value.to_be_bytes());
        bytes.0[12..Self::CHECKED_LEN].copy_from_slice(&self.payload);
        let check = Self::check(&bytes, place);
        bytes.0[Self::CHECKED_LEN..Self::LEN].copy_from_slice(&check);
        bytes
    }

    /// False if the bytes are blank, torn or damaged.
    pub(crate) fn is_in(bytes: &Buffer, place: Place) -> Result<bool, UnknownVersion> {
        let is_intact = field(bytes, 0) == MAGIC
            && field(bytes, Self::CHECKED_LEN) == Self::check(bytes, place);
        if is_intact && bytes.0[3] != VERSION { Err(UnknownVersion) } else { Ok(is_intact) }
    }

    /// From bytes that it [is in](Self::is_in).
    pub(crate) fn decode(&mut self, bytes: &Buffer) {
        self.value = u64::from_be_bytes(field(bytes, 4));
        self.payload.copy_from_slice(&bytes.0[12..Self::CHECKED_LEN]);
    }

    pub(crate) fn is_same_as(&self, bytes: &Buffer) -> bool {
        record_in(&bytes.0) == Some((self.value, &self.payload))
    }
}

/// The newest record of a counter that is not open.
#[doc(hidden)]
#[derive(Debug)]
pub struct Peeked<const N: usize> {
    pub value: u64,
    pub payload: [u8; N],
    /// Whether opening the counter would store it again.
    pub is_torn: bool,
    pub page: core::ops::Range<u32>,
}

/// The value and the payload in what a counter writes, if that is a record.
#[doc(hidden)]
#[inline(always)]
pub fn record_in<const N: usize>(written: &[u8]) -> Option<(u64, &[u8; N])> {
    let (value, rest) = written.get(4..)?.split_first_chunk()?;
    Some((u64::from_be_bytes(*value), rest.first_chunk()?))
}

#[inline(always)] // With `at` known, no bounds check is left.
fn field<const LEN: usize>(bytes: &Buffer, at: usize) -> [u8; LEN] {
    let mut field = [0; LEN];
    field.copy_from_slice(&bytes.0[at..at + LEN]);
    field
}
