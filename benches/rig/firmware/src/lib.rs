//! What the firmware programs share: start-up, their input, the log and the meters.
//!
//! Nothing here or in a program defines an allocator, so anything that needed one would not link.

#![no_std]

pub mod arch;
#[cfg(feature = "lms-device")]
pub mod array_flash;
#[cfg(not(feature = "footprint"))]
mod board;
#[cfg_attr(feature = "footprint", path = "footprint.rs")]
pub mod harness;
#[cfg(all(feature = "host", not(feature = "footprint")))]
pub mod host;
#[cfg(not(feature = "footprint"))]
mod input;
pub mod keccak;
pub mod kex;
pub mod lms;
#[cfg(not(feature = "footprint"))]
pub mod meter;
pub mod mldsa;
pub mod mlkem;
pub mod multivariate;
pub mod ntru;
#[cfg(all(feature = "residue", not(feature = "footprint")))]
pub mod residue;
pub mod rlwe;
#[cfg(feature = "tls")]
pub mod tls;
#[cfg(feature = "no-panic")]
pub mod unknown;
#[cfg(all(feature = "update", not(feature = "footprint")))]
pub mod update;
pub mod walnut;

/// Makes a program of `fn operation(fields: &[&[u8]; N]) -> Result<(), impl defmt::Format>`.
///
/// It runs the operation on every `N` fields of the input, and logs each verdict with its cost.
#[macro_export]
macro_rules! program {
    ($operation:expr) => {
        #[$crate::arch::entry]
        fn main() -> ! {
            $crate::harness::run($operation)
        }
    };
}

/// As [`program!`], for an operation that also takes an output, which the stack meter leaves out.
#[macro_export]
macro_rules! program_with_output {
    ($type:ty = $empty:expr, $operation:expr) => {
        static OUT: $crate::arch::Lent<$type> = $crate::arch::Lent::empty();

        #[$crate::arch::entry]
        fn main() -> ! {
            OUT.lend(&mut $empty, || {
                $crate::harness::run(|fields| OUT.with(|out| $operation(fields, out)))
            })
        }
    };
}
