//! The inputs of the TLS programs.

use pqmote::tls::RECORD_OVERHEAD;
use pqmote_runtime::input;

/// The server's name, which is only in certificates: every connection is to loopback.
pub const HOST: &str = "server.example";

/// A buffer for records of 1 KiB.
pub const SMALL_RECORD_LEN: usize = 1024 + RECORD_OVERHEAD;

/// The client's request is this much of the reply.
pub const REQUEST_LEN: usize = 32;

input! {
    /// What a client judges a server by.
    pub struct Trust<'a> {
        /// The CA's certificate.
        pub anchor: &'a [u8],
        /// In seconds since 1970.
        pub now: u64,
    }
}

input! {
    /// A whole connection, as the client saw it.
    pub struct Recording<'a> {
        /// The client's 32 random bytes.
        pub random: &'a [u8],
        /// All that the server sent.
        pub incoming: &'a [u8],
        /// All that the client must send.
        pub outgoing: &'a [u8],
        pub trust: Trust<'a>,
        pub has_small_records: bool,
        /// The application's data from the server.
        pub reply: &'a [u8],
    }
}
