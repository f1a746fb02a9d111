//! The signature schemes, and their keys as types. Nothing here knows a file.

pub mod lms;
mod public_key;
pub mod stateless;
mod table;

pub use public_key::PublicKey;
pub use table::{Algorithm, Container, P256, SCHEMES, Scheme, StatelessKey};
