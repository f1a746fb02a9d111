//! The input of the program with known answers.

use pqmote_runtime::input;
use pqmote_runtime::inputs::{KeyGeneration, Signing, Verification};

input! {
    #[derive(PartialEq)]
    pub enum Set {
        MlDsa44,
        MlDsa65,
        MlDsa87,
    }
}

input! {
    /// The chips have none of the hashes of HashML-DSA, so most tasks start from μ.
    pub enum Task<'a> {
        /// The expanded key holds the hash of the public key, so this checks both.
        Generate { input: KeyGeneration<'a> },
        /// The message is μ. Without random bytes, the signature is the deterministic one.
        SignMu { input: Signing<'a> },
        Verify { context: &'a [u8], input: Verification<'a> },
        /// The message is μ.
        VerifyMu { input: Verification<'a> },
    }
}

input! {
    pub struct KnownAnswer<'a> {
        pub set: Set,
        pub task: Task<'a>,
    }
}
