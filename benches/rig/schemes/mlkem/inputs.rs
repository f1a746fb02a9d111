//! The inputs of the ML-KEM programs.

use pqmote_runtime::input;
use pqmote_runtime::inputs::Decapsulation;

input! {
    pub struct Encapsulation<'a> {
        pub key: &'a [u8],
        pub random: &'a [u8],
        pub ciphertext: &'a [u8],
        pub shared: &'a [u8],
    }
}

input! {
    /// A whole exchange.
    pub struct BothSides<'a> {
        /// For the initiator, and then for the responder.
        pub random: &'a [u8],
        pub shared: &'a [u8],
    }
}

input! {
    /// The length of its key tells the parameter set.
    pub enum KnownAnswer<'a> {
        /// Only makes the offer.
        Offer { random: &'a [u8], offer: &'a [u8] },
        /// Makes the offer, and finishes with the reply.
        Initiate { random: &'a [u8], offer: &'a [u8], reply: &'a [u8], shared: &'a [u8] },
        Reply { input: Encapsulation<'a> },
        /// Replies, and only looks at whether that is refused.
        CheckOffer { offer: &'a [u8] },
        CheckExpandedKey { key: &'a [u8] },
        /// With an expanded key.
        Decapsulate { input: Decapsulation<'a> },
    }
}
