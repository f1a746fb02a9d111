//! Reading and checking a public key where it lies.

use core::marker::PhantomData;

use pqmote_sig::FormatError;

use super::column::{Column, PackedField};
use crate::field::Field;
use crate::walnut::key_layout::{
    LABEL_BITS, Layout, ROWS, matrix_bits, nist_header, padding_bits, read_bits,
};
use crate::walnut::{STRANDS, Version};

/// A checked public key, read where it lies.
///
/// It verifies through [`Verifier`](pqmote_sig::Verifier) and
/// [`StreamingVerifier`](pqmote_sig::StreamingVerifier), or with
/// [`verify_digest`](Self::verify_digest).
#[derive(Debug, Clone, Copy)]
pub struct VerifyingKey<'k, V> {
    bytes: &'k [u8],
    version: PhantomData<V>,
}

impl<'k, V: Version> VerifyingKey<'k, V> {
    pub(super) const LAYOUT: Layout = Layout::of::<V>();

    /// Checks the length, the header, the padding, the T-values, the permutation and the matrices.
    #[inline]
    pub fn new(bytes: &'k [u8]) -> Result<Self, FormatError> {
        let key = Self { bytes, version: PhantomData };
        key.check()?;
        Ok(key)
    }

    /// Its encoding.
    pub const fn as_bytes(&self) -> &'k [u8] {
        self.bytes
    }

    #[inline(never)]
    fn check(self) -> Result<(), FormatError> {
        if self.bytes.len() < V::PUBLIC_KEY_LEN {
            return Err(FormatError::Truncated);
        }
        if V::HAS_TWO_SECRETS && self.bytes.first_chunk() != Some(&nist_header::<V>()) {
            return Err(FormatError::UnknownType);
        }
        if self.bytes.len() > V::PUBLIC_KEY_LEN {
            return Err(FormatError::TrailingBytes);
        }

        let padding = padding_bits::<V>();
        let is_padded_up_to = |end: usize| read_bits(self.bytes, end - padding, padding) == 0;
        if !is_padded_up_to(8 * V::PUBLIC_KEY_LEN)
            || V::HAS_TWO_SECRETS && !is_padded_up_to(Self::LAYOUT.permutation)
        {
            return Err(FormatError::NonZeroPadding);
        }

        let mut labels = 0_u32;
        for index in 0..STRANDS {
            if self.t_value(index) == 0 {
                return Err(FormatError::ZeroTValue);
            }
            labels |= 1 << self.label_at(index);
        }
        if labels != (1 << STRANDS) - 1 {
            return Err(FormatError::NotAPermutation);
        }

        self.check_matrix(Self::LAYOUT.first)?;
        if V::HAS_TWO_SECRETS {
            self.check_matrix(Self::LAYOUT.second)?;
        }
        Ok(())
    }

    /// With its last row 0, ..., 0, 1, a matrix is invertible if its first seven columns are
    /// independent. Gaussian elimination, a column at a time, shows that.
    #[inline]
    fn check_matrix(self, matrix: usize) -> Result<(), FormatError> {
        let (bits, order) = (V::Field::BITS, V::Field::ORDER);
        if read_bits(self.bytes, matrix + matrix_bits::<V>() - bits, bits) != 1 {
            return Err(FormatError::WrongLastRow);
        }
        let element = |packed: u64, shift: u32| ((packed >> shift) as u32 & order) as u8;

        // Each with the place of its first non-zero element, where all later ones are zero.
        let mut pivots = heapless::Vec::<(Column<V::Field>, u32), ROWS, u8>::new();
        for index in 0..ROWS {
            let mut column = self.column(matrix, index);
            for (pivot, shift) in pivots.iter().map(|(pivot, shift)| (*pivot, *shift)) {
                let entry = element(column.packed(), shift);
                if entry != 0 {
                    let divisor = element(pivot.packed(), shift);
                    let log = (V::Field::log(entry) + order - V::Field::log(divisor)) % order;
                    column = column ^ V::Field::scale(pivot, log);
                }
            }
            let shift = column.packed().trailing_zeros() / bits as u32 * bits as u32;
            if column == Column::ZERO || pivots.push((column, shift)).is_err() {
                return Err(FormatError::SingularMatrix);
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn t_value(self, label: usize) -> u8 {
        self.field(Self::LAYOUT.t_values + label * V::Field::BITS, V::Field::BITS)
    }

    #[inline(always)]
    pub(super) fn label_at(self, position: usize) -> usize {
        self.field(Self::LAYOUT.permutation + position * LABEL_BITS, LABEL_BITS).into()
    }

    #[inline(never)]
    fn field(self, offset: usize, width: usize) -> u8 {
        read_bits(self.bytes, offset, width)
    }

    /// A column of the matrix that starts at bit `matrix`.
    #[inline(never)]
    pub(super) fn column(self, matrix: usize, index: usize) -> Column<V::Field> {
        let bits = V::Field::BITS;
        // A row is a whole number of bytes, so only the byte differs from row to row.
        let (offset, row_len) = (matrix + index * bits, STRANDS * bits / 8);
        let Some(bytes) = self.bytes.get(offset / 8..offset / 8 + (ROWS - 1) * row_len + 2) else {
            return Column::ZERO;
        };
        let element = |row: usize| read_bits(&bytes[row * row_len..][..2], offset % 8, bits);
        Column::from_packed(
            (0..ROWS).rfold(0, |later, row| later << bits | u64::from(element(row))),
        )
    }
}
