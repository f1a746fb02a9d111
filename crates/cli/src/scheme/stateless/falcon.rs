//! Falcon. The command signs in the padded form, and verifies either.

use std::marker::PhantomData;

use anyhow::Result;
use getrandom::SysRng;
use pqmote::falcon::{Form, ParameterSet, SigningKey, VerifyingKey};
use pqmote::sig::{Context, FormatError, StreamingVerifier};

use super::{LONGEST_IN_MEMORY, Operations, Secret, sign_in_memory};
use crate::message::{Message, Verdict};

pub struct Falcon<P>(pub PhantomData<fn(P)>);

impl<P: ParameterSet> Operations for Falcon<P> {
    fn signature_len(&self) -> usize {
        P::PADDED_SIGNATURE_LEN
    }

    fn fits_signature(&self, raw: &[u8]) -> bool {
        // Any key of the set checks a signature's form. Its header is log n, and 14 n bits follow.
        let mut key = vec![0; P::PUBLIC_KEY_LEN];
        key[0] = ((P::PUBLIC_KEY_LEN - 1) * 8 / 14).ilog2() as u8;
        VerifyingKey::<P>::new(&key, Form::of::<P>(raw)).is_ok_and(|key| key.begin(raw).is_ok())
    }

    fn public_key_lens(&self) -> &[usize] {
        &[P::PUBLIC_KEY_LEN]
    }

    fn check_public_key(&self, raw: &[u8]) -> Result<(), FormatError> {
        VerifyingKey::<P>::new(raw, Form::Padded).map(drop)
    }

    fn generate(&self) -> Result<Secret> {
        Ok(Secret::new(SigningKey::<P>::generate(&mut SysRng, Form::Padded)?.expose().into()))
    }

    fn public_key(&self, secret: &[u8]) -> Result<Vec<u8>> {
        Ok(SigningKey::<P>::from_bytes(secret, Form::Padded)?.public_key().into())
    }

    fn sign(&self, secret: &[u8], message: &mut Message, context: Context<'_>) -> Result<Vec<u8>> {
        sign_in_memory(SigningKey::<P>::from_bytes(secret, Form::Padded)?, message, context)
    }

    fn verify(
        &self,
        key: &[u8],
        message: &mut Message,
        signature: &[u8],
        context: Context<'_>,
    ) -> Result<Verdict> {
        message.verify(&VerifyingKey::<P>::new(key, Form::of::<P>(signature))?, signature, context)
    }

    fn longest_message(&self) -> Option<usize> {
        Some(LONGEST_IN_MEMORY)
    }
}
