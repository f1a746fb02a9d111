//! Every LMS entry that takes a key or a signature: none panics, and all agree.
//!
//! | Bytes | Content |
//! | --- | --- |
//! | 1 | 0 for HSS, else bare LMS |
//! | 1 | the length of the key |
//! | that many | the public key |
//! | the rest | a signature of `b"fuzz"` |

#![no_main]

use std::convert::Infallible;

use libfuzzer_sys::fuzz_target;
use pqmote_core::hash::{AsconHash256, Bits192, Hash, Sha3_256, Sha256, Shake256};
use pqmote_lms::{Form, KeyInfo, ReadError, SignatureInfo, SignatureReader, VerifyingKey};
use pqmote_sig::{StreamingVerifier, Verification, Verifier, VerifyError};

const MESSAGE: &[u8] = b"fuzz";

fuzz_target!(|input: &[u8]| {
    let [is_bare, key_len, rest @ ..] = input else { return };
    let Some((key, signature)) = rest.split_at_checked(usize::from(*key_len)) else { return };
    let form = if *is_bare == 0 { Form::Hss } else { Form::Bare };

    let (key_info, info) = (KeyInfo::parse(key, form).ok(), describe(signature, form));
    let case = Case { form, key, key_info, signature, info };
    case.check(Sha256);
    case.check(Bits192(Sha256));
    case.check(Shake256);
    case.check(Bits192(Shake256));
    case.check(Sha3_256);
    case.check(AsconHash256);
});

/// Parses a signature, and checks that its parts are all of it.
fn describe(signature: &[u8], form: Form) -> Option<SignatureInfo<'_>> {
    let info = SignatureInfo::parse(signature, form).ok()?;
    let mut parts = signature[..if form == Form::Hss { 4 } else { 0 }].to_vec();
    for level in info.levels() {
        parts.extend_from_slice(level.signature);
        parts.extend_from_slice(level.child_key.unwrap_or_default());
    }
    assert_eq!(parts, signature);
    assert!(info.index().is_none_or(|index| index <= info.params().capacity()));
    Some(info)
}

struct Case<'a> {
    form: Form,
    key: &'a [u8],
    key_info: Option<KeyInfo>,
    signature: &'a [u8],
    info: Option<SignatureInfo<'a>>,
}

impl Case<'_> {
    fn check<H: Hash>(&self, hash: H) {
        let key = VerifyingKey::new(hash, self.key, self.form).ok();
        let key_info = self.key_info.filter(|info| info.hash == H::FUNCTION);
        assert_eq!(key.is_some(), key_info.is_some(), "the two key parsers differ");
        let (Some(key), Some(key_info)) = (key, key_info) else { return };

        let fits_key = self.info.is_some_and(|info| {
            let params = info.params();
            (info.hash(), params.levels().len(), params.levels()[0])
                == (key_info.hash, key_info.level_count, key_info.top)
        });
        let begun = key.begin(self.signature);
        assert_eq!(begun.is_ok(), fits_key, "the two signature parsers differ");

        let reader = Once { bytes: self.signature, seen: vec![false; self.signature.len()] };
        let verdicts = [
            key.verify(MESSAGE, self.signature),
            begun.and_then(stream),
            stream(key.begin_from_reader(reader, self.signature.len()))
                .map_err(|ReadError::Verify(error)| error),
        ];
        if fits_key {
            assert!(matches!(verdicts[0], Ok(()) | Err(VerifyError::Mismatch)), "{verdicts:?}");
            assert_eq!(verdicts, [verdicts[0]; 3]);
        } else {
            // With several faults, the entries may meet different ones first.
            assert!(verdicts.iter().all(Result::is_err), "{verdicts:?}");
        }
        if verdicts[0].is_ok() {
            assert_eq!(key.verify(b"fuzZ", self.signature), Err(VerifyError::Mismatch));
        }
    }
}

fn stream<V: Verification>(mut verification: V) -> Result<(), V::Error> {
    MESSAGE.chunks(3).for_each(|chunk| verification.update(chunk));
    verification.finish()
}

/// Panics when a byte is read twice, or past the end.
struct Once<'a> {
    bytes: &'a [u8],
    seen: Vec<bool>,
}

impl SignatureReader for Once<'_> {
    type Error = Infallible;

    fn read_at(&mut self, offset: usize, buffer: &mut [u8]) -> Result<(), Infallible> {
        let range = offset..offset + buffer.len();
        assert!(!self.seen[range.clone()].contains(&true), "{range:?} was read before");
        self.seen[range.clone()].fill(true);
        buffer.copy_from_slice(&self.bytes[range]);
        Ok(())
    }
}
