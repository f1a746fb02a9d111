//! From bytes to typed keys and signatures, in the forms in which people keep them, and back.

pub mod certificates;
pub mod cisco;
pub mod der;
pub mod device;
pub mod encrypted;
pub mod foreign;
mod identify;
mod kind;
mod openssl_encryption;
mod pkcs12;
pub mod private_key;
pub mod public_key;
pub mod secret;
pub mod signature;
pub mod text;

pub use identify::{starts_as_envelope, starts_as_image};
pub use kind::Kind;
