//! The hashes and helpers through the public API.

mod chains;
mod hashers;
mod helpers;
