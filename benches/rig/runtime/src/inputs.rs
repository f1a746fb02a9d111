//! The inputs that many schemes take alike.

crate::input! {
    /// A signature to check.
    pub struct Verification<'a> {
        /// The encoded public key.
        pub key: &'a [u8],
        /// The message, or its digest if the program says so.
        pub message: &'a [u8],
        /// The signature.
        pub signature: &'a [u8],
    }
}

crate::input! {
    /// A signature to make.
    pub struct Signing<'a> {
        /// The encoded private key.
        pub key: &'a [u8],
        /// The message, or its digest if the program says so.
        pub message: &'a [u8],
        /// What the generator gives.
        pub random: &'a [u8],
        /// The signature that the host made from these.
        pub signature: &'a [u8],
    }
}

crate::input! {
    /// A key to make.
    pub struct KeyGeneration<'a> {
        /// What the generator gives.
        pub random: &'a [u8],
        /// The key that the host made from that.
        pub key: &'a [u8],
    }
}

crate::input! {
    /// A ciphertext to open.
    pub struct Decapsulation<'a> {
        /// The encoded private key.
        pub key: &'a [u8],
        /// The ciphertext.
        pub ciphertext: &'a [u8],
        /// The secret that the host got from these.
        pub shared: &'a [u8],
    }
}

crate::input! {
    /// One side of a key exchange.
    pub struct Side<'a> {
        /// Whether it makes the offer. If not, it replies.
        pub is_initiator: bool,
        /// The other side's message.
        pub received: &'a [u8],
        /// What the generator gives.
        pub random: &'a [u8],
        /// The message that it must send.
        pub sent: &'a [u8],
        /// The secret that it must get.
        pub shared: &'a [u8],
    }
}
