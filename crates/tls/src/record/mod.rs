//! The record layer (RFC 8446, section 5).

mod limit;
mod protection;
mod receiver;
mod sender;

pub(crate) use limit::{FragmentLimit, Limit};
pub(crate) use protection::Protection;
pub(crate) use receiver::{Inbound, Receiver};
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
