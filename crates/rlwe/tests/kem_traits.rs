//! The CCA schemes through RustCrypto's `kem` traits.

#![cfg(feature = "kem-03")]

use pqmote_kex::kem_03::kem::{Encapsulate, Kem as _, KeyExport, TryDecapsulate};
use pqmote_kex::kem_03::{Kem, Sizes};
use pqmote_rlwe::{NewHope512Cca, NewHope1024Cca};
use pqmote_testkit::SeededRng;
use pqmote_testkit::kex::Exchange;

fn gives_the_same_bytes<K: Sizes>() {
    let (expected, mut rng) = (Exchange::<K>::new(5), SeededRng::new(5));
    let (private, public) = Kem::<K>::generate_keypair_from_rng(&mut rng);
    let (ciphertext, shared) = public.encapsulate_with_rng(&mut rng);
    assert_eq!(public.to_bytes()[..], expected.offer);
    assert_eq!((&ciphertext[..], &shared[..]), (&expected.reply[..], expected.shared.expose()));
    assert_eq!(private.try_decapsulate(&ciphertext), Ok(shared));
}

#[test]
fn the_adapters_agree_with_the_schemes() {
    gives_the_same_bytes::<NewHope512Cca>();
    gives_the_same_bytes::<NewHope1024Cca>();
}
