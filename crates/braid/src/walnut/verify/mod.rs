//! Verifying: `(A, pa) * signature` must have the matrix `mat(E(digest)) x B`.

mod column;
mod key;
mod strands;

use pqmote_sig::{Context, StreamingVerifier, Verifier, VerifyError};

use self::column::Column;
pub(super) use self::column::PackedField;
pub use self::key::VerifyingKey;
pub use self::strands::{KERNEL, kernel_agrees_with_twin};
#[cfg(kernel = "thumb2")]
pub(crate) use self::{column::GF32, strands::Slots};
use super::encoder::Encoder;
use super::key_layout::ROWS;
use super::version::MessageHash;
use super::{Batch, MAX_SIGNATURE_LETTERS, PackedWord, ParameterSet, STRANDS};

impl<V: ParameterSet> VerifyingKey<'_, V> {
    /// Checks that `signature` is this key's signature of a message with this digest.
    #[inline(always)]
    pub fn verify_digest(&self, digest: &V::Digest, signature: &[u8]) -> Result<(), VerifyError> {
        self.judge(digest, signature)
    }

    /// By value, so that the key stays in a register.
    #[inline(never)]
    fn judge(self, digest: &V::Digest, signature: &[u8]) -> Result<(), VerifyError> {
        let signature = PackedWord::parse(signature, MAX_SIGNATURE_LETTERS)?;

        let signed = &mut [Column::UNSET; STRANDS + 1];
        let first = |index| self.column(Self::LAYOUT.first, index);
        strands::load(signed, first, |position| self.t_value(self.label_at(position)));
        Batch::split(signature, |letters| V::Field::cross(signed, letters));

        let encoded = &mut [Column::UNSET; STRANDS + 1];
        strands::load(encoded, Column::unit, |label| self.t_value(label));
        Encoder::run(digest.as_ref(), |letters| V::Field::cross(encoded, letters));

        let (signed, [encoded @ .., last_encoded]) =
            (strands::unload(signed), strands::unload(encoded));
        // Adds `mat(E(digest)) x B`, which must leave zero. The last row of B is 0, ..., 0, 1.
        signed[ROWS] = signed[ROWS] ^ *last_encoded;
        for (index, sum) in signed.iter_mut().enumerate() {
            let factors = self.column(Self::LAYOUT.second, index);
            for (row, column) in encoded.iter().enumerate() {
                *sum = *sum ^ column.times(factors.element(row), 1);
            }
            if *sum != Column::ZERO {
                return Err(VerifyError::Mismatch);
            }
        }
        Ok(())
    }
}

impl<V: ParameterSet> Verifier for VerifyingKey<'_, V> {
    fn verify_with_context(
        &self,
        message: &[u8],
        signature: &[u8],
        context: Context<'_>,
    ) -> Result<(), VerifyError> {
        context.require_empty(VerifyError::ContextUnsupported)?;
        self.verify_digest(&V::digest(message), signature)
    }
}

impl<V: ParameterSet> StreamingVerifier for VerifyingKey<'_, V> {
    type Verification<'a>
        = Verification<'a, V>
    where
        Self: 'a;

    /// Checks the signature's form, so that a malformed one is refused before the message comes.
    fn begin_with_context<'a>(
        &'a self,
        signature: &'a [u8],
        context: Context<'_>,
    ) -> Result<Verification<'a, V>, VerifyError> {
        context.require_empty(VerifyError::ContextUnsupported)?;
        PackedWord::parse(signature, MAX_SIGNATURE_LETTERS)?;
        Ok(Verification { key: *self, signature: Some(signature), hash: V::Hash::start() })
    }
}

/// A verification of a well-formed signature, waiting for its message.
#[must_use = "only `finish` gives a verdict"]
pub struct Verification<'a, V: ParameterSet> {
    key: VerifyingKey<'a, V>,
    /// Taken by `finish`.
    signature: Option<&'a [u8]>,
    hash: V::Hash,
}

pqmote_core::opaque_debug!([V: ParameterSet] Verification<'_, V>);

impl<V: ParameterSet> pqmote_sig::Verification for Verification<'_, V> {
    type Error = VerifyError;

    fn update(&mut self, chunk: &[u8]) {
        self.hash.absorb(chunk);
    }

    fn finish(&mut self) -> Result<(), VerifyError> {
        let signature = self.signature.take().ok_or(VerifyError::AlreadyFinished)?;
        self.key.verify_digest(&self.hash.end().into(), signature)
    }
}
