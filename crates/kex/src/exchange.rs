use core::fmt::Debug;

use rand_core::TryCryptoRng;

use crate::{Error, SharedSecret};

/// A key exchange in two messages of fixed length.
///
/// Messages are read where they lie and written to the front of the caller's buffer, which may be
/// longer than needed. After an error, do not send the buffer: it may hold part of a message.
///
/// ML-KEM and X25519 wipe the stack that they use, and a hybrid wipes what it adds. NewHope and the
/// research schemes do not: wrap their calls in `wipe_stack_after`.
pub trait KeyExchange {
    /// The bytes in the first message.
    const OFFER_LEN: usize;
    /// The bytes in the second message.
    const REPLY_LEN: usize;
    /// The bytes in the shared secret, at most [`SharedSecret::MAX_LEN`].
    const SHARED_LEN: usize;

    /// What the initiator keeps between the messages. It is wiped on drop, prints no secret and is
    /// not `Clone`.
    ///
    /// A move in your code can leave a copy that nothing wipes, so schemes keep a short seed where they can.
    type Secret: Debug;

    /// Starts an exchange: returns the initiator's secret, and the part of `out` to send.
    fn offer<'o, R: TryCryptoRng + ?Sized>(
        rng: &mut R,
        out: &'o mut [u8],
    ) -> Result<(Self::Secret, &'o [u8]), Error>;

    /// Answers an offer: returns the shared secret, and the part of `out` to send back.
    fn reply<'o, R: TryCryptoRng + ?Sized>(
        offer: &[u8],
        rng: &mut R,
        out: &'o mut [u8],
    ) -> Result<(SharedSecret, &'o [u8]), Error>;

    /// Ends an exchange and uses up its secret, also after an error.
    ///
    /// `Ok` does not mean that the reply was genuine: an altered one usually gives a secret that
    /// the responder does not have.
    fn finish(secret: Self::Secret, reply: &[u8]) -> Result<SharedSecret, Error>;
}

/// A scheme that withstands chosen ciphertexts (IND-CCA), so that one secret may take any number of
/// replies. With any other scheme, crafted replies would reveal the secret.
pub trait Reusable: KeyExchange {
    /// Makes the checks of an offer that [`reply`](KeyExchange::reply) makes, before it is stored.
    fn check_offer(offer: &[u8]) -> Result<(), Error>;

    /// As [`finish`](KeyExchange::finish), but keeps the secret.
    fn finish_reusing(secret: &Self::Secret, reply: &[u8]) -> Result<SharedSecret, Error>;
}
