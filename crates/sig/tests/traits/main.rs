//! Toy schemes with the shapes of ML-DSA and Falcon, to show that the traits fit them.
//!
//! **They are not cryptography:** the public key is the private key.

mod mixed;
mod salted;
mod toy;
mod with_context;
