//! Falcon. The command signs in the padded form by default, and verifies either.

use std::marker::PhantomData;

use anyhow::Result;
use pqmote::falcon::{Form, ParameterSet, SigningKey, VerifyingKey};
use pqmote::sig::{Context, FormatError, StreamingVerifier};

use super::{LONGEST_IN_MEMORY, Particulars, Stored, sign_in_memory};
use crate::message::Message;

pub struct Falcon<P>(pub PhantomData<fn(P)>);

impl<P: ParameterSet> Stored for Falcon<P> {
    type Key = SigningKey<P>;

    fn verifier_of<'k>(
        signature: &[u8],
        key: &'k [u8],
    ) -> Result<VerifyingKey<'k, P>, FormatError> {
        VerifyingKey::new(key, Form::of::<P>(signature))
    }
}

impl<P: ParameterSet> Particulars for Falcon<P> {
    fn signature_len(&self) -> usize {
        P::PADDED_SIGNATURE_LEN
    }

    fn fits_signature(&self, raw: &[u8]) -> bool {
        // Any key of the set checks a signature's form.
        let key = self.standard_public_key(&vec![0; P::PUBLIC_KEY_LEN - 1]);
        VerifyingKey::<P>::new(&key, Form::of::<P>(raw)).is_ok_and(|key| key.begin(raw).is_ok())
    }

    fn sign(&self, secret: &[u8], message: &mut Message, context: Context<'_>) -> Result<Vec<u8>> {
        sign_in_memory(Self::decode(secret)?, message, context)
    }

    /// Some certificates leave out the key's header. That is log n, and 14 n bits follow it.
    fn standard_public_key(&self, raw: &[u8]) -> Vec<u8> {
        let header = ((P::PUBLIC_KEY_LEN - 1) * 8 / 14).ilog2() as u8;
        (raw.len() == P::PUBLIC_KEY_LEN - 1)
            .then_some(header)
            .into_iter()
            .chain(raw.iter().copied())
            .collect()
    }

    fn longest_message(&self) -> Option<usize> {
        Some(LONGEST_IN_MEMORY)
    }
}

/// The padding is zeros, and a signature's own last byte has the bit that ends its last coefficient.
pub fn without_padding(padded: &[u8]) -> &[u8] {
    &padded[..padded.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)]
}
