//! The digits that a one-time signature signs (RFC 8554, section 4.4).

use pqmote_core::hash::Digest;

use crate::params::Width;

/// Yields each chain's number and digit: first those of the digest, then those of its checksum.
pub(crate) struct Digits<'a> {
    digest: &'a Digest,
    width: Width,
    n: usize,
    next: usize,
    checksum: u32,
}

impl<'a> Digits<'a> {
    /// The digits of the first `n` bytes of `digest`.
    #[inline]
    pub(crate) fn new(digest: &'a Digest, n: usize, width: Width) -> Self {
        Self { digest, width, n, next: 0, checksum: 0 }
    }
}

impl Iterator for Digits<'_> {
    type Item = (u16, u8);

    #[inline]
    fn next(&mut self) -> Option<(u16, u8)> {
        let (i, w, max) = (self.next, self.width.get() as usize, self.width.max_digit());
        let after = self.width.chains(self.n).checked_sub(i + 1)?;
        self.next += 1;
        let digit = if i < self.width.digest_digits(self.n) {
            let digit = self.digest[i * w / 8 % 32] >> (8 - w - i * w % 8) & max;
            self.checksum += u32::from(max - digit);
            digit
        } else {
            // Counting from the checksum's low end does the work of the standard's shift `ls`.
            (self.checksum >> (after * w)) as u8 & max
        };
        Some((i as u16, digit))
    }
}
