//! Every ML-DSA entry that takes a key or a signature: none panics, and all agree with each
//! other and with `ml-dsa`.
//!
//! | Bytes | Content |
//! | --- | --- |
//! | 1 | 0 for ML-DSA-44, 1 for 65, else 87 |
//! | 1 | 0 for a public key, 1 for a prepared one, else an expanded private key |
//! | the rest | that key, and after a public one a signature of `b"fuzz"` |

use pqmote_mldsa::{
    ExpandedKey, MlDsa44, MlDsa65, MlDsa87, ParameterSet, PreparedKey, SeedKey, SignError,
    SmallKey, VerifyingKey,
};
use pqmote_sig::{Context, NoRng, Signer, StreamingVerifier, Verification, Verifier, VerifyError};
use pqmote_testkit::sig::sign;

const MESSAGE: &[u8] = b"fuzz";

pub fn check(input: &[u8]) {
    // An error is a key that was refused, which is fine.
    let _ = match *input {
        [0, kind, ref rest @ ..] => of_set::<MlDsa44, ml_dsa::MlDsa44>(kind, rest),
        [1, kind, ref rest @ ..] => of_set::<MlDsa65, ml_dsa::MlDsa65>(kind, rest),
        [_, kind, ref rest @ ..] => of_set::<MlDsa87, ml_dsa::MlDsa87>(kind, rest),
        _ => Ok(()),
    };
}

fn of_set<P: ParameterSet, Peer: ml_dsa::MlDsaParams>(
    kind: u8,
    bytes: &[u8],
) -> Result<(), pqmote_mldsa::KeyError> {
    let split = |len: usize| bytes.split_at(len.min(bytes.len()));
    match kind {
        0 => {
            let (key, signature) = split(P::PUBLIC_KEY_LEN);
            let (key, mut storage) = (VerifyingKey::<P>::new(key)?, vec![0; P::PREPARED_KEY_LEN]);
            let prepared = PreparedKey::prepare(key, &mut storage).unwrap();
            let ours = verdict(&key, signature);
            assert_eq!(ours, verdict(&prepared, signature));
            assert_eq!(ours, verdict(&SmallKey::<P>::new(key.as_bytes())?, signature));
            assert_eq!(ours.is_ok(), peer_accepts::<Peer>(key.as_bytes(), signature), "{ours:?}");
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
            let (public, signature) = (key.public_key(&mut public)?, signed.unwrap());
            assert_eq!(public.verify(MESSAGE, signature), Ok(()));
            assert!(peer_accepts::<Peer>(public.as_bytes(), signature));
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

fn peer_accepts<Peer: ml_dsa::MlDsaParams>(key: &[u8], signature: &[u8]) -> bool {
    ml_dsa::Signature::<Peer>::try_from(signature).is_ok_and(|signature| {
        let key = ml_dsa::VerifyingKey::decode(&key.try_into().unwrap());
        key.verify_with_context(MESSAGE, &[], &signature)
    })
}

pub fn seeds() -> Vec<Vec<u8>> {
    [genuine::<MlDsa44>(0), genuine::<MlDsa65>(1), genuine::<MlDsa87>(2)].concat()
}

fn genuine<P: ParameterSet>(set: u8) -> [Vec<u8>; 3] {
    let (mut key, mut prepared) = (SeedKey::<P>::from_seed(&[0; 32]), vec![0; P::PREPARED_KEY_LEN]);
    let signature = sign(&mut key, MESSAGE, Context::EMPTY, 0).expect("a new key signs");
    PreparedKey::prepare(key.public_key(), &mut prepared).expect("the buffer fits");
    [
        [&[set, 0], key.public_key().as_bytes(), &signature].concat(),
        [&[set, 1], &prepared[..], &signature].concat(),
        [&[set, 2], key.expanded_key().expose()].concat(),
    ]
}
