//! TLS 1.3 (RFC 8446), client and server, with post-quantum key exchange and signatures. It needs
//! no allocator and does no I/O.
//!
//! | To | Use |
//! | --- | --- |
//! | connect | [`Client`], with a [`ClientConfig`] and [`Buffers`] |
//! | accept | [`Server`], with a [`ServerConfig`] and [`Buffers`] |
//! | move bytes yourself | the methods of [`Connection`] |
//! | run over `embedded-io` | `io::Stream` and `io::AsyncStream` |
//! | trust a peer | `Anchors` for X.509, a [`Pin`] or a [`Psk`] |
//! | prove who you are | an [`Identity`], and a [`SigningRequest`] to get its certificate |
//! | reconnect cheaply | [`ClientConfig::with_ticket`] |
//! | choose or add algorithms | [`group`], [`suite`] and [`Scheme`] |
//!
//! Firmware links only the groups, suites and schemes that it names. There is no early data,
//! and no older version of TLS.

#![no_std]
#![deny(clippy::indexing_slicing)]

mod alert;
mod auth;
mod buffers;
mod connection;
mod error;
pub mod group;
mod handshake;
#[cfg(feature = "hazmat")]
pub mod hazmat;
mod ids;
#[cfg(feature = "embedded-io-07")]
pub mod io;
mod kdf;
mod list;
mod record;
mod schedule;
mod seed;
pub mod suite;
mod wire;

pub use alert::Alert;
#[cfg(feature = "x509")]
pub use auth::Anchors;
pub use auth::{
    Algorithm, HandshakeKey, Identity, Peer, Pin, Psk, RequestError, Scheme, SigningRequest,
};
pub use buffers::{Buffers, FULL_RECORD_LEN, RECORD_OVERHEAD};
pub use connection::{Connection, Negotiated, Status};
pub use error::{CertificateError, ConfigError, Error, Place};
pub use handshake::{
    Client, ClientConfig, ClientRole, NoTicket, Role, Server, ServerConfig, ServerRole,
};
pub use ids::{GroupId, SchemeId, SuiteId};
