//! An LMS public key whose hash is known only at run time.

use anyhow::Result;
use pqmote::lms::{Form, KeyInfo, VerifyingKey};
use pqmote::sig::{Context, FormatError};

use super::with_hash;
use crate::message::{Message, Verdict};

#[derive(Clone, PartialEq)]
pub struct PublicKey {
    bytes: Vec<u8>,
    pub form: Form,
    pub info: KeyInfo,
}

impl PublicKey {
    pub fn new(bytes: &[u8], form: Form) -> Result<Self, FormatError> {
        Ok(Self { info: KeyInfo::parse(bytes, form)?, bytes: bytes.into(), form })
    }

    /// Takes either form. Their lengths differ, so no key is both.
    pub fn from_raw(bytes: &[u8]) -> Result<Self, FormatError> {
        Self::new(bytes, Form::Hss).or_else(|as_hss| {
            // Of the two causes, the one that got past the type codes is the true one.
            Self::new(bytes, Form::Bare)
                .map_err(|as_bare| if is_about_the_length(as_bare) { as_bare } else { as_hss })
        })
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The top tree's own key, which is the same in both forms.
    pub fn tree_key(&self) -> &[u8] {
        &self.bytes[if self.form == Form::Hss { 4 } else { 0 }..]
    }

    /// The verdict, unless the message cannot be read.
    pub fn verify(
        &self,
        message: &mut Message,
        signature: &[u8],
        context: Context<'_>,
    ) -> Result<Verdict> {
        with_hash!(self.info.hash, |hash| {
            message.verify(&VerifyingKey::new(hash, &self.bytes, self.form)?, signature, context)
        })
    }
}

pub fn is_about_the_length(error: FormatError) -> bool {
    matches!(error, FormatError::Truncated | FormatError::TrailingBytes)
}
