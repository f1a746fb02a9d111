//! Agreement with the `ml-kem` crate, in both directions.

use ml_kem::kem::{Decapsulate, Encapsulate, FromSeed, KeyExport, TryKeyInit};
use pqmote_core::Secret;
use pqmote_kex::KeyExchange;
use pqmote_mlkem::{EncapsulationKey, ExpandedKey, ParameterSet, SeedKey, X25519MlKem768};
use pqmote_testkit::{ReplayRng, SeededRng, seeded};
use proptest::prelude::*;
use proptest::sample::Index;
use x25519_dalek::{X25519_BASEPOINT_BYTES, x25519};

macro_rules! agrees {
    ($module:ident, $set:ident) => {
        mod $module {
            use super::*;

            type Ours = pqmote_mlkem::$set;
            type Peer = ml_kem::$set;

            proptest! {
                #![proptest_config(seeded(64))]

                #[test]
                fn we_decapsulate_the_peers(seed: [u8; 64], coins: u64, at: Index, flip in 1..=255_u8) {
                    let (peer, peer_public) = Peer::from_seed(&seed.into());
                    let mut storage = Secret::<{ Ours::EXPANDED_KEY_LEN }>::zeroed();
                    let expanded = ExpandedKey::<Ours>::from_seed(&seed, &mut storage);
                    let key = SeedKey::<Ours>::from_seed(&seed);
                    assert_eq!(key.encapsulation_key().as_bytes(), &peer_public.to_bytes()[..]);
                    assert_eq!(key.encapsulation_key(), expanded.encapsulation_key());

                    let (genuine, sent) = peer_public.encapsulate_with_rng(&mut SeededRng::new(coins));
                    let mut altered = genuine;
                    altered[at.index(Ours::CIPHERTEXT_LEN)] ^= flip;
                    for (ciphertext, expected) in [(genuine, sent), (altered, peer.decapsulate(&altered))] {
                        assert_eq!(key.decapsulate(&ciphertext)?.expose(), &expected[..]);
                        assert_eq!(expanded.decapsulate(&ciphertext)?.expose(), &expected[..]);
                    }
                }

                #[test]
                fn the_peer_decapsulates_ours(seed: [u8; 64], message: [u8; 32]) {
                    let (peer, peer_public) = Peer::from_seed(&seed.into());
                    let (public, mut ciphertext) = (peer_public.to_bytes(), [0; Ours::CIPHERTEXT_LEN]);
                    let (sent, _) = Ours::reply(&public, &mut ReplayRng(&message), &mut ciphertext)?;
                    assert_eq!(sent.expose(), &peer.decapsulate(&ciphertext.into())[..]);
                }

                #[test]
                fn both_refuse_the_same_keys(seed: [u8; 64], at: Index, byte in 0xC0..=0xFF_u8) {
                    let mut public = Peer::from_seed(&seed.into()).1.to_bytes();
                    public[at.index(Ours::ENCAPSULATION_KEY_LEN)] = byte;
                    assert_eq!(
                        EncapsulationKey::<Ours>::new(&public).is_ok(),
                        <ml_kem::EncapsulationKey<Peer> as TryKeyInit>::new(&public).is_ok()
                    );
                }
            }
        }
    };
}

agrees!(ml_kem_512, MlKem512);
agrees!(ml_kem_768, MlKem768);
agrees!(ml_kem_1024, MlKem1024);

#[test]
fn the_hybrid_has_the_layout_of_tls() {
    let (mut rng, mut out, scalar) = (SeededRng::new(1), [0; 1216], [7; 32]);
    let (secret, offer) = X25519MlKem768::offer(&mut rng, &mut out).unwrap();
    let (public, point) = offer.split_last_chunk().unwrap();

    let public = ml_kem::EncapsulationKey::<ml_kem::MlKem768>::new_from_slice(public).unwrap();
    let (ciphertext, first) = public.encapsulate_with_rng(&mut rng);
    let reply = [&ciphertext[..], &x25519(scalar, X25519_BASEPOINT_BYTES)].concat();
    let shared = X25519MlKem768::finish(secret, &reply).unwrap();
    assert_eq!(shared.expose(), [&first[..], &x25519(scalar, *point)].concat());
}
