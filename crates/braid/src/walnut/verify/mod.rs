//! Verifying: `(A, pa) * signature` must have the matrix `mat(E(digest)) x B`.

mod column;
mod key;
mod strands;

use pqmote_sig::{Context, StreamingVerifier, Verifier, VerifyError};

use self::column::Column;
pub(super) use self::column::PackedField;
pub use self::key::VerifyingKey;
pub use self::strands::{KERNEL, kernel_agrees_with_twin};
#[cfg(thumb2)]
pub(crate) use self::{column::GF32, strands::Slots};
use super::encoder::Encoder;
use super::key_layout::ROWS;
use super::version::MessageHash;
use super::{Batch, MAX_SIGNATURE_LETTERS, PackedWord, STRANDS, Version};
use crate::field::Field;

impl<V: Version> VerifyingKey<'_, V> {
    /// Checks that `signature` is this key's signature of a message with this digest.
    #[inline]
    pub fn verify_digest(&self, digest: &V::Digest, signature: &[u8]) -> Result<(), VerifyError> {
        self.judge(digest, PackedWord::parse(signature, MAX_SIGNATURE_LETTERS)?)
    }

    #[inline(never)]
    fn judge(&self, digest: &V::Digest, signature: PackedWord<'_>) -> Result<(), VerifyError> {
        let (bits, order) = (V::Field::BITS, V::Field::ORDER);

        let mut signed = [Column::ZERO; STRANDS + 1];
        let first = |index| self.column(Self::LAYOUT.first, index);
        strands::load(&mut signed, first, |position| self.t_value(self.label_at(position)));
        Batch::split(signature, |letters| V::Field::cross(&mut signed, letters));

        let mut encoded = [Column::ZERO; STRANDS + 1];
        let unit = |index| Column::from_packed(u64::from(index < ROWS) << (index * bits));
        strands::load(&mut encoded, unit, |label| self.t_value(label));
        let mut encoder = Encoder::new();
        for index in 0..2 * digest.as_ref().len() {
            let [way, turns] =
                encoder.step(digest.as_ref()[index / 2] >> (4 - index % 2 * 4) & 0xF);
            V::Field::cross(&mut encoded, way);
            V::Field::cross(&mut encoded, turns);
        }
        V::Field::cross(&mut encoded, encoder.way_back());

        let [encoded @ .., last_encoded] = strands::unload(&mut encoded);
        for (index, signed) in strands::unload(&mut signed).iter().enumerate() {
            // The last row of B is 0, ..., 0, 1.
            let mut product = if index == ROWS { *last_encoded } else { Column::ZERO };
            let mut factors = self.column(Self::LAYOUT.second, index).packed();
            for column in encoded {
                let factor = (factors as u32 & order) as u8;
                if factor != 0 {
                    product = product ^ V::Field::scale(*column, V::Field::log(factor));
                }
                factors >>= bits;
            }
            if product != *signed {
                return Err(VerifyError::Mismatch);
            }
        }
        Ok(())
    }
}

impl<V: Version> Verifier for VerifyingKey<'_, V> {
    fn verify_with_context(
        &self,
        message: &[u8],
        signature: &[u8],
        context: Context<'_>,
    ) -> Result<(), VerifyError> {
        let signature = parse(signature, context)?;
        self.judge(&V::digest(message), signature)
    }
}

impl<V: Version> StreamingVerifier for VerifyingKey<'_, V> {
    type Verification<'a>
        = Verification<'a, V>
    where
        Self: 'a;

    fn begin_with_context<'a>(
        &'a self,
        signature: &'a [u8],
        context: Context<'_>,
    ) -> Result<Verification<'a, V>, VerifyError> {
        let signature = Some(parse(signature, context)?);
        Ok(Verification { key: *self, signature, hash: V::Hash::start() })
    }
}

fn parse<'a>(signature: &'a [u8], context: Context<'_>) -> Result<PackedWord<'a>, VerifyError> {
    match context.as_bytes() {
        [] => Ok(PackedWord::parse(signature, MAX_SIGNATURE_LETTERS)?),
        _ => Err(VerifyError::ContextUnsupported),
    }
}

/// A verification of a well-formed signature, waiting for its message.
#[must_use = "only `finish` gives a verdict"]
pub struct Verification<'a, V: Version> {
    key: VerifyingKey<'a, V>,
    /// Taken by `finish`.
    signature: Option<PackedWord<'a>>,
    hash: V::Hash,
}

impl<V: Version> pqmote_sig::Verification for Verification<'_, V> {
    type Error = VerifyError;

    fn update(&mut self, chunk: &[u8]) {
        self.hash.absorb(chunk);
    }

    fn finish(&mut self) -> Result<(), VerifyError> {
        let signature = self.signature.take().ok_or(VerifyError::AlreadyFinished)?;
        self.key.judge(&self.hash.end().into(), signature)
    }
}
