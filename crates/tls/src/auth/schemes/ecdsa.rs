//! ECDSA's signatures in DER (RFC 3279, section 2.2.3). On our curves, every length is one byte.

use pqmote_core::bytes;
use pqmote_sig::FormatError;

const SEQUENCE: u8 = 0x30;
const INTEGER: u8 = 2;

/// r and s, in half of `LEN` bytes each. Only DER's one encoding of them is taken.
pub fn from_der<const LEN: usize>(der: &[u8]) -> Result<[u8; LEN], FormatError> {
    let mut pair = [0; LEN];
    read(der, &mut pair).map(|()| pair).ok_or(FormatError::NotCanonical)
}

fn read(der: &[u8], pair: &mut [u8]) -> Option<()> {
    let (mut numbers, []) = element(SEQUENCE, der)? else { return None };
    for out in pair.chunks_mut(pair.len() / 2) {
        let (number, rest) = element(INTEGER, numbers)?;
        let digits = match number {
            [0, digits @ ..] if *digits.first()? >= 0x80 => digits,
            [1..0x80, ..] => number,
            _ => return None,
        };
        let zeros = out.len().checked_sub(digits.len())?;
        bytes::copy(out.get_mut(zeros..)?, digits);
        numbers = rest;
    }
    numbers.is_empty().then_some(())
}

/// The content of the first element, and what follows it.
fn element(tag: u8, der: &[u8]) -> Option<(&[u8], &[u8])> {
    let [actual, len @ ..0x80, rest @ ..] = der else { return None };
    rest.split_at_checked((*len).into()).filter(|_| *actual == tag)
}

/// Rewrites r and s, the first 64 bytes of `signature`, in DER. Returns the new length.
#[cfg(feature = "p256")]
pub fn to_der(signature: &mut [u8]) -> Option<usize> {
    let (pair, mut len) = (*signature.first_chunk::<64>()?, 2);
    for number in pair.chunks(32) {
        let digits = number.get(number.iter().position(|&byte| byte != 0)?..)?;
        let sign = usize::from(*digits.first()? >= 0x80);
        let out = signature.get_mut(len..len + 2 + sign + digits.len())?;
        bytes::copy(out, &[INTEGER, (sign + digits.len()) as u8, 0]);
        bytes::copy(out.get_mut(2 + sign..)?, digits);
        len += out.len();
    }
    bytes::copy(signature, &[SEQUENCE, len as u8 - 2]);
    Some(len)
}

#[cfg(all(test, feature = "p256"))]
#[expect(clippy::indexing_slicing, reason = "a test may panic")]
mod tests {
    use p256::ecdsa::Signature;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(pqmote_testkit::seeded(512))]

        #[test]
        fn it_agrees_with_rustcrypto(mut pair: [u8; 64], zeros in (0..31_usize, 0..3_usize), at: usize, byte: u8) {
            pair[..zeros.0].fill(0);
            pair[32..32 + zeros.1].fill(0);
            let theirs = Signature::from_slice(&pair).unwrap().to_der();
            let mut der = [&pair[..], &[0; 8]].concat();
            let len = to_der(&mut der).unwrap();
            der.truncate(len);
            prop_assert_eq!(&der[..], theirs.as_bytes());
            prop_assert_eq!(from_der(&der), Ok(pair));

            // The headers are near the start.
            der[at % len.min(12)] = byte;
            let ours = from_der::<64>(&der).ok().and_then(|it| Signature::from_slice(&it).ok());
            prop_assert_eq!(ours, Signature::from_der(&der).ok());
        }
    }
}
