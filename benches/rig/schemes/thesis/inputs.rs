//! The input of the program that repeats one side of a handshake.

use pqmote_runtime::input;

input! {
    /// A key exchange, and the scheme of the server's raw public key.
    #[derive(PartialEq)]
    pub enum Suite {
        X25519P256,
        Param1Tts,
        Param1Rainbow,
        Param3Tts,
        Param3Rainbow,
    }
}

input! {
    pub struct Recording<'a> {
        pub suite: Suite,
        pub is_client: bool,
        /// What the other side sent.
        pub received: &'a [u8],
        /// The server's.
        pub public_key: &'a [u8],
        /// A client gets none.
        pub private_key: &'a [u8],
        pub random: &'a [u8],
        /// What this side must send.
        pub sent: &'a [u8],
    }
}
