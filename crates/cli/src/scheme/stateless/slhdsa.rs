//! SLH-DSA, with the keys of RFC 9909.

use std::marker::PhantomData;

use anyhow::Result;
use getrandom::SysRng;
use pqmote::sig::Context;
use pqmote::slhdsa::{ParameterSet, Pieces, SigningKey};

use super::{Particulars, Stored};
use crate::message::Message;

pub struct SlhDsa<P>(pub PhantomData<fn(P)>);

impl<P: ParameterSet> Stored for SlhDsa<P> {
    type Key = SigningKey<P>;

    /// Four sets share each length, and other schemes have it too.
    const IS_KNOWN_BY_LENGTH: bool = false;

    fn decode(secret: &[u8]) -> Result<SigningKey<P>> {
        let mut key = SigningKey::from_bytes(secret)?;
        key.in_parallel(|a, b| _ = rayon::join(a, b));
        Ok(key)
    }

    fn public_key_of(secret: &[u8]) -> Result<Vec<u8>> {
        let key = Self::decode(secret)?;
        key.check()?;
        Ok(key.public_key().as_bytes().into())
    }
}

impl<P: ParameterSet> Particulars for SlhDsa<P> {
    fn signature_len(&self) -> usize {
        P::SIGNATURE_LEN
    }

    fn sign(&self, secret: &[u8], message: &mut Message, context: Context<'_>) -> Result<Vec<u8>> {
        let (mut out, mut reading) = (vec![0; P::SIGNATURE_LEN], Ok(()));
        let read = |feed: Pieces<'_>| {
            reading = message.rewind().and_then(|()| message.stream(feed));
            reading.is_ok()
        };
        let signed =
            Self::decode(secret)?.sign_from(read, context, &mut SysRng, &mut out).map(drop);
        reading?;
        Ok(signed.map(|()| out)?)
    }

    fn has_context(&self) -> bool {
        true
    }
}
