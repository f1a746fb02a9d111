//! The signature traits that every pqmote scheme implements.
//!
//! | To | Use |
//! | --- | --- |
//! | verify a message in memory, also through `&dyn` | [`Verifier`] |
//! | verify a message that arrives in pieces | [`StreamingVerifier`], then [`Verification`] |
//! | sign a message in memory | [`Signer`] |
//! | sign a message that arrives in pieces | [`StreamingSigner`], then [`Signing`] |
//!
//! The key decides the algorithm and its parameters; a signature never does.

#![no_std]

mod context;
mod error;
mod sign;
mod verify;

pub use context::{Context, ContextTooLong};
pub use error::{FormatError, VerifyError};
pub use rand_core::TryCryptoRng;
pub use sign::{NoRng, NoRngError, Signer, Signing, StatelessSigner, StreamingSigner};
pub use verify::{StreamingVerifier, Verification, Verifier};
