//! The operation of the Ring-LWE programs: one whole side of an exchange, with both messages in RAM.

use core::hint::black_box;

use pqmote::kex::{Error, KeyExchange, SharedSecret, scheme};
use rand_core::{TryCryptoRng, TryRng, utils};

/// Why a sample was refused.
#[derive(defmt::Format)]
pub enum Refusal {
    /// The scheme returned an error.
    Scheme(Error),
    /// The message to send is not the expected one.
    Message,
    /// The shared secret is not the expected one.
    SharedSecret,
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::Scheme(error)
    }
}

/// Refuses any other secret than `expected`.
pub fn expect_shared(shared: &SharedSecret, expected: &[u8]) -> Result<(), Refusal> {
    if shared.expose() == expected { Ok(()) } else { Err(Refusal::SharedSecret) }
}

/// Plays the initiator if `role` is `I`, else the responder.
pub fn side<K: KeyExchange, const OFFER_LEN: usize, const REPLY_LEN: usize>(
    [role, received, random, sent, expected]: &[&[u8]; 5],
) -> Result<(), Refusal> {
    let (mut offer, mut reply, mut rng) = ([0; OFFER_LEN], [0; REPLY_LEN], Recorded(random));
    // Both buffers are there from start to end, whatever the optimiser could prove.
    let (offer, reply) = black_box((&mut offer[..], &mut reply[..]));
    let (shared, message) = if *role == b"I" {
        let (secret, offer) = K::offer(&mut rng, offer)?;
        (K::finish(secret, receive(reply, received)?)?, offer)
    } else {
        K::reply(receive(offer, received)?, &mut rng, reply)?
    };
    if message != *sent {
        return Err(Refusal::Message);
    }
    expect_shared(&shared, expected)
}

/// Makes a program of [`side`] for a scheme.
#[macro_export]
macro_rules! side_program {
    ($scheme:ty) => {
        use pqmote::kex::KeyExchange;
        $crate::program!(
            $crate::rlwe::side::<$scheme, { <$scheme>::OFFER_LEN }, { <$scheme>::REPLY_LEN }>
        );
    };
}

fn receive<'a>(buffer: &'a mut [u8], message: &[u8]) -> Result<&'a [u8], Error> {
    let buffer = scheme::reserve(buffer, message.len())?;
    buffer.copy_from_slice(message);
    Ok(buffer)
}

/// The random bytes that the host used.
struct Recorded<'a>(&'a [u8]);

impl TryRng for Recorded<'_> {
    type Error = Error;

    fn try_next_u32(&mut self) -> Result<u32, Error> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Error> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Error> {
        bytes.copy_from_slice(self.0.split_off(..bytes.len()).ok_or(Error::RngFailed)?);
        Ok(())
    }
}

impl TryCryptoRng for Recorded<'_> {}
