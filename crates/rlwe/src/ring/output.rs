use core::mem::take;

use pqmote_core::bytes;
use pqmote_core::ct::Mask;

/// Where an encoding goes, piece by piece.
pub(crate) enum Output<'a> {
    /// What is left of a buffer.
    Write(&'a mut [u8]),
    /// What is left of a ciphertext. Comparing as it goes spares decapsulation a second one.
    Compare { expected: &'a [u8], is_equal: &'a mut Mask },
}

impl Output<'_> {
    #[inline(never)]
    pub(crate) fn put(&mut self, piece: &[u8]) {
        match self {
            Self::Write(rest) => {
                let to;
                (to, *rest) = take(rest).split_at_mut_checked(piece.len()).unwrap_or_default();
                bytes::copy(to, piece);
            }
            Self::Compare { expected, is_equal } => {
                let other;
                (other, *expected) = expected.split_at_checked(piece.len()).unwrap_or_default();
                **is_equal = **is_equal & Mask::equal(piece, other);
            }
        }
    }
}
