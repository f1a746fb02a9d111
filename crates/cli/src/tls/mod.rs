//! The parts of `pqmote tls probe`.

mod address;
pub mod chain;
mod client;
mod identity;
pub mod needs;
pub mod schemes;
mod visit;

pub use address::Address;
pub use client::{Setup, Trust};
pub use identity::OwnIdentity;
pub use visit::{Doubt, Failure, Visit};
