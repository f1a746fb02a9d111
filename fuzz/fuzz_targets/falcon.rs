//! Every Falcon entry that takes a public key or a signature: none panics, all agree, and a
//! signature is well formed in one form exactly when its twin in the other form is.
//!
//! | Bytes | Content |
//! | --- | --- |
//! | 897 or 1,793 | the public key |
//! | 32 | the message |
//! | the rest | the signature |

#![no_main]

use libfuzzer_sys::fuzz_target;
use pqmote_falcon::{Falcon512, Falcon1024, Form, ParameterSet, VerifyingKey};
use pqmote_sig::{StreamingVerifier, Verification, Verifier, VerifyError};

fuzz_target!(|input: &[u8]| {
    check::<Falcon512>(input);
    check::<Falcon1024>(input);
});

fn check<P: ParameterSet>(input: &[u8]) {
    let (key, rest) = input.split_at(P::PUBLIC_KEY_LEN.min(input.len()));
    let (message, signature) = rest.split_at(rest.len().min(32));
    let judge = |form, signature: &[u8]| verdict::<P>(key, form, message, signature);
    let is_well_formed = |verdict| !matches!(verdict, Err(VerifyError::Malformed(_)));

    let compressed = judge(Form::Compressed, signature);
    assert!(compressed.is_err() || signature.len() <= P::MAX_SIGNATURE_LEN);
    if is_well_formed(compressed) && signature.len() <= P::PADDED_SIGNATURE_LEN {
        let mut twin = signature.to_vec();
        twin.resize(P::PADDED_SIGNATURE_LEN, 0);
        assert_eq!(judge(Form::Padded, &twin), compressed);
    }

    let padded = judge(Form::Padded, signature);
    if is_well_formed(padded) {
        assert_eq!(Form::of::<P>(signature), Form::Padded);
        let len = signature.iter().rposition(|byte| *byte != 0).unwrap() + 1;
        assert_eq!(judge(Form::Compressed, &signature[..len]), padded);
    }
}

fn verdict<P: ParameterSet>(
    key: &[u8],
    form: Form,
    message: &[u8],
    signature: &[u8],
) -> Result<(), VerifyError> {
    let key = VerifyingKey::<P>::new(key, form)?;
    let streamed = key.begin(signature).and_then(|mut verification| {
        message.chunks(5).for_each(|chunk| verification.update(chunk));
        verification.finish()
    });
    assert_eq!(key.verify(message, signature), streamed);
    streamed
}
