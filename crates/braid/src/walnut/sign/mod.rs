//! Key generation and signing. None of it is constant-time.

mod cloak;
mod dice;
mod private_key;
mod public_key;
mod signing_key;
mod workspace;

pub use private_key::{KeyError, PrivateKey};
pub use public_key::PublicKey;
pub use signing_key::{SignError, Signing, SigningKey};
pub use workspace::{
    Nist128Workspace, Nist256Workspace, SingleBraidWorkspace, Statistics, Workspace,
};
