use super::{HEADER_LEN, MAX_FRAGMENT_LEN, Protection, TAG_LEN, content};
use crate::Error;
use crate::error::require;
use crate::suite::SuiteList;

/// What the handshake decides about incoming records.
pub(crate) struct Inbound<L: SuiteList> {
    pub protection: Protection<L>,
    /// The most content and padding that a protected record may have.
    pub limit: usize,
    /// How many more bytes of a client's early data may be dropped (RFC 8446, section 4.2.10).
    pub early_data_left: usize,
    /// Whether the peer may still lack its keys, and so send an alert in the clear.
    pub takes_plain_alert: bool,
}

impl<L: SuiteList> Inbound<L> {
    #[inline(always)]
    pub fn new() -> Self {
        Self {
            protection: Protection::none(),
            limit: MAX_FRAGMENT_LEN,
            early_data_left: 0,
            takes_plain_alert: true,
        }
    }
}

/// Content from the peer, which lies at the front of the room for a record.
pub(crate) struct Fragment {
    pub kind: u8,
    pub len: usize,
    pub was_protected: bool,
    pub ends_record: bool,
}

/// Gathers one record at a time. It asks for no byte beyond that record, so none is ever moved.
#[derive(Default)]
pub(crate) struct Receiver {
    header: [u8; HEADER_LEN],
    header_len: usize,
    /// The bytes of the body that are in the buffer, and those still to come.
    filled: usize,
    missing: usize,
}

impl Receiver {
    /// Where the next bytes go. `buffer` is the same for all of a protected record.
    pub fn room<'r>(&'r mut self, buffer: &'r mut [u8]) -> &'r mut [u8] {
        let room = match self.missing {
            0 => self.header.get_mut(self.header_len..),
            _ => {
                let end = buffer.len().min(self.filled + self.missing);
                buffer.get_mut(self.filled..end)
            }
        };
        room.unwrap_or_default()
    }

    /// Takes note of `len` bytes, from 1 to all of [`room`](Self::room). `taken` is how much of the
    /// user's receive buffer lies before `buffer`.
    pub fn received<L: SuiteList>(
        &mut self,
        len: usize,
        buffer: &mut [u8],
        taken: usize,
        inbound: &mut Inbound<L>,
    ) -> Result<Option<Fragment>, Error> {
        let [kind, ..] = self.header;
        if self.missing == 0 {
            self.header_len += len;
            if self.header_len == HEADER_LEN {
                self.header_len = 0;
                self.missing = self.body_len(inbound)?;
                let needed = HEADER_LEN + self.missing;
                let fits = kind == content::HANDSHAKE || needed <= buffer.len();
                require(fits, Error::RecordTooLarge { needed: taken + needed })?;
            }
            return Ok(None);
        }
        self.filled += len;
        self.missing -= len;
        let ends_record = self.missing == 0;
        // A hello has no tag to wait for, so it passes through a buffer of any size.
        if !ends_record && kind != content::HANDSHAKE {
            return Ok(None);
        }
        let len = core::mem::take(&mut self.filled);
        match kind {
            content::APPLICATION_DATA => {
                self.open(buffer.get_mut(..len).unwrap_or_default(), inbound)
            }
            _ => Ok(Some(Fragment { kind, len, was_protected: false, ends_record })),
        }
    }

    /// Judges the header. Its version means nothing (section 5.1).
    fn body_len<L: SuiteList>(&self, inbound: &Inbound<L>) -> Result<usize, Error> {
        let [kind, _, _, high, low] = self.header;
        let len = usize::from(u16::from_be_bytes([high, low]));
        let is_protected = inbound.protection.is_on();
        match kind {
            content::CHANGE_CIPHER_SPEC => require(len == 1, Error::UnexpectedMessage)?,
            content::ALERT if inbound.takes_plain_alert => require(len == 2, Error::Malformed)?,
            content::HANDSHAKE if !is_protected => {
                require(len > 0, Error::UnexpectedMessage)?;
                require(len <= MAX_FRAGMENT_LEN, Error::RecordOverflow)?;
            }
            content::APPLICATION_DATA if is_protected || inbound.early_data_left > 0 => {
                require(len >= TAG_LEN, Error::BadRecordTag)?;
                require(len <= MAX_FRAGMENT_LEN + 1 + TAG_LEN, Error::RecordOverflow)?;
            }
            _ => return Err(Error::UnexpectedMessage),
        }
        Ok(len)
    }

    #[inline(never)]
    fn open<L: SuiteList>(
        &self,
        body: &mut [u8],
        inbound: &mut Inbound<L>,
    ) -> Result<Option<Fragment>, Error> {
        let len = body.len();
        let Some(inner) = inbound.protection.open(&self.header, body) else {
            let left = inbound.early_data_left.checked_sub(len);
            inbound.early_data_left = left.ok_or(Error::BadRecordTag)?;
            return Ok(None);
        };
        (inbound.early_data_left, inbound.takes_plain_alert) = (0, false);
        // Padding counts against the limit, and the content type does not (section 5.4).
        require(inner.len() <= inbound.limit + 1, Error::RecordOverflow)?;
        // The time that this takes shows how much padding there is (appendix E.3).
        let last = inner.iter().enumerate().rfind(|(_, byte)| **byte != 0);
        let (len, &kind) = last.ok_or(Error::UnexpectedMessage)?;
        Ok(Some(Fragment { kind, len, was_protected: true, ends_record: true }))
    }
}
