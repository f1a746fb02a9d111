//! The input of a set's program.

use pqmote_runtime::inputs::KeyGeneration;

pqmote_runtime::input! {
    pub enum Task<'a> {
        Generate { input: KeyGeneration<'a> },
        Encrypt { message: &'a [u8], key: &'a [u8], salt: &'a [u8], ciphertext: &'a [u8] },
        Decrypt { ciphertext: &'a [u8], key: &'a [u8], message: &'a [u8] },
        /// Decrypting must fail.
        Reject { ciphertext: &'a [u8], key: &'a [u8] },
        /// The Thumb-2 kernel must give the product that its twin gives.
        Multiply { sparse: &'a [u8], dense: &'a [u8] },
    }
}
