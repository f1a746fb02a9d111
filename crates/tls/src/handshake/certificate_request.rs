//! CertificateRequest (RFC 8446, section 4.3.2), read as it streams: its list of CAs may have 64 KB.
//!
//! ```text
//! | 0 | length | type | length | content | type | length | content | ...
//! ```

use super::extensions::SIGNATURE_ALGORITHMS;
use crate::error::require;
use crate::{Error, SchemeId};

/// The empty context, and the length of the extensions.
const FRONT_LEN: usize = 3;

#[derive(Default)]
pub(super) struct RequestReader {
    /// The bytes so far, and the last four of them.
    count: usize,
    window: u32,
    /// Where the current extension ends.
    extension_end: usize,
    /// Where the content of `signature_algorithms` starts and ends.
    schemes: core::ops::Range<usize>,
    takes_ours: bool,
}

impl RequestReader {
    /// Reads the next `bytes` of a body that has `len`.
    pub fn read(&mut self, bytes: &[u8], len: usize, ours: Option<SchemeId>) -> Result<(), Error> {
        for &byte in bytes {
            self.count += 1;
            self.window = self.window << 8 | u32::from(byte);
            let (count, number) = (self.count, self.window as u16);
            let end = count + usize::from(number);
            if count <= FRONT_LEN {
                require(count != 1 || byte == 0, Error::IllegalParameter)?;
                require(count != FRONT_LEN || end == len, Error::Malformed)?;
                self.extension_end = FRONT_LEN;
            } else if count == self.extension_end + 4 {
                self.extension_end = end;
                if self.window >> 16 == u32::from(SIGNATURE_ALGORITHMS) {
                    require(self.schemes.is_empty(), Error::IllegalParameter)?;
                    require(number >= 4 && number % 2 == 0, Error::Malformed)?;
                    self.schemes = count..end;
                }
            } else if count <= self.schemes.end {
                match count - self.schemes.start {
                    2 => require(end == self.schemes.end, Error::Malformed)?,
                    at => self.takes_ours |= at % 2 == 0 && ours == Some(SchemeId::new(number)),
                }
            }
        }
        Ok(())
    }

    /// After the last byte: whether the server takes our scheme.
    pub fn finish(&self) -> Result<bool, Error> {
        require(self.count >= FRONT_LEN && self.count == self.extension_end, Error::Malformed)?;
        require(!self.schemes.is_empty(), Error::MissingExtension)?;
        Ok(self.takes_ours)
    }
}
