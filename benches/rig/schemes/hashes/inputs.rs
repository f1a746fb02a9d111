//! The inputs of the hashes' programs.

use pqmote_runtime::input;

input! {
    pub struct Hashing<'a> {
        pub message: &'a [u8],
        pub digest: &'a [u8],
    }
}

input! {
    /// The kernels that the libraries must have chosen.
    pub struct SelfTest<'a> {
        pub sha256_kernel: &'a [u8],
        pub has_dsp: bool,
    }
}
