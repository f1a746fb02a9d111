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
//! | hedge a post-quantum scheme with a classical one | [`Hybrid`], with [`X25519`] or, under the feature `p256`, `P256` |
//! | implement a scheme | [`KeyExchange`], with [`SharedSecret::from_fn`] |

#![no_std]

mod error;
mod exchange;
mod hybrid;
#[cfg(feature = "kem-03")]
pub mod kem_03;
#[cfg(feature = "p256")]
mod p256;
#[doc(hidden)]
pub mod scheme;
mod shared;
mod x25519;

pub use error::Error;
pub use exchange::{KeyExchange, Reusable};
pub use hybrid::{Hybrid, HybridSecret};
#[cfg(feature = "p256")]
pub use p256::{P256, P256Secret};
pub use rand_core::TryCryptoRng;
pub use shared::SharedSecret;
pub use x25519::{X25519, X25519Secret};
