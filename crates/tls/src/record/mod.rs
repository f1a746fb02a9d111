//! The record layer (RFC 8446, section 5).

mod protection;
mod receiver;
mod sender;

pub(crate) use protection::Protection;
pub(crate) use receiver::{Fragment, Inbound, Receiver};
pub(crate) use sender::Sender;

pub(crate) const HEADER_LEN: usize = 5;
pub(crate) const TAG_LEN: usize = 16;
pub(crate) const MAX_FRAGMENT_LEN: usize = 1 << 14;

/// Content types.
pub(crate) mod content {
    pub const CHANGE_CIPHER_SPEC: u8 = 20;
    pub const ALERT: u8 = 21;
    pub const HANDSHAKE: u8 = 22;
    pub const APPLICATION_DATA: u8 = 23;
}

/// A value of the extension `max_fragment_length` (RFC 6066, section 4).
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct FragmentLimit(u8);

impl FragmentLimit {
    pub fn from_code(code: u8) -> Option<Self> {
        (1..=4).contains(&code).then_some(Self(code))
    }

    /// The limit to ask for, unless a receive buffer of `len` bytes holds every record.
    pub fn for_buffer(len: usize) -> Option<Self> {
        let fits = |limit: &Self| limit.len() + crate::RECORD_OVERHEAD <= len;
        (1..=4).map(Self).rfind(fits).filter(|_| len < crate::FULL_RECORD_LEN)
    }

    pub fn code(self) -> u8 {
        self.0
    }

    pub fn len(self) -> usize {
        256 << self.0
    }
}
