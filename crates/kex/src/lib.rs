//! The key-exchange interface that every pqmote scheme implements.
//!
//! ```text
//! initiator                               responder
//! offer(rng)            --- offer -->     reply(offer, rng) = shared secret
//! finish(secret, reply) <-- reply ---
//!   = shared secret
//! ```
//!
//! For a KEM, the offer is the encapsulation key and the reply is the ciphertext. No scheme here
//! authenticates the peer: sign the two messages, and bind them into the keys that you derive.
//!
//! | To | Use |
//! | --- | --- |
//! | agree on one secret | [`KeyExchange`] |
//! | take many replies to one offer, with a CCA-secure scheme | [`Reusable`] |
//! | implement a scheme | the checks in [`scheme`] |

#![no_std]

mod error;
mod exchange;
#[cfg(feature = "kem-03")]
pub mod kem_03;
pub mod scheme;
mod shared;

pub use error::Error;
pub use exchange::{KeyExchange, Reusable};
pub use rand_core::TryCryptoRng;
pub use shared::SharedSecret;
