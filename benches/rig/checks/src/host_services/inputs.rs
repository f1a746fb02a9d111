//! The input of the program that tries the host's services.

pqmote_runtime::input! {
    pub struct Echo<'a> {
        /// It stops after echoing these bytes.
        pub end: &'a [u8],
    }
}
