use core::error::Error;
use core::fmt;

use pqmote_sig::VerifyError;

/// Why a [`Config`](crate::Config) cannot be used.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum ConfigError {
    /// `local` and `peer` are equal, so a reflected message could not be told from the peer's.
    SameAddress,
    /// `packet_len` is not from 20 to 244.
    PacketLenOutOfRange,
    /// `burst` is 0.
    EmptyBurst,
    /// `timeout_ms` is 0.
    ZeroTimeout,
}

impl fmt::Display for ConfigError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::SameAddress => "the two ends have the same address",
            Self::PacketLenOutOfRange => "a packet has from 20 to 244 bytes",
            Self::EmptyBurst => "a burst has at least one frame",
            Self::ZeroTimeout => "the timeout is zero",
        })
    }
}

impl Error for ConfigError {}

/// Why a message was not queued. `S` is the signer's error, and `C` the counter's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum SendError<S, C> {
    /// The last message has not had its [`Event::Sent`](crate::Event::Sent). Nothing was spent.
    Busy,
    /// The message does not fit the outgoing buffer. Nothing was spent.
    TooLong {
        /// The buffer that it takes.
        needed: usize,
    },
    /// The counter is at `u64::MAX`.
    CounterExhausted,
    /// The counter may not have been stored, so nothing was signed.
    Store(C),
    /// The key did not sign.
    Sign(S),
}

impl<S: fmt::Display, C: fmt::Debug> fmt::Display for SendError<S, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Busy => f.write_str("the last message is still being sent"),
            Self::TooLong { needed } => write!(f, "the message needs a buffer of {needed} bytes"),
            Self::CounterExhausted => f.write_str("the message counter is at its end"),
            Self::Store(error) => write!(f, "the message counter was not stored: {error:?}"),
            Self::Sign(error) => write!(f, "the message was not signed: {error}"),
        }
    }
}

impl<S: Error, C: fmt::Debug> Error for SendError<S, C> {}

/// Why a message was not delivered. The signature is checked last, so anyone can cause any of these.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Refusal {
    /// It does not fit the incoming buffer.
    TooLong,
    /// It does not start with this protocol's label, in this version.
    UnknownLabel,
    /// It ends inside its header or its payload.
    Truncated,
    /// It names this device as its sender.
    Reflected,
    /// It names a sender that is not the peer.
    WrongSender,
    /// It is for another device.
    WrongReceiver,
    /// Its counter is not above the last one accepted. A retransmission can cause this too.
    Replayed,
    /// The peer's key did not accept its signature.
    Signature(VerifyError),
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::TooLong => "the message is longer than the buffer",
            Self::UnknownLabel => "the message is of another protocol or version",
            Self::Truncated => "the message is cut short",
            Self::Reflected => "the message is this device's own",
            Self::WrongSender => "the message is not from the peer",
            Self::WrongReceiver => "the message is for another device",
            Self::Replayed => "the message is no newer than the last one",
            Self::Signature(error) => return write!(f, "the signature was refused: {error}"),
        })
    }
}

impl Error for Refusal {}

/// Why a link stopped moving bytes. It can go on afterwards, also on another stream. `I` is the
/// stream's error, and `C` the counter's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum StreamError<I, C> {
    /// The stream has ended, or takes no more bytes.
    Closed,
    /// The stream failed. After a UART's overrun or framing error, just call again.
    Io(I),
    /// A message verified, but its counter may not have been stored, so it was not delivered.
    Store(C),
}

impl<I: fmt::Debug, C: fmt::Debug> fmt::Display for StreamError<I, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Closed => f.write_str("the stream is closed"),
            Self::Io(error) => write!(f, "the stream failed: {error:?}"),
            Self::Store(error) => write!(f, "the peer's counter was not stored: {error:?}"),
        }
    }
}

impl<I: fmt::Debug, C: fmt::Debug> Error for StreamError<I, C> {}

/// The count of a read or a write, which is 0 only if the stream is closed.
#[cfg(any(feature = "embedded-io-07", feature = "embedded-io-async-07"))]
pub(crate) fn moved<I, C>(result: Result<usize, I>) -> Result<usize, StreamError<I, C>> {
    match result {
        Ok(0) => Err(StreamError::Closed),
        other => other.map_err(StreamError::Io),
    }
}
