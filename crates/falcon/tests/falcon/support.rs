//! Seeded keys, and the verdicts of this crate and of `fn-dsa`.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};

use fn_dsa::{DOMAIN_NONE, HASH_ID_ORIGINAL_FALCON, VerifyingKey as _, VerifyingKeyStandard};
use pqmote_falcon::{Form, ParameterSet, SigningKey, VerifyingKey};
use pqmote_sig::VerifyError;
use pqmote_testkit::SeededRng;

pub const MESSAGE: &[u8] = b"a firmware image";

/// Key number `number`. Each is generated once, as that is slow.
pub fn key<P: ParameterSet>(number: u64, form: Form) -> SigningKey<P> {
    type Keys = HashMap<(usize, u64), Vec<u8>>;
    static KEYS: LazyLock<Mutex<Keys>> = LazyLock::new(Mutex::default);
    let generate = || SigningKey::<P>::generate(&mut SeededRng::new(number), form).unwrap();
    let mut keys = KEYS.lock().unwrap();
    let bytes = keys.entry((P::N, number)).or_insert_with(|| generate().expose().into());
    SigningKey::from_bytes(bytes, form).unwrap()
}

pub fn verdict<P: ParameterSet>(
    key: &[u8],
    form: Form,
    message: &[u8],
    signature: &[u8],
) -> Result<(), VerifyError> {
    pqmote_testkit::sig::verdict(&VerifyingKey::<P>::new(key, form)?, message, signature)
}

/// `fn-dsa` knows only the padded form.
pub fn peer_accepts(key: &[u8], message: &[u8], signature: &[u8]) -> bool {
    VerifyingKeyStandard::decode(key)
        .is_some_and(|key| key.verify(signature, &DOMAIN_NONE, &HASH_ID_ORIGINAL_FALCON, message))
}

pub fn padded<P: ParameterSet>(signature: &[u8]) -> Vec<u8> {
    [signature, &vec![0; P::PADDED_SIGNATURE_LEN - signature.len()]].concat()
}
