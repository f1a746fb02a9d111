//! RSA keys and paddings: nothing panics, and an encoding that is not OpenSSL's own is refused.
//!
//! | First byte | The rest |
//! | --- | --- |
//! | even | four bytes of exponent, and then a modulus and a signature of one length |
//! | odd | a 2,048-bit encoding. A key and a signature are made for it, so that it is what gets checked |

use std::sync::LazyLock;

use num_bigint::BigUint;
use pqmote_sig::Sha2;
use pqmote_sig::rsa::VerifyingKey;

const SIGNATURES: &str =
    include_str!("../../../../crates/sig/tests/of_certificates/signatures.txt");

/// The modulus, exponent and signature of each.
static GENUINE: LazyLock<Vec<[Vec<u8>; 3]>> = LazyLock::new(|| {
    let rows = SIGNATURES
        .lines()
        .filter(|line| line.starts_with("rsa"))
        .map(|line| Vec::from_iter(line.split(' ')));
    rows.map(|row| [3, 4, 5].map(|at| hex::decode(row[at]).unwrap())).collect()
});

static ENCODINGS: LazyLock<Vec<BigUint>> =
    LazyLock::new(|| GENUINE.iter().map(|[n, e, s]| encoding(n, e, s)).collect());

fn encoding(modulus: &[u8], exponent: &[u8], signature: &[u8]) -> BigUint {
    BigUint::from_bytes_be(signature)
        .modpow(&BigUint::from_bytes_be(exponent), &BigUint::from_bytes_be(modulus))
}

pub fn check(input: &[u8]) {
    _ = is_accepted(input);
}

fn is_accepted(input: &[u8]) -> bool {
    match input {
        [choice, rest @ ..] if choice % 2 == 1 => {
            // s^3 is 27/32 of 2^2048, so s^3 - x is a modulus under which s opens to x.
            let x = BigUint::from_bytes_be(&rest[..rest.len().min(256)])
                % (BigUint::from(1_u8) << 2046_u32);
            let s = (BigUint::from(3_u8) << 681_u32) + u8::from(!x.bit(0));
            let signature = s.to_bytes_be();
            verify(
                &(s.pow(3) - x).to_bytes_be(),
                &[3],
                &[vec![0; 256 - signature.len()], signature].concat(),
            )
        }
        [_, a, b, c, d, rest @ ..] => {
            let (modulus, signature) = rest.split_at(rest.len() / 2);
            verify(modulus, &[*a, *b, *c, *d], signature)
        }
        _ => false,
    }
}

fn verify(modulus: &[u8], exponent: &[u8], signature: &[u8]) -> bool {
    let Ok(key) = VerifyingKey::new(modulus, exponent) else { return false };
    let is_valid = [Sha2::SHA_256, Sha2::SHA_384, Sha2::SHA_512].into_iter().any(|hash| {
        key.verify_pkcs1(hash, b"pqmote", signature)
            .or(key.verify_pss(hash, b"pqmote", signature))
            .is_ok()
    });
    assert!(!is_valid || ENCODINGS.contains(&encoding(modulus, exponent, signature)));
    is_valid
}

pub fn seeds() -> Vec<Vec<u8>> {
    let whole = GENUINE.iter().map(|[modulus, exponent, signature]| {
        [&[0, 0], &exponent[..], modulus, signature].concat()
    });
    let encodings = ENCODINGS.iter().filter(|it| it.bits() <= 2046 && it.bits() > 2000).take(6);
    let seeds =
        Vec::from_iter(whole.chain(encodings.map(|it| [vec![1], it.to_bytes_be()].concat())));
    assert!(seeds.iter().all(|seed| is_accepted(seed)));
    seeds
}
