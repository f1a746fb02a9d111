//! The header of the envelope that is kept with an image, to authenticate it again at each boot.
//!
//! | Bytes | Content |
//! | --- | --- |
//! | 4 | `PQSU` |
//! | 4 | the format version, 1 |
//! | 4 | the length of the envelope |
//! | 4 | the CRC-32C of the version and the envelope |
//! | that many | the envelope, with only its authentication wrapper and its manifest |
//!
//! Numbers are little-endian. Every version keeps this header, so a newer format is never taken
//! for damage.

use crc::{CRC_32_ISCSI, Crc, NoTable};

use crate::envelope::Envelope;

pub(crate) const MAGIC: [u8; 4] = *b"PQSU";
pub(crate) const VERSION: [u8; 4] = 1_u32.to_le_bytes();
pub(crate) const HEADER_LEN: u32 = 16;
pub(crate) static CRC: Crc<u32, NoTable> = Crc::<u32, NoTable>::new(&CRC_32_ISCSI);

pub(crate) fn of(envelope: Envelope<'_>) -> [[u8; 4]; 4] {
    of_parts(VERSION, &envelope.stripped())
}

pub(crate) fn of_parts(version: [u8; 4], envelope: &[&[u8]]) -> [[u8; 4]; 4] {
    let (mut crc, mut len) = (CRC.digest(), 0);
    crc.update(&version);
    for part in envelope {
        crc.update(part);
        len += part.len() as u32;
    }
    [MAGIC, version, len.to_le_bytes(), crc.finalize().to_le_bytes()]
}
