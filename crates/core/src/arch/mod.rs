//! The kernels, and the crate's only `unsafe` code. `build.rs` picks one set for the target.
//!
//! Keccak and wiping the stack have modules of their own. Every set for SHA-256 has the same items:
//!
//! - `NAME`.
//! - `sha256_compress(state, blocks)`: the compression function over each block.
//! - `sha256_chain::<N>(value, prefix, first, last)`: [`Hash::chain`](crate::hash::Hash::chain).
//!
//! x86-64 adds `sha256_chains` and `sha256_seeded_chains`, and Thumb-2 `sha256_seeded_chain`. No branch or address in them depends on the data. Each is compared
//! with `sha2`: by the self-test firmware on an emulated chip, or by a unit test on the host.

#![allow(unsafe_code)]

#[cfg(any(kernel = "rv32", kernel = "thumb2"))]
mod assembly;
mod barrier;
pub(crate) mod keccak;
#[cfg_attr(kernel = "portable", path = "portable.rs")]
#[cfg_attr(kernel = "rv32", path = "rv32.rs")]
#[cfg_attr(kernel = "thumb1", path = "thumb1.rs")]
#[cfg_attr(kernel = "thumb2", path = "thumb2.rs")]
#[cfg_attr(kernel = "x86_64", path = "x86_64/mod.rs")]
mod kernel;
#[cfg(pqmote_memcheck)]
pub(crate) mod memcheck;
mod plantard;
pub(crate) mod slot;
pub(crate) mod stack;

#[cfg(any(kernel = "rv32", kernel = "thumb2"))]
pub(crate) use assembly::{NAME, sha256_chain, sha256_compress};
pub use barrier::barrier;
#[cfg(kernel = "thumb2")]
pub(crate) use kernel::sha256_seeded_chain;
#[cfg(not(any(kernel = "rv32", kernel = "thumb2")))]
pub(crate) use kernel::{NAME, sha256_chain, sha256_compress};
#[cfg(kernel = "x86_64")]
pub(crate) use kernel::{sha256_chains, sha256_seeded_chains};

/// One table, so that a kernel's pointer into `round` runs on into `initial`.
#[repr(C)]
pub(crate) struct Sha256Constants {
    /// K, from the cube roots of the first 64 primes (FIPS 180-4, section 4.2.2).
    pub round: [u32; 64],
    /// H(0), from the square roots of the first 8 primes (section 5.3.3).
    pub initial: [u32; 8],
}

#[rustfmt::skip]
pub(crate) static SHA256: Sha256Constants = Sha256Constants {
    round: [
        0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
        0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
        0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
        0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
        0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
        0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
        0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
        0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2,
    ],
    initial: [
        0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19,
    ],
};

/// The length in bits of the input to a chain step with a value of `n` bytes.
const fn chain_input_bits(n: usize) -> usize {
    (23 + n) * 8
}

/// The same for SLH-DSA, whose step follows a whole block.
pub(crate) const fn seeded_input_bits(n: usize) -> usize {
    (64 + 22 + n) * 8
}
