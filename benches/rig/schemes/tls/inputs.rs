//! The inputs of the TLS programs.

use pqmote::tls::RECORD_OVERHEAD;
use pqmote_runtime::input;

/// The server's name, which is only in certificates: every connection is to loopback.
pub const HOST: &str = "server.example";

/// A buffer for records of 1 KiB.
pub const SMALL_RECORD_LEN: usize = 1024 + RECORD_OVERHEAD;

/// A shared buffer for three ML-DSA certificates with their signature, and 1 KB more of names.
pub const LONG_CHAIN_LEN: usize = 22_528;

/// What six Ed25519 intermediates add to the handshake buffer. It is taken from the receive buffer,
/// so that the figures with and without them differ only by the stack.
pub const CLASSICAL_CHAIN_LEN: usize = 2048;

/// The client's request is this much of the reply.
pub const REQUEST_LEN: usize = 32;

input! {
    /// What a peer is judged by.
    pub struct Trust<'a> {
        /// The CA's certificate.
        pub anchor: &'a [u8],
        /// In seconds since 1970.
        pub now: u64,
    }
}

input! {
    /// A whole connection, as one side saw it.
    pub struct Recording<'a> {
        /// Its 32 random bytes.
        pub random: &'a [u8],
        /// All that the peer sent.
        pub incoming: &'a [u8],
        /// All that it must send.
        pub outgoing: &'a [u8],
        pub trust: Trust<'a>,
        pub has_small_records: bool,
        pub has_intermediates: bool,
        /// Its ML-DSA-44 key, expanded, and its certificate. Both are empty if it shows none.
        pub key: &'a [u8],
        pub certificate: &'a [u8],
        /// The application's data from the server.
        pub reply: &'a [u8],
    }
}
