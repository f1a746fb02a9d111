//! Like Falcon: a salt before the message, a signature of varying length and no context string.
//! Its signer does not stream, which the traits must allow too.

use std::collections::BTreeSet;

use pqmote_core::hash::Digest;
use pqmote_sig::{
    Context, FormatError, Signer, StatelessSigner, StreamingVerifier, TryCryptoRng, Verification,
    Verifier, VerifyError,
};
use pqmote_testkit::SeededRng;

use crate::toy::{Check, SignError, Transcript, draw};

const MAX_LEN: usize = 64;

pub struct Key(pub u8);

/// From 29 to 32 bytes, so the length is known only at the end.
fn compress(digest: &Digest) -> &[u8] {
    &digest[usize::from(digest[0] % 4)..]
}

impl Signer for Key {
    type Error = SignError;

    fn max_signature_len(&self) -> usize {
        MAX_LEN
    }

    fn sign_with_context<'o, R: TryCryptoRng + ?Sized>(
        &mut self,
        message: &[u8],
        context: Context<'_>,
        rng: &mut R,
        out: &'o mut [u8],
    ) -> Result<&'o [u8], SignError> {
        if context != Context::EMPTY {
            return Err(SignError::ContextUnsupported);
        }
        let salt = draw(rng)?;
        let digest = Transcript::of(&[&salt, &[self.0], message]).finish();
        let signature = [&salt, compress(&digest)].concat();
        let out = out.get_mut(..signature.len()).ok_or(SignError::BufferTooSmall)?;
        out.copy_from_slice(&signature);
        Ok(out)
    }
}

impl StatelessSigner for Key {}

impl StreamingVerifier for Key {
    type Verification<'a> = Check<'a>;

    fn begin_with_context<'a>(
        &'a self,
        signature: &'a [u8],
        context: Context<'_>,
    ) -> Result<Check<'a>, VerifyError> {
        if context != Context::EMPTY {
            return Err(VerifyError::ContextUnsupported);
        }
        let (salt, tag) = signature.split_at_checked(32).ok_or(FormatError::Truncated)?;
        Ok(Check { transcript: Some(Transcript::of(&[salt, &[self.0]])), tag, encode: compress })
    }
}

impl Verifier for Key {
    fn verify_with_context(
        &self,
        message: &[u8],
        signature: &[u8],
        context: Context<'_>,
    ) -> Result<(), VerifyError> {
        let mut verification = self.begin_with_context(signature, context)?;
        verification.update(message);
        verification.finish()
    }
}

#[test]
fn the_returned_slice_is_the_signature_and_the_whole_buffer_is_not() {
    let (mut key, mut rng, mut lengths) = (Key(1), SeededRng::new(1), BTreeSet::new());
    for _ in 0..40 {
        let mut out = vec![0; key.max_signature_len()];
        let signature = key.sign(b"image", &mut rng, &mut out).unwrap();
        // It borrows the buffer only, so the key is free again.
        assert_eq!(key.verify(b"image", signature), Ok(()));
        let len = signature.len();
        assert_eq!(key.verify(b"image", &out).is_ok(), len == MAX_LEN);
        lengths.insert(len);
    }
    assert!(lengths.into_iter().eq(MAX_LEN - 3..=MAX_LEN));
}

#[test]
fn the_salt_comes_first_so_the_message_can_stream() {
    let (key, mut out) = (Key(1), [0; MAX_LEN]);
    let signature = Key(1).sign(b"image", &mut SeededRng::new(1), &mut out).unwrap();
    let mut verification = key.begin(signature).unwrap();
    b"image".chunks(2).for_each(|chunk| verification.update(chunk));
    assert_eq!(verification.finish(), Ok(()));
}
