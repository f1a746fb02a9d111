use crate::error::require;
use crate::record::{HEADER_LEN, MAX_FRAGMENT_LEN, TAG_LEN};
use crate::{ConfigError, Error};

/// What a record adds to its data: a header, a content type and a tag.
pub const RECORD_OVERHEAD: usize = HEADER_LEN + 1 + TAG_LEN;

/// The length of a buffer that holds any record: 16 KiB and the overhead.
pub const FULL_RECORD_LEN: usize = MAX_FRAGMENT_LEN + RECORD_OVERHEAD;

pub(crate) const MIN_RECEIVE_LEN: usize = 512 + RECORD_OVERHEAD;
pub(crate) const MIN_SEND_LEN: usize = 64;

/// The memory that a connection works in. The last data received stays in it, unwiped.
pub struct Buffers<'a> {
    /// Holds one record from the peer. [`FULL_RECORD_LEN`] suits every peer.
    ///
    /// With less, we ask for records that fit with [`RECORD_OVERHEAD`], by `record_size_limit` (RFC
    /// 8449) and on a client also by `max_fragment_length` (RFC 6066). Many peers ignore both.
    pub receive: &'a mut [u8],
    /// Holds records for the peer, which are cut to fit. At least 64 bytes.
    pub send: &'a mut [u8],
    /// Holds a seed of 32 bytes and one handshake message, however many records it comes in. The
    /// longest is usually the peer's certificate chain. Our own chain is sent from where it lies.
    /// If it is empty, the other two are [`shared`](Self::shared).
    pub handshake: &'a mut [u8],
}

pqmote_core::opaque_debug!(Buffers<'_>);

impl<'a> Buffers<'a> {
    /// Two buffers instead of three: the handshake works in `receive`, and keeps its seed in `send`.
    ///
    /// `receive` must then also hold the peer's chain, signature and Finished together. So
    /// [`FULL_RECORD_LEN`] is enough unless those exceed 16 KB, as three ML-DSA certificates do.
    /// A server that asks for a certificate needs that length and room for the client's certificate.
    pub fn shared(receive: &'a mut [u8], send: &'a mut [u8]) -> Self {
        Self { receive, send, handshake: &mut [] }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        require(self.receive.len() >= MIN_RECEIVE_LEN, ConfigError::ReceiveBufferTooSmall)?;
        require(self.send.len() >= MIN_SEND_LEN, ConfigError::SendBufferTooSmall)
    }
}
