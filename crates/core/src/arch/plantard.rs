//! Plantard's product for Arm's DSP extension, which ML-KEM, NewHope and Falcon share.
//!
//! Doing it on both halves of a register in five instructions is from Huang et al., "Improved
//! Plantard Arithmetic for Lattice-based Cryptography" (ePrint 2022/956).

/// Assembly that puts in `$to` the halves of `$x`, times the factors `$low` and `$high`. `$q` holds
/// the modulus, and `$offset` what the scheme adds for rounding. It overwrites `$x` and `$spare`.
#[doc(hidden)]
#[macro_export]
macro_rules! plantard_pair {
    ($to:literal, $x:literal, $low:literal, $high:literal, $spare:literal, $q:literal, $offset:literal) => {
        concat!(
            concat!("smulwb ", $spare, ", ", $low, ", ", $x, "\n"),
            concat!("smulwt ", $x, ", ", $high, ", ", $x, "\n"),
            concat!("smlabb ", $spare, ", ", $spare, ", ", $q, ", ", $offset, "\n"),
            concat!("smlabb ", $x, ", ", $x, ", ", $q, ", ", $offset, "\n"),
            concat!("pkhtb ", $to, ", ", $x, ", ", $spare, ", asr #16"),
        )
    };
}
