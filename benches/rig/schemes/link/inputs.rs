//! The input of one end of a link.

pqmote_runtime::input! {
    pub struct Pairing<'a> {
        /// This board's address.
        pub local: &'a [u8],
        pub peer: &'a [u8],
        /// With none, this is the factory's run, which makes the board's own key.
        pub peer_key: &'a [u8],
    }
}
