//! Every ML-DSA entry that takes a key or a signature: none panics, and all agree.
//!
//! | Bytes | Content |
//! | --- | --- |
//! | 1 | 0 for ML-DSA-44, 1 for 65, else 87 |
//! | 1 | 0 for a public key, 1 for a prepared one, else an expanded private key |
//! | the rest | that key, and after a public one a signature of `b"fuzz"` |

#![no_main]

use libfuzzer_sys::fuzz_target;
use pqmote_mldsa::{
    ExpandedKey, MlDsa44, MlDsa65, MlDsa87, ParameterSet, PreparedKey, SignError, VerifyingKey,
};
use pqmote_sig::{NoRng, Signer, StreamingVerifier, Verification, Verifier, VerifyError};

const MESSAGE: &[u8] = b"fuzz";

fuzz_target!(|input: &[u8]| {
    // An error is a key that was refused, which is fine.
    let _ = match *input {
        [0, kind, ref rest @ ..] => check::<MlDsa44>(kind, rest),
        [1, kind, ref rest @ ..] => check::<MlDsa65>(kind, rest),
        [_, kind, ref rest @ ..] => check::<MlDsa87>(kind, rest),
        _ => Ok(()),
    };
});

fn check<P: ParameterSet>(kind: u8, bytes: &[u8]) -> Result<(), pqmote_mldsa::KeyError> {
    let split = |len: usize| bytes.split_at(len.min(bytes.len()));
    match kind {
        0 => {
            let (key, signature) = split(P::PUBLIC_KEY_LEN);
            let (key, mut storage) = (VerifyingKey::<P>::new(key)?, vec![0; P::PREPARED_KEY_LEN]);
            let prepared = PreparedKey::prepare(key, &mut storage).unwrap();
            assert_eq!(verdict(&key, signature), verdict(&prepared, signature));
        }
        1 => {
            let (key, signature) = split(P::PREPARED_KEY_LEN);
            let key = PreparedKey::<P>::new(key)?;
            let _ = verdict(&key, signature);
            key.check_integrity()?;
        }
        _ => {
            let mut key = ExpandedKey::<P>::new(bytes)?.deterministic();
            let (mut out, mut public) = (vec![0; P::SIGNATURE_LEN], vec![0; P::PUBLIC_KEY_LEN]);
            let signed = key.sign(MESSAGE, &mut NoRng, &mut out);
            assert!(matches!(signed, Ok(_) | Err(SignError::TooManyRejections)));
            // A key that passes its checks makes valid signatures.
            assert_eq!(key.verifying_key(&mut public)?.verify(MESSAGE, signed.unwrap()), Ok(()));
        }
    }
    Ok(())
}

fn verdict(key: &impl StreamingVerifier, signature: &[u8]) -> Result<(), VerifyError> {
    let streamed = key.begin(signature).and_then(|mut verification| {
        MESSAGE.chunks(3).for_each(|chunk| verification.update(chunk));
        verification.finish()
    });
    assert_eq!(streamed, key.verify(MESSAGE, signature));
    streamed
}
