//! Verifying RSA signatures (RFC 8017). **A quantum computer breaks RSA:** it is here for the
//! certificates of today's servers.
//!
//! The `rsa` crate needs an allocator. Every value here is public.

use core::iter::repeat_n;

use pqmote_bignum::rsa::raise;

use crate::{FormatError, Sha2, VerifyError};

const MIN_BITS: usize = 2048;
const MAX_BITS: usize = 4096;

/// Room for a number that is below the modulus.
type Block = [u8; MAX_BITS / 8];

/// A public key of 2,048 to 4,096 bits, read where it lies.
#[derive(Debug, Clone, Copy)]
pub struct VerifyingKey<'a> {
    /// Big-endian and odd, with no leading zero.
    modulus: &'a [u8],
    bits: usize,
    exponent: u32,
}

impl<'a> VerifyingKey<'a> {
    /// Both numbers are big-endian, and may have leading zeros. The exponent is from 3 to 2^32 - 1.
    pub fn new(modulus: &'a [u8], exponent: &[u8]) -> Result<Self, FormatError> {
        let (modulus, exponent) = (without_zeros(modulus), without_zeros(exponent));
        let bits =
            modulus.first().map_or(0, |top| 8 * modulus.len() - top.leading_zeros() as usize);
        if !(MIN_BITS..=MAX_BITS).contains(&bits) || exponent.len() > 4 {
            return Err(FormatError::UnsupportedKeySize);
        }
        let exponent = exponent.iter().fold(0, |sum, &byte| sum << 8 | u32::from(byte));
        match modulus.last().is_some_and(|low| low & 1 == 1) && exponent & 1 == 1 && exponent > 1 {
            true => Ok(Self { modulus, bits, exponent }),
            false => Err(FormatError::InvalidKey),
        }
    }

    /// Verifies RSASSA-PKCS1-v1_5 (section 8.2.2).
    pub fn verify_pkcs1(
        &self,
        hash: Sha2,
        message: &[u8],
        signature: &[u8],
    ) -> Result<(), VerifyError> {
        let (block, digest) = (&mut [0; _], hash.digest(&[message]));
        let encoded = self.open(signature, block)?;
        // Section 9.2. The one right encoding is built and compared, so nothing is parsed.
        let len = hash.len as u8;
        let info = [
            0x30,
            17 + len,
            0x30,
            13,
            6,
            9,
            0x60,
            0x86,
            0x48,
            1,
            101,
            3,
            4,
            2,
            hash.arc,
            5,
            0,
            4,
            len,
        ];
        let padding = repeat_n(&0xFF, encoded.len().saturating_sub(3 + info.len() + hash.len));
        let expected = [0, 1].iter().chain(padding).chain(&[0]).chain(&info).chain(&*digest);
        verdict(expected.eq(&*encoded))
    }

    /// Verifies RSASSA-PSS (section 8.1.2), with MGF1 on `hash` and a salt as long as its digest.
    /// TLS 1.3 and public CAs allow no other parameters.
    pub fn verify_pss(
        &self,
        hash: Sha2,
        message: &[u8],
        signature: &[u8],
    ) -> Result<(), VerifyError> {
        let (block, digest) = (&mut [0; _], hash.digest(&[message]));
        let encoded = self.open(signature, block)?;
        verdict(is_pss_encoding(encoded, self.bits - 1, hash, &digest) == Some(true))
    }

    /// RSAVP1 (section 5.2.2). The result is as long as the modulus.
    fn open<'b>(&self, signature: &[u8], out: &'b mut Block) -> Result<&'b mut [u8], FormatError> {
        FormatError::expect_len(signature.len(), self.modulus.len())?;
        if signature >= self.modulus {
            return Err(FormatError::ValueOutOfRange);
        }
        let out = out.get_mut(..signature.len()).ok_or(FormatError::UnsupportedKeySize)?;
        // Most keys have the shortest length, which takes half of the stack.
        let raise = if self.bits == MIN_BITS {
            raise::<{ MIN_BITS / 128 }>
        } else {
            raise::<{ MAX_BITS / 128 }>
        };
        raise(signature, self.exponent, self.modulus, out).ok_or(FormatError::InvalidKey)?;
        Ok(out)
    }
}

fn without_zeros(mut number: &[u8]) -> &[u8] {
    while let [0, rest @ ..] = number {
        number = rest;
    }
    number
}

/// EMSA-PSS-VERIFY (section 9.1.2), for an encoding in the low `bits` of `encoded`.
fn is_pss_encoding(encoded: &mut [u8], bits: usize, hash: Sha2, digest: &[u8]) -> Option<bool> {
    let (spare, encoded) = encoded.split_at_mut_checked(encoded.len() - bits.div_ceil(8))?;
    let top_mask = 0xFF >> (8 * encoded.len() - bits);
    let (trailer, rest) = encoded.split_last_mut()?;
    let (data, salted) = rest.split_at_mut_checked(rest.len().checked_sub(hash.len)?)?;
    let is_framed = matches!(spare, [] | [0]) && *trailer == 0xBC && *data.first()? <= top_mask;

    // MGF1 (appendix B.2.1).
    for (counter, chunk) in (0..u32::MAX).zip(data.chunks_mut(hash.len.max(1))) {
        let mask = hash.digest(&[salted, &counter.to_be_bytes()]);
        chunk.iter_mut().zip(&*mask).for_each(|(byte, mask)| *byte ^= mask);
    }
    *data.first_mut()? &= top_mask;
    let (padding, salt) = data.split_at_checked(data.len().checked_sub(hash.len)?)?;
    let is_padded = without_zeros(padding) == [1];
    Some(is_framed && is_padded && *hash.digest(&[&[0; 8], digest, salt]) == *salted)
}

fn verdict(is_valid: bool) -> Result<(), VerifyError> {
    if is_valid { Ok(()) } else { Err(VerifyError::Mismatch) }
}
