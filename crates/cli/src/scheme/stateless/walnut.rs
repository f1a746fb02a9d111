//! WalnutDSA, which is broken.

use std::marker::PhantomData;

use anyhow::Result;
use pqmote::braid::group::PackedWord;
use pqmote::braid::walnut::{
    MAX_SIGNATURE_LETTERS, Nist256Workspace, ParameterSet, PrivateKey, STRANDS, SigningKey,
};
use pqmote::sig::Context;

use super::{Particulars, Stored, sign_streaming};
use crate::message::Message;

pub struct Walnut<V>(pub PhantomData<fn(V)>);

impl<V: ParameterSet> Stored for Walnut<V> {
    type Key = PrivateKey<V>;
}

impl<V: ParameterSet> Particulars for Walnut<V> {
    fn signature_len(&self) -> usize {
        Nist256Workspace::MAX_SIGNATURE_LEN
    }

    fn fits_signature(&self, raw: &[u8]) -> bool {
        PackedWord::<STRANDS>::parse(raw, MAX_SIGNATURE_LETTERS).is_ok()
    }

    fn sign(&self, secret: &[u8], message: &mut Message, context: Context<'_>) -> Result<Vec<u8>> {
        let (key, mut workspace) = (Self::decode(secret)?, Nist256Workspace::new());
        sign_streaming(SigningKey::new(&key, &mut workspace), message, context)
    }

    fn warning(&self) -> Option<&'static str> {
        Some("WalnutDSA is broken: forgeries take seconds to minutes. Use it for study only")
    }
}
