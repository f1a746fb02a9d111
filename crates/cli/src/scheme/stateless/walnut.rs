//! WalnutDSA, which is broken.

use std::marker::PhantomData;

use anyhow::Result;
use getrandom::SysRng;
use pqmote::braid::group::PackedWord;
use pqmote::braid::walnut::{
    MAX_SIGNATURE_LETTERS, Nist256Workspace, ParameterSet, PrivateKey, STRANDS, SigningKey,
    VerifyingKey,
};
use pqmote::sig::{Context, FormatError};

use super::{Operations, Secret, sign_streaming};
use crate::message::{Message, Verdict};

pub struct Walnut<V>(pub PhantomData<fn(V)>);

impl<V: ParameterSet> Operations for Walnut<V> {
    fn signature_len(&self) -> usize {
        Nist256Workspace::MAX_SIGNATURE_LEN
    }

    fn fits_signature(&self, raw: &[u8]) -> bool {
        PackedWord::<STRANDS>::parse(raw, MAX_SIGNATURE_LETTERS).is_ok()
    }

    fn public_key_lens(&self) -> &[usize] {
        &[V::PUBLIC_KEY_LEN]
    }

    fn check_public_key(&self, raw: &[u8]) -> Result<(), FormatError> {
        VerifyingKey::<V>::new(raw).map(drop)
    }

    fn generate(&self) -> Result<Secret> {
        Ok(Secret::new(PrivateKey::<V>::generate(&mut SysRng)?.expose().into()))
    }

    fn public_key(&self, secret: &[u8]) -> Result<Vec<u8>> {
        Ok(PrivateKey::<V>::from_bytes(secret)?.public_key().as_bytes().into())
    }

    fn sign(&self, secret: &[u8], message: &mut Message, context: Context<'_>) -> Result<Vec<u8>> {
        let (key, mut workspace) = (PrivateKey::<V>::from_bytes(secret)?, Nist256Workspace::new());
        sign_streaming(SigningKey::new(&key, &mut workspace), message, context)
    }

    fn verify(
        &self,
        key: &[u8],
        message: &mut Message,
        signature: &[u8],
        context: Context<'_>,
    ) -> Result<Verdict> {
        message.verify(&VerifyingKey::<V>::new(key)?, signature, context)
    }

    fn warning(&self) -> Option<&'static str> {
        Some("WalnutDSA is broken: forgeries take seconds to minutes. Use it for study only")
    }
}
