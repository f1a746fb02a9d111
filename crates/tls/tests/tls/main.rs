//! TLS against itself, against a meddler and against rustls. xtask runs it against OpenSSL.

mod certificates;
mod chains;
mod cipher_unit;
mod connection;
mod framing;
mod handshakes;
#[cfg(feature = "hazmat")]
mod hazmat;
mod hostile;
mod keys;
mod meddler;
mod memory;
mod pre_shared;
mod protocols;
mod provider;
mod resumption;
mod signing_request;
mod streams;
mod support;
mod with_rustls;
mod yielding;
