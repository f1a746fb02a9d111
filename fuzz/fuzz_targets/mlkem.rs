//! ML-KEM and X25519 on any bytes: nothing panics, and `ml-kem` and `x25519-dalek` agree.
//!
//! | Bytes | Content |
//! | --- | --- |
//! | 1 | modulo 4: ML-KEM-512, -768, -1024 or X25519 |
//! | the rest | tried as a public key, as a ciphertext and as an expanded private key |

#![no_main]

use libfuzzer_sys::fuzz_target;
use ml_kem::kem::{Decapsulate, Encapsulate, FromSeed, TryKeyInit};
use pqmote_kex::{KeyExchange, X25519};
use pqmote_mlkem::{ExpandedKey, ParameterSet, SeedKey};
use pqmote_testkit::ReplayRng;
use rand_core::UnwrapErr;

/// Every byte of every seed.
const FILL: u8 = 7;

macro_rules! check {
    ($set:ident, $bytes:ident) => {{
        type Ours = pqmote_mlkem::$set;
        let mut out = [0; Ours::CIPHERTEXT_LEN];

        let ours = Ours::reply($bytes, &mut ReplayRng(&[FILL; 256]), &mut out).ok();
        let peer = ml_kem::EncapsulationKey::<ml_kem::$set>::new_from_slice($bytes).ok();
        let peer =
            peer.map(|key| key.encapsulate_with_rng(&mut UnwrapErr(ReplayRng(&[FILL; 256]))));
        assert_eq!(
            ours.as_ref().map(|(shared, ciphertext)| (shared.expose(), *ciphertext)),
            peer.as_ref().map(|(ciphertext, shared)| (&shared[..], &ciphertext[..]))
        );

        let ours = SeedKey::<Ours>::from_seed(&[FILL; 64]).decapsulate($bytes).ok();
        let peer = ml_kem::$set::from_seed(&[FILL; 64].into()).0.decapsulate_slice($bytes).ok();
        assert_eq!(ours.as_ref().map(|shared| shared.expose()), peer.as_ref().map(|key| &key[..]));

        if let Ok(key) = ExpandedKey::<Ours>::new($bytes) {
            let is_pair = key.check_pair(&mut ReplayRng(&[FILL; 256])).is_ok();
            assert!(is_pair || key.check_seed(&[FILL; 64]).is_err());
        }
    }};
}

fuzz_target!(|input: &[u8]| {
    let [scheme, bytes @ ..] = input else { return };
    match scheme % 4 {
        0 => check!(MlKem512, bytes),
        1 => check!(MlKem768, bytes),
        2 => check!(MlKem1024, bytes),
        _ => check_x25519(bytes),
    }
});

fn check_x25519(bytes: &[u8]) {
    let ours = X25519::reply(bytes, &mut ReplayRng(&[FILL; 256]), &mut [0; 32])
        .ok()
        .map(|(shared, _)| shared);
    let peer = bytes.try_into().ok().map(|point| x25519_dalek::x25519([FILL; 32], point));
    let peer = peer.filter(|shared| *shared != [0; 32]);
    assert_eq!(ours.as_ref().map(|shared| shared.expose()), peer.as_ref().map(|key| &key[..]));
}
