//! Keccak-f1600.

mod portable;
pub(crate) use portable::permute;
