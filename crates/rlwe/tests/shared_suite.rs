//! The rules that every key exchange must keep.

use pqmote_core::Secret;
use pqmote_kex::KeyExchange;
use pqmote_rlwe::{ExpandedKey, NewHope512Cca, NewHope512Cpa, NewHope1024Cca, NewHope1024Cpa};
use pqmote_testkit::kex::{check, check_reusable};
use pqmote_testkit::{FailingRng, SeededRng, fixture};

#[test]
fn newhope_cpa() {
    check::<NewHope512Cpa>();
    check::<NewHope1024Cpa>();
}

#[test]
fn newhope_cca() {
    check_reusable::<NewHope512Cca>();
    check_reusable::<NewHope1024Cca>();
}

#[test]
fn a_generated_key_is_that_of_an_offer() {
    let [mut first, mut second] = [const { Secret::<{ ExpandedKey::<512>::LEN }>::zeroed() }; 2];
    let mut out = [0; NewHope512Cca::OFFER_LEN];
    let (secret, offer) = NewHope512Cca::offer(&mut SeededRng::new(1), &mut out).unwrap();
    let Ok(key) = ExpandedKey::<512>::generate(&mut SeededRng::new(1), &mut first);
    assert_eq!((key.expose(), key.public_key()), (secret.expand(&mut second).expose(), offer));
    for draw in 0..2 {
        assert!(ExpandedKey::<512>::generate(&mut FailingRng::at_draw(draw), &mut first).is_err());
    }
}

#[test]
fn a_stored_key_decapsulates() {
    let [key, reply, shared] =
        ["key", "reply", "shared"].map(|part| fixture::read(&format!("v1/newhope512.{part}")));
    let key = ExpandedKey::<512>::new(&key).unwrap();
    assert_eq!(key.decapsulate(&reply).unwrap().expose(), shared);
}

#[cfg(feature = "research")]
mod research {
    use pqmote_rlwe::research::{DingParam1, DingParam3, NewHopeUsenix};

    use super::check;

    #[test]
    fn newhope_usenix() {
        check::<NewHopeUsenix>();
    }

    #[test]
    fn ding_param1() {
        check::<DingParam1>();
    }

    #[test]
    fn ding_param3() {
        check::<DingParam3>();
    }
}
