//! Diffie-Hellman on P-256. xtask runs it against OpenSSL, in TLS.

use pqmote_kex::{Error, KeyExchange, P256};
use pqmote_testkit::{ReplayRng, SeededRng, kex};

#[test]
fn it_keeps_the_promises_of_the_trait() {
    kex::check::<P256>();
}

#[test]
fn only_an_uncompressed_point_of_the_curve_is_taken() {
    let edits: [fn(&mut [u8]); 4] =
        [|it| it[64] ^= 1, |it| it.fill(0), |it| it[1..].fill(0), |it| it[0] = 6 | it[64] & 1];
    for edit in edits {
        let kex::Exchange { secret, mut reply, .. } = kex::Exchange::<P256>::new(0);
        edit(&mut reply);
        let replied = P256::reply(&reply, &mut ReplayRng(&[1; 32]), &mut [0; 65]).map(drop);
        assert_eq!([replied, P256::finish(secret, &reply).map(drop)], [Err(Error::NotOnCurve); 2]);
    }
}

#[test]
fn a_scalar_out_of_range_is_drawn_again_once() {
    let offer =
        |random: &[u8]| P256::offer(&mut ReplayRng(random), &mut [0; 65]).map(|it| it.1.to_vec());
    for bad in [[0; 32], [0xFF; 32]] {
        assert_eq!(offer(&[bad, [7; 32]].concat()), offer(&[7; 32]));
        assert_eq!(offer(&[bad, bad, [7; 32]].concat()), Err(Error::RngFailed));
    }
}

/// Near the order, the last addition is of equal or of opposite points.
#[test]
fn multiples_agree_with_rustcrypto_at_both_ends_of_the_range() {
    use p256::elliptic_curve::{PrimeField, sec1::ToSec1Point};
    use p256::{ProjectivePoint, Scalar};

    let small = (1..20_u64).map(Scalar::from);
    let seeded = (0..10).map(|seed| {
        Scalar::from_repr(SeededRng::new(seed).bytes(32)[..].try_into().unwrap()).unwrap()
    });
    for scalar in small.flat_map(|it| [it, -it]).chain(seeded) {
        let multiple =
            |scalar| (ProjectivePoint::GENERATOR * scalar).to_affine().to_sec1_point(false);
        let (peer, out) = (Scalar::from(12345_u64), &mut [0; 65]);
        let (shared, reply) =
            P256::reply(multiple(peer).as_bytes(), &mut ReplayRng(&scalar.to_repr()), out).unwrap();
        assert_eq!(reply, multiple(scalar).as_bytes());
        assert_eq!(shared.expose(), &multiple(scalar * peer).as_bytes()[1..33]);
    }
}
