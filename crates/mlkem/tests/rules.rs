//! The shared suite, the checks of keys, and implicit rejection.

use pqmote_core::Secret;
use pqmote_core::keccak::Shake256;
use pqmote_kex::Error;
use pqmote_mlkem::{
    EncapsulationKey, ExpandedKey, MlKem512, MlKem768, MlKem1024, ParameterSet, SeedKey,
    X25519MlKem768,
};
use pqmote_testkit::{FailingRng, SeededRng, fixture, kex};

const SEED: [u8; 64] = [3; 64];
/// Where the parts of an expanded ML-KEM-512 key start.
const PUBLIC_KEY: usize = 768;
const RHO: usize = 1536;
const KEY_HASH: usize = 1568;
const Z: usize = 1600;

fn expanded() -> Vec<u8> {
    ExpandedKey::<MlKem512>::from_seed(&SEED, &mut Secret::<1632>::zeroed()).expose().into()
}

fn set_coefficient(bytes: &mut [u8], index: usize, value: u16) {
    for bit in 0..12 {
        let (byte, shift) = (&mut bytes[(12 * index + bit) / 8], (12 * index + bit) % 8);
        *byte = *byte & !(1 << shift) | ((value >> bit & 1) as u8) << shift;
    }
}

#[test]
fn every_set_passes_the_shared_suite() {
    kex::check_reusable::<MlKem512>();
    kex::check_reusable::<MlKem768>();
    kex::check_reusable::<MlKem1024>();
    kex::check::<X25519MlKem768>();
}

#[test]
fn a_key_loads_from_what_it_exposes() {
    let (key, stored) = (SeedKey::<MlKem512>::from_bytes(&SEED).unwrap(), expanded());
    assert_eq!(key.expose(), SEED);
    for public in [key.public_key(), ExpandedKey::new(&stored).unwrap().public_key()] {
        assert_eq!(public.as_bytes(), &stored[PUBLIC_KEY..KEY_HASH]);
    }
    for actual in [0, 32, 63, 65] {
        let error = SeedKey::<MlKem512>::from_bytes(&vec![3; actual]).err();
        assert_eq!(error, Some(Error::WrongLength { expected: 64, actual }));
    }
}

#[test]
fn every_coefficient_of_a_public_key_must_be_below_q() {
    for index in 0..1024 {
        for (value, error) in
            [(3328, None), (3329, Some(Error::Unreduced)), (4095, Some(Error::Unreduced))]
        {
            // The last 32 bytes are a seed, which may be anything.
            let mut key = [[0; 1536].as_slice(), &[0xFF; 32]].concat();
            set_coefficient(&mut key, index, value);
            assert_eq!(EncapsulationKey::<MlKem1024>::new(&key).err(), error);
        }
    }
}

#[test]
fn a_malformed_expanded_key_is_refused() {
    let error_after = |change: &dyn Fn(&mut Vec<u8>)| {
        let mut key = expanded();
        change(&mut key);
        ExpandedKey::<MlKem512>::new(&key).err()
    };
    assert_eq!(error_after(&|_| {}), None);
    for actual in [0, 64, 1631, 1633] {
        let error = Error::WrongLength { expected: 1632, actual };
        assert_eq!(error_after(&|key| key.resize(actual, 0)), Some(error));
    }
    for index in [0, 511, 512, 1023] {
        assert_eq!(error_after(&|key| set_coefficient(key, index, 3329)), Some(Error::Unreduced));
    }
    for at in RHO..Z {
        assert_eq!(error_after(&|key| key[at] ^= 1), Some(Error::InconsistentKey));
    }
}

#[test]
fn the_further_checks_see_an_altered_secret() {
    let checks = |key: &[u8], seed| {
        let key = ExpandedKey::<MlKem512>::new(key).unwrap();
        (key.check_pair(&mut SeededRng::new(0)).err(), key.check_seed(seed).err())
    };
    let refused = Some(Error::InconsistentKey);
    assert_eq!(checks(&expanded(), &SEED), (None, None));
    assert_eq!(checks(&expanded(), &[4; 64]), (None, refused));
    for index in [0, 511] {
        let mut key = expanded();
        set_coefficient(&mut key, index, 1);
        assert_eq!(checks(&key, &SEED), (refused, refused));
    }

    let mut other_z = expanded();
    other_z[Z] ^= 1;
    assert_eq!(checks(&other_z, &SEED), (None, refused));

    let mut storage = Secret::<1632>::zeroed();
    let stranger = ExpandedKey::<MlKem512>::from_seed(&[4; 64], &mut storage).expose();
    let mut other_public_key = expanded();
    other_public_key[PUBLIC_KEY..KEY_HASH + 32].copy_from_slice(&stranger[PUBLIC_KEY..Z]);
    assert_eq!(checks(&other_public_key, &SEED), (refused, refused));
}

#[test]
fn a_failing_generator_makes_no_key() {
    let (mut storage, rng) = (Secret::<1632>::zeroed(), || FailingRng::at_draw(0));
    let generated = ExpandedKey::<MlKem512>::generate(&mut rng(), &mut storage);
    assert!(generated.is_err());
    assert!(SeedKey::<MlKem512>::generate(&mut rng()).is_err());
}

#[test]
fn a_stored_seed_gives_the_same_key() {
    let key = SeedKey::<MlKem768>::generate(&mut SeededRng::new(0)).unwrap();
    assert_eq!(SeedKey::from_seed(key.expose_seed()).encapsulation_key(), key.encapsulation_key());
}

#[test]
fn both_forms_of_a_stored_key_decapsulate() {
    let [seed, expanded, reply, shared] = ["seed", "key", "reply", "shared"]
        .map(|part| fixture::read(&format!("v1/ml-kem-768.{part}")));
    let key = SeedKey::<MlKem768>::from_seed(&seed.try_into().unwrap());
    assert_eq!(key.decapsulate(&reply).unwrap().expose(), shared);
    let key = ExpandedKey::<MlKem768>::new(&expanded).unwrap();
    assert_eq!(key.decapsulate(&reply).unwrap().expose(), shared);
}

/// A comparison that skipped any bit would accept the ciphertext with that bit flipped.
fn every_bit_is_compared<P: ParameterSet>() {
    let (key, mut ciphertext) = (SeedKey::<P>::from_seed(&SEED), vec![0; P::CIPHERTEXT_LEN]);
    let _ = key.encapsulation_key().encapsulate(&mut SeededRng::new(0), &mut ciphertext).unwrap();
    for bit in 0..8 * ciphertext.len() {
        let (mut altered, mut rejection) = (ciphertext.clone(), [0; 32]);
        altered[bit / 8] ^= 1 << (bit % 8);
        Shake256::new().absorb(&SEED[32..]).absorb(&altered).finish(&mut rejection);
        assert_eq!(key.decapsulate(&altered).unwrap().expose(), rejection, "bit {bit}");
    }
}

#[test]
fn any_flipped_bit_gives_the_rejection_key() {
    every_bit_is_compared::<MlKem512>();
    every_bit_is_compared::<MlKem1024>();
}

#[cfg(feature = "kem-03")]
#[test]
fn the_kem_traits_work() {
    use pqmote_kex::kem_03::kem::{
        Encapsulate, Generate, Kem as _, KeyExport, TryDecapsulate, TryKeyInit,
    };
    use pqmote_kex::kem_03::{DecapsulationKey, EncapsulationKey, Kem, Sizes};

    fn round_trip<K: Sizes>() {
        let mut rng = SeededRng::new(0);
        let (private, public) = Kem::<K>::generate_keypair_from_rng(&mut rng);
        let mut bytes = public.to_bytes();
        let (ciphertext, sent) =
            EncapsulationKey::<K>::new(&bytes).unwrap().encapsulate_with_rng(&mut rng);
        assert_eq!(private.try_decapsulate(&ciphertext), Ok(sent));
        assert_eq!(sent[..], *kex::Exchange::<K>::new(0).shared.expose());

        bytes.fill(0xFF);
        assert!(EncapsulationKey::<K>::new(&bytes).is_err());
        let failed = DecapsulationKey::<K>::try_generate_from_rng(&mut FailingRng::at_draw(0));
        assert_eq!(failed.unwrap_err().to_string(), "no entropy");
    }
    round_trip::<MlKem512>();
    round_trip::<MlKem768>();
    round_trip::<MlKem1024>();
}
