//! X25519 against `x25519-dalek`, alone and in a hybrid.

use pqmote_kex::{Error, Hybrid, KeyExchange, X25519};
use pqmote_testkit::{ReplayRng, kex, seeded};
use proptest::prelude::*;
use x25519_dalek::{X25519_BASEPOINT_BYTES, x25519};

fn assert_agrees(scalar: [u8; 32], point: [u8; 32]) {
    let expected = Some(x25519(scalar, point)).filter(|shared| *shared != [0; 32]);
    let expected = expected.map(Vec::from).ok_or(Error::LowOrderPoint);

    let mut out = [0; 32];
    let (secret, offer) = X25519::offer(&mut ReplayRng(&scalar), &mut out).unwrap();
    assert_eq!(offer, x25519(scalar, X25519_BASEPOINT_BYTES));
    assert_eq!(X25519::finish(secret, &point).map(|shared| shared.expose().to_vec()), expected);
    let replied = X25519::reply(&point, &mut ReplayRng(&scalar), &mut out);
    assert_eq!(replied.map(|(shared, _)| shared.expose().to_vec()), expected);
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn agrees_with_dalek(scalar: [u8; 32], point: [u8; 32]) {
        assert_agrees(scalar, point);
    }
}

/// These include 0, 1, p - 1, p and p + 1, which have low orders, with and without bit 255.
#[test]
fn agrees_on_points_near_zero_and_p() {
    for (fill, top) in [(0, 0), (0, 0x80), (0xFF, 0x7F), (0xFF, 0xFF)] {
        for distance in 0..24 {
            let mut point = [fill; 32];
            (point[0], point[31]) = (fill ^ distance, top);
            assert_agrees([fill; 32], point);
        }
    }
}

#[test]
fn a_low_order_point_in_either_half_of_a_hybrid_is_refused() {
    type Twice = Hybrid<X25519, X25519>;
    for half in [0..32, 32..64] {
        let kex::Exchange { secret, mut reply, .. } = kex::Exchange::<Twice>::new(0);
        reply[half].fill(0);
        assert_eq!(Twice::finish(secret, &reply), Err(Error::LowOrderPoint));
    }
}

#[test]
fn passes_the_shared_suite() {
    kex::check::<X25519>();
    kex::check::<Hybrid<X25519, X25519>>();
}
