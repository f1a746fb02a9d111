//! A [`Connection`](crate::Connection) over an `embedded-io` 0.7 transport.
//!
//! A write is buffered until the next `flush`, `read` or `close`. A read gives 0 bytes only after
//! close_notify; a transport that just ends gives [`Error::Truncated`]. An error of the transport,
//! such as a timeout, leaves the connection as it was, so the call can be repeated.

#[cfg(feature = "embedded-io-async-07")]
mod asynch;
mod blocking;

use core::fmt;

#[cfg(feature = "embedded-io-async-07")]
pub use asynch::AsyncStream;
pub use blocking::Stream;
use embedded_io::ErrorKind;

use crate::Error;

/// Why a call on a stream failed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum StreamError<E> {
    /// The connection has ended. Its alert was sent, if the transport took it.
    Tls(Error),
    /// The transport failed.
    Transport(E),
    /// The transport takes no more bytes.
    WriteZero,
}

impl<E> From<Error> for StreamError<E> {
    fn from(error: Error) -> Self {
        Self::Tls(error)
    }
}

impl<E: fmt::Display> fmt::Display for StreamError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tls(error) => error.fmt(f),
            Self::Transport(error) => write!(f, "the transport failed: {error}"),
            Self::WriteZero => f.write_str("the transport takes no more bytes"),
        }
    }
}

impl<E: core::error::Error> core::error::Error for StreamError<E> {}

impl<E: embedded_io::Error> embedded_io::Error for StreamError<E> {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::Tls(Error::Config(_)) => ErrorKind::InvalidInput,
            Self::Tls(Error::Alert(_) | Error::Truncated) => ErrorKind::ConnectionAborted,
            Self::Tls(Error::Closed) => ErrorKind::BrokenPipe,
            Self::Tls(_) => ErrorKind::InvalidData,
            Self::Transport(error) => error.kind(),
            Self::WriteZero => ErrorKind::WriteZero,
        }
    }
}
