//! The GF(31) schemes of PQ-PolarSSL (Chang, Chen, Wu and Yang, SOCA 2014).
//!
//! ```text
//! x = Si^-1 w - sc            z = Ti^-1 F(x) - tc            signature = w
//! ```
//!
//! Public keys and signatures have five bits an element, least significant first. Private keys have
//! a byte an element.

mod dice;
mod digits;
mod inverse;
mod private;
mod rainbow;
mod tts;
mod verify;

pub(crate) use digits::{large_target, small_target};
pub use private::Affine;
pub use rainbow::Dense;
pub use tts::Sparse;
pub(crate) use verify::{accepts, check_signature};

/// The sets that sign.
const VINEGARS: usize = 24;
const OILS: usize = 20;
const VARIABLES: usize = VINEGARS + 2 * OILS;
const EQUATIONS: usize = 2 * OILS;

pub(crate) const fn packed_len(elements: usize) -> usize {
    (5 * elements).div_ceil(8)
}
