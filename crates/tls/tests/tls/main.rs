//! TLS against itself, against a meddler and against rustls. xtask runs it against OpenSSL.

mod certificates;
mod connection;
mod handshakes;
mod keys;
mod support;
