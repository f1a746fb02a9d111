//! A clock and Ethernet for embassy: on mps2-an386, or with the feature `an505` on mps2-an505.

#![no_std]

pub mod clock;
mod lan9118;

pub use lan9118::Lan9118;
