//! Falcon. The command signs in the padded form, and verifies either.

use std::marker::PhantomData;

use anyhow::Result;
use getrandom::SysRng;
use pqmote::falcon::{Form, ParameterSet, SigningKey, VerifyingKey};
use pqmote::sig::{Context, FormatError};

use super::{Container, LONGEST_IN_MEMORY, Scheme, Secret, Verdict, sign_in_memory};
use crate::input::Message;

pub struct Falcon<P> {
    pub set: PhantomData<fn(P)>,
    pub name: &'static str,
    pub tag: u8,
}

impl<P: ParameterSet> Scheme for Falcon<P> {
    fn name(&self) -> &'static str {
        self.name
    }

    fn container(&self) -> Container {
        Container::Own(self.tag)
    }

    fn signature_len(&self) -> usize {
        P::PADDED_SIGNATURE_LEN
    }

    fn fits_signature(&self, raw: &[u8]) -> bool {
        // The header is 0x30 + log n, and each of the n coefficients takes at least 9 bits.
        matches!(raw, [0x39 | 0x3A, ..])
            && (P::PADDED_SIGNATURE_LEN * 7 / 8..=P::MAX_SIGNATURE_LEN).contains(&raw.len())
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
