use pqmote_kex::{Error, KeyExchange, Reusable};
use pqmote_ntru::{DecryptError, EncryptError, ParameterSet, PrivateKey, PublicKey};
use pqmote_testkit::kex::{Exchange, check_reusable};
use pqmote_testkit::{FailingRng, ReplayRng, SeededRng, seeded};
use proptest::prelude::*;

use crate::model::Model;
use crate::{for_each_set, key_pair};

for_each_set!(
    every_length_agrees_with_the_model,
    each_check_of_decryption_rejects,
    any_altered_bit_is_rejected,
    encryption_reports_its_errors,
    passes_the_suite,
    only_a_message_of_32_bytes_is_a_shared_secret
);

fn decrypt<P: ParameterSet>(private: &[u8], ciphertext: &[u8]) -> Result<Vec<u8>, DecryptError> {
    let mut out = P::EMPTY_MESSAGE_BUFFER;
    let outcome =
        PrivateKey::<P>::new(private).unwrap().decrypt(ciphertext, &mut out).map(Vec::from);
    assert!(outcome.is_ok() || out.as_mut().iter().all(|&byte| byte == 0), "an error wrote");
    outcome
}

fn every_length_agrees_with_the_model<P: ParameterSet>(model: &Model) {
    let ([private, public], mut rng) = (key_pair::<P>(0), SeededRng::new(1));
    let (key, mut out) = (PublicKey::<P>::new(&public).unwrap(), vec![0xA5; P::CIPHERTEXT_LEN + 1]);
    for len in 0..=P::MAX_MESSAGE_LEN {
        let (message, salt) = (rng.bytes(len), rng.bytes(model.salt_len));
        let ciphertext = key.encrypt(&message, &mut ReplayRng(&salt), &mut out).unwrap();
        assert_eq!(ciphertext, model.encrypt(&public, &message, &salt, |_| {}), "{len} bytes");
        assert_eq!(decrypt::<P>(&private, ciphertext), Ok(message));
    }
}

fn each_check_of_decryption_rejects<P: ParameterSet>(model: &Model) {
    let ([private, public], n) = (key_pair::<P>(0), model.n);
    let salt = vec![0; model.salt_len];
    let with = |change: &dyn Fn(&mut [i32])| model.encrypt(&public, b"", &salt, change);
    let genuine = with(&|_| {});
    assert_eq!(decrypt::<P>(&private, &genuine), Ok(vec![]));

    let mut padded = genuine.clone();
    padded[P::CIPHERTEXT_LEN - 1] |= 1;
    let too_long = vec![0; P::MAX_MESSAGE_LEN + 1];
    // The bits 1000 of (2, 2) would spill out of the top of M, and leave it as it was.
    let cases = [
        ("a padding bit of the ciphertext", padded),
        ("a pair (2, 2)", with(&|trits| trits[..2].fill(2))),
        ("a padding byte of the message", with(&|trits| trits[n / 2] = 1)),
        ("a last trit of 1", with(&|trits| trits[n - 1] = 1)),
        ("a last trit of 2", with(&|trits| trits[n - 1] = 2)),
        ("another salt than r's", with(&|trits| trits[0] = 1)),
        ("a length past the limit", model.encrypt(&public, &too_long, &salt, |_| {})),
        ("a missing byte", genuine[..P::CIPHERTEXT_LEN - 1].into()),
        ("a further byte", [&genuine[..], &[0]].concat()),
        ("no bytes", vec![]),
        ("zeros", vec![0; P::CIPHERTEXT_LEN]),
    ];
    for (why, ciphertext) in cases {
        assert_eq!(decrypt::<P>(&private, &ciphertext), Err(DecryptError), "{why}");
    }
    assert_eq!(decrypt::<P>(&key_pair::<P>(1)[0], &genuine), Err(DecryptError), "another key");
}

fn any_altered_bit_is_rejected<P: ParameterSet>(model: &Model) {
    let [private, public] = key_pair::<P>(2);
    let genuine = model.encrypt(&public, b"study", &vec![7; model.salt_len], |_| {});
    proptest!(seeded(200), |(bit in 0..8 * P::CIPHERTEXT_LEN)| {
        let mut altered = genuine.clone();
        altered[bit / 8] ^= 1 << (bit % 8);
        prop_assert_eq!(decrypt::<P>(&private, &altered), Err(DecryptError));
    });
}

fn encryption_reports_its_errors<P: ParameterSet>(_: &Model) {
    let ([_, public], mut rng) = (key_pair::<P>(0), SeededRng::new(0));
    let (max, needed) = (P::MAX_MESSAGE_LEN, P::CIPHERTEXT_LEN);
    let (key, mut out) = (PublicKey::<P>::new(&public).unwrap(), vec![0; needed]);
    let long = key.encrypt(&vec![0; max + 1], &mut rng, &mut out);
    assert_eq!(long, Err(EncryptError::MessageTooLong { max }));
    assert_eq!(
        key.encrypt(b"", &mut rng, &mut out[1..]),
        Err(EncryptError::BufferTooSmall { needed })
    );
    assert_eq!(
        key.encrypt(b"", &mut FailingRng::at_draw(0), &mut out),
        Err(EncryptError::RngFailed)
    );
    assert!(out.iter().all(|&byte| byte == 0), "an error wrote");
}

fn passes_the_suite<K: Reusable>(_: &Model) {
    check_reusable::<K>();
    assert_eq!(K::check_offer(&vec![0; K::OFFER_LEN]), Err(Error::Malformed));
}

fn only_a_message_of_32_bytes_is_a_shared_secret<K: KeyExchange>(model: &Model) {
    for len in [0, 31, 32, 33] {
        let (Exchange { secret, offer, .. }, message) = (Exchange::<K>::new(0), vec![5; len]);
        let reply = model.encrypt(&offer, &message, &vec![0; model.salt_len], |_| {});
        let shared = K::finish(secret, &reply).map(|shared| shared.expose().to_vec());
        assert_eq!(shared, if len == 32 { Ok(message) } else { Err(Error::Rejected) });
    }
}
