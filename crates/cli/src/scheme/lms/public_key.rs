//! An LMS public key whose hash is known only at run time.

use anyhow::Result;
use pqmote::lms::{Form, KeyInfo, SignatureInfo, VerifyingKey};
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

    /// A signature by one tree is the same in both forms, but for a count of zero at HSS's start
    /// (RFC 8554, section 6.2). The two differ in length, so none can be read as both.
    pub fn converted(&self, signature: &[u8]) -> Option<Vec<u8>> {
        let has_form = |form| SignatureInfo::parse(signature, form).is_ok();
        match self.form {
            _ if self.info.level_count != 1 || has_form(self.form) => None,
            Form::Hss => has_form(Form::Bare).then(|| [&[0; 4], signature].concat()),
            Form::Bare => {
                signature.strip_prefix(&[0; 4]).filter(|_| has_form(Form::Hss)).map(Vec::from)
            }
        }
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
