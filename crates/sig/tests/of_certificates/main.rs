//! RSA and P-384, against signatures by OpenSSL.

use num_bigint::BigUint;
use pqmote_sig::{FormatError, Sha2, VerifyError, p384, rsa};

const MESSAGE: &[u8] = b"pqmote";
const HASHES: [(&str, Sha2); 3] =
    [("256", Sha2::SHA_256), ("384", Sha2::SHA_384), ("512", Sha2::SHA_512)];

#[derive(Clone)]
struct Vector {
    padding: &'static str,
    hash: &'static str,
    key: Vec<u8>,
    exponent: Vec<u8>,
    signature: Vec<u8>,
}

fn vectors(scheme: &str) -> Vec<Vector> {
    let parse = |line: &'static str| {
        let words: Vec<_> = line.split(' ').collect();
        let [key, exponent, signature] =
            [3, 4, 5].map(|at| hex::decode(words[at]).unwrap_or_default());
        Vector { padding: words[1], hash: words[2], key, exponent, signature }
    };
    include_str!("signatures.txt")
        .lines()
        .filter(|line| line.starts_with(scheme))
        .map(parse)
        .collect()
}

impl Vector {
    fn verify(&self, message: &[u8]) -> Result<(), VerifyError> {
        let hash = HASHES.iter().find(|it| it.0 == self.hash).unwrap().1;
        let rsa = rsa::VerifyingKey::new(&self.key, &self.exponent);
        match self.padding {
            "pkcs1" => rsa?.verify_pkcs1(hash, message, &self.signature),
            "pss" => rsa?.verify_pss(hash, message, &self.signature),
            _ => p384::VerifyingKey::new(&self.key)?.verify(hash, message, &self.signature),
        }
    }
}

#[test]
fn a_signature_holds_only_for_its_message_hash_and_padding() {
    let all = [vectors("rsa"), vectors("p384")].concat();
    assert_eq!(all.len(), 15);
    for vector in all {
        assert_eq!(vector.verify(MESSAGE), Ok(()));
        assert_eq!(vector.verify(b"other"), Err(VerifyError::Mismatch));
        let hash = if vector.hash == "256" { "512" } else { "256" };
        assert_eq!(Vector { hash, ..vector.clone() }.verify(MESSAGE), Err(VerifyError::Mismatch));
        if vector.padding != "-" {
            let padding = if vector.padding == "pss" { "pkcs1" } else { "pss" };
            assert_eq!(Vector { padding, ..vector }.verify(MESSAGE), Err(VerifyError::Mismatch));
        }
    }
}

fn in_256_bytes(number: BigUint) -> Vec<u8> {
    let bytes = number.to_bytes_be();
    [vec![0; 256 - bytes.len()], bytes].concat()
}

/// For any encoding x, the signature s is valid under the modulus s^3 - x. That needs no private key.
fn with_encoding(vector: &Vector, encoding: &[u8]) -> Vector {
    let encoding = BigUint::from_bytes_be(encoding);
    let s = (BigUint::from(3_u8) << 681_u32) + u8::from(!encoding.bit(0));
    let [key, signature] = [s.pow(3) - encoding, s].map(in_256_bytes);
    Vector { key, exponent: vec![3], signature, ..vector.clone() }
}

#[test]
fn every_byte_of_an_rsa_encoding_counts() {
    for vector in vectors("rsa").iter().filter(|it| it.key.len() == 256 && it.hash == "256") {
        let [modulus, s] = [&vector.key, &vector.signature].map(|it| BigUint::from_bytes_be(it));
        let encoding = in_256_bytes(s.modpow(&65_537_u32.into(), &modulus));
        assert_eq!(with_encoding(vector, &encoding).verify(MESSAGE), Ok(()));
        for at in 0..encoding.len() {
            let mut altered = encoding.clone();
            altered[at] ^= 1 << (at % 8);
            assert_eq!(
                with_encoding(vector, &altered).verify(MESSAGE),
                Err(VerifyError::Mismatch),
                "{at}"
            );
        }
    }
}

#[test]
fn rsa_numbers_out_of_range_are_named() {
    use FormatError::*;
    let good = &vectors("rsa")[0];
    let (mut short, mut even) = (good.key.clone(), good.key.clone());
    (short[0], even[255]) = (0x7F, 0);
    for (key, exponent, cause) in [
        (short, vec![3], UnsupportedKeySize),
        ([&[1][..], &[0xFF; 512]].concat(), vec![3], UnsupportedKeySize),
        (vec![], vec![3], UnsupportedKeySize),
        (good.key.clone(), vec![1, 0, 0, 0, 1], UnsupportedKeySize),
        (even, vec![3], InvalidKey),
        (good.key.clone(), vec![1], InvalidKey),
        (good.key.clone(), vec![4], InvalidKey),
        (good.key.clone(), vec![], InvalidKey),
    ] {
        assert_eq!(Vector { key, exponent, ..good.clone() }.verify(MESSAGE), Err(cause.into()));
    }
    for (signature, cause) in [
        (good.key.clone(), ValueOutOfRange),
        (good.signature[1..].into(), Truncated),
        ([&[0], &good.signature[..]].concat(), TrailingBytes),
    ] {
        assert_eq!(Vector { signature, ..good.clone() }.verify(MESSAGE), Err(cause.into()));
    }
}

#[test]
fn p384_refuses_a_point_off_the_curve_and_a_zero() {
    let good = &vectors("p384")[1];
    let mut key = good.key.clone();
    key[96] ^= 1;
    assert_eq!(Vector { key, ..good.clone() }.verify(MESSAGE), Err(FormatError::InvalidKey.into()));
    let zeros = Vector { signature: vec![0; 96], ..good.clone() };
    assert_eq!(zeros.verify(MESSAGE), Err(FormatError::ValueOutOfRange.into()));
}
