//! Keys and signatures on P-256, P-384 and Ed25519: RustCrypto and dalek give the same verdicts.
//!
//! | First byte, modulo 3 | The rest |
//! | --- | --- |
//! | 0 | P-256: a digest, a signature and a key |
//! | 1 | P-384: likewise |
//! | 2 | Ed25519: a key, a signature and a message |

use ed25519_dalek::{Signer as _, Verifier as _};
use p256::ecdsa::signature::hazmat::PrehashVerifier;
use p256::elliptic_curve::sec1::ToSec1Point;
use p256::elliptic_curve::{Field, PrimeField, point::AffineCoordinates};
use pqmote_bignum::nist::{self, ecdsa};
use pqmote_sig::{Verifier, ed25519};

pub fn check(input: &[u8]) {
    _ = verdict(input);
}

fn verdict(input: &[u8]) -> Option<bool> {
    match input.split_first()? {
        (choice, rest) if choice % 3 == 0 => on_p256::verdict(rest),
        (choice, rest) if choice % 3 == 1 => on_p384::verdict(rest),
        (_, rest) => on_ed25519(rest),
    }
}

macro_rules! curve {
    ($module:ident, $theirs:ident, $ours:ident, $words:literal) => {
        mod $module {
            use $theirs::ecdsa::{Signature, VerifyingKey};
            use $theirs::{FieldBytes, ProjectivePoint, Scalar};

            use super::*;

            pub fn verdict(input: &[u8]) -> Option<bool> {
                let (digest, rest) = input.split_at_checked(4 * $words)?;
                let (signature, key) = rest.split_at_checked(8 * $words)?;
                let ours = nist::Point::<nist::$ours, $words>::decode(key);
                // 5 is a form of RustCrypto's, with x alone.
                let theirs = VerifyingKey::from_sec1_bytes(key).ok().filter(|_| key[0] != 5);
                let (our_pair, their_pair) =
                    (ecdsa::decode(signature), Signature::from_slice(signature).ok());
                assert_eq!(
                    (ours.is_some(), our_pair.is_some()),
                    (theirs.is_some(), their_pair.is_some())
                );
                let is_valid = ecdsa::verify(&ours?, digest, &our_pair?);
                assert_eq!(is_valid, theirs?.verify_prehash(digest, &their_pair?).is_ok());
                Some(is_valid)
            }

            /// Signatures whose check is u G + v Q with small u, v and private keys, so that it adds
            /// equal and opposite points, and may end at infinity. Each comes with its verdict.
            pub fn seeds() -> Vec<(Vec<u8>, bool)> {
                let signed = |it: i64| {
                    if it < 0 { -Scalar::from(it.unsigned_abs()) } else { Scalar::from(it as u64) }
                };
                let odd = (0..8).map(|index| [3, 2 * index + 1, 5]);
                let edges = [
                    [1, 1, 1],
                    [-1, 1, 1],
                    [1, 0, 1],
                    [1, -1, 1],
                    [1, 3, 3],
                    [2, 2, 1],
                    [-2, 2, 1],
                    [-1, 65, 64],
                    [1, -1, -1],
                ];
                let seed = |[key, u, v]: [Scalar; 3]| {
                    let (times, sum) =
                        (|it| (ProjectivePoint::GENERATOR * it).to_affine(), u + v * key);
                    let x: FieldBytes =
                        times(if sum == Scalar::ZERO { Scalar::ONE } else { sum }).x();
                    let r = Scalar::from_repr(x).unwrap();
                    let s = r * Field::invert(&v).unwrap();
                    let key = times(key).to_sec1_point(bool::from(u.is_odd()));
                    (
                        [&(u * s).to_repr()[..], &r.to_repr(), &s.to_repr(), key.as_bytes()]
                            .concat(),
                        sum != Scalar::ZERO,
                    )
                };
                let wide = [7, 11, 13].map(|it| Field::invert(&signed(it)).unwrap());
                edges
                    .into_iter()
                    .chain(odd)
                    .map(|row| row.map(signed))
                    .chain([wide])
                    .map(seed)
                    .collect()
            }
        }
    };
}

curve!(on_p256, p256, P256, 8);
curve!(on_p384, p384, P384, 12);

fn on_ed25519(input: &[u8]) -> Option<bool> {
    let (key, rest) = input.split_first_chunk()?;
    let (signature, message) = rest.split_first_chunk()?;
    let ours = ed25519::VerifyingKey::new(key).ok();
    let is_strong =
        |it: &ed25519_dalek::VerifyingKey| !it.is_weak() && it.to_edwards().compress().0 == *key;
    let theirs = ed25519_dalek::VerifyingKey::from_bytes(key).ok().filter(is_strong);
    assert_eq!(ours.is_some(), theirs.is_some());
    let is_valid = ours?.verify(message, signature).is_ok();
    assert_eq!(
        is_valid,
        theirs?.verify(message, &ed25519_dalek::Signature::from_bytes(signature)).is_ok()
    );
    Some(is_valid)
}

pub fn seeds() -> Vec<Vec<u8>> {
    let of_ed25519 = (0..8).map(|seed| {
        let key = ed25519_dalek::SigningKey::from_bytes(&[seed; 32]);
        (
            [key.verifying_key().as_bytes(), &key.sign(&[seed]).to_bytes()[..], &[seed]].concat(),
            true,
        )
    });
    let lists = (0..).zip([on_p256::seeds(), on_p384::seeds(), of_ed25519.collect()]);
    let check = |choice, (rest, is_valid)| {
        let seed = [vec![choice], rest].concat();
        assert_eq!(verdict(&seed), Some(is_valid));
        seed
    };
    lists.flat_map(|(choice, list)| list.into_iter().map(move |row| check(choice, row))).collect()
}
