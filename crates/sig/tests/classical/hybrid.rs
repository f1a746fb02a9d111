//! A hybrid of LMS and Ed25519.

use pqmote_core::hash::Sha256;
use pqmote_lms::PrivateKey;
use pqmote_sig::hybrid::{HEADER_LEN, Hybrid, JoinError, join};
use pqmote_sig::{
    Context, FormatError, Signer, TryCryptoRng, Verification, Verifier, VerifyError, ed25519,
};
use pqmote_testkit::lms::params;
use pqmote_testkit::sig::{Habits, Scheme, check, seeded_key, sign, verdict};
use pqmote_testkit::{RamStore, SeededRng, fixture};

struct Signers(pqmote_lms::SigningKey<'static, Sha256, RamStore>, ed25519::SigningKey);

impl Signers {
    fn pair(&mut self, message: &[u8]) -> [Vec<u8>; 2] {
        let first = sign(&mut self.0, message, Context::EMPTY, 0).unwrap();
        [first, sign(&mut self.1, message, Context::EMPTY, 0).unwrap()]
    }
}

impl Signer for Signers {
    type Error = std::io::Error;

    fn max_signature_len(&self) -> usize {
        HEADER_LEN + self.0.max_signature_len() + self.1.max_signature_len()
    }

    fn sign_with_context<'o, R: TryCryptoRng + ?Sized>(
        &mut self,
        message: &[u8],
        context: Context<'_>,
        _: &mut R,
        out: &'o mut [u8],
    ) -> Result<&'o [u8], Self::Error> {
        if context != Context::EMPTY || out.len() < self.max_signature_len() {
            return Err(std::io::ErrorKind::InvalidInput.into());
        }
        let [first, second] = self.pair(message);
        Ok(join([&first, &second], out).unwrap())
    }
}

struct Both;

impl Scheme for Both {
    type Signer = Signers;
    type Verifier<'k> = Hybrid<pqmote_lms::VerifyingKey<'k, Sha256>, ed25519::VerifyingKey>;

    fn habits(&self) -> Habits {
        Habits::DETERMINISTIC
    }

    fn key_pair(&self, number: u64) -> (Signers, Vec<u8>) {
        let mut rng = SeededRng::new(!number);
        let mut lms = PrivateKey::generate(Sha256, params(&[(5, 2)]), &mut rng).unwrap();
        let (classical, mut public) = seeded_key(number);
        public.extend(lms.public_key().unwrap().as_bytes());
        (Signers(pqmote_lms::SigningKey::new(lms, RamStore::at(0)), classical), public)
    }

    fn verifier<'k>(&self, key: &'k [u8]) -> Result<Self::Verifier<'k>, FormatError> {
        let (classical, lms) = key.split_at_checked(32).ok_or(FormatError::Truncated)?;
        Ok(Hybrid::new(
            pqmote_lms::VerifyingKey::hss(Sha256, lms)?,
            ed25519::VerifyingKey::new(classical)?,
        ))
    }
}

#[test]
fn it_passes_the_suite() {
    check(&Both);
}

#[test]
fn both_signatures_must_be_of_this_message_by_these_keys() {
    let ((mut signers, key), (mut strangers, _)) = (Both.key_pair(0), Both.key_pair(1));
    let key = Both.verifier(&key).unwrap();
    let pairs = [signers.pair(b"image"), signers.pair(b"other"), strangers.pair(b"image")];
    for (first, second) in (0..3).flat_map(|first| (0..3).map(move |second| (first, second))) {
        let pair = [&pairs[first][0][..], &pairs[second][1]];
        let expected = if first + second == 0 { Ok(()) } else { Err(VerifyError::Mismatch) };
        assert_eq!(key.verify_pair(b"image", pair, Context::EMPTY), expected);
        assert_eq!(verdict(&key, b"image", join(pair, &mut [0; 5000]).unwrap()), expected);

        let mut verification = key.begin_pair(pair, Context::EMPTY).unwrap();
        verification.update(b"image");
        assert_eq!(verification.finish(), expected);
        assert_eq!(verification.finish(), Err(VerifyError::AlreadyFinished));
    }
}

#[test]
fn one_signature_is_not_enough_however_it_is_placed() {
    let (mut signers, key) = Both.key_pair(0);
    let (key, [first, second]) = (Both.verifier(&key).unwrap(), signers.pair(b"image"));
    let (first, second) = (&first[..], &second[..]);
    for pair in [[first, &[]], [&[], second], [first, first], [second, second], [second, first]] {
        let outcome = verdict(&key, b"image", join(pair, &mut [0; 10000]).unwrap());
        assert!(matches!(outcome, Err(VerifyError::Malformed(_))), "{outcome:?}");
    }
    assert!(key.verify(b"image", first).is_err() && key.verify(b"image", second).is_err());
}

#[test]
fn joining_follows_the_documented_format() {
    assert_eq!(join([b"abc", b"de"], &mut [9; 12]), Ok(&b"\0\0\0\x03abcde"[..]));
    assert_eq!(join([b"abc", b"de"], &mut [9; 8]), Err(JoinError::BufferTooSmall { needed: 9 }));
}

#[test]
fn a_stored_signature_verifies() {
    let (key, signature) = (fixture::read("v1/hybrid.pub"), fixture::read("v1/hybrid.sig"));
    assert_eq!(Both.verifier(&key).unwrap().verify(&fixture::message(), &signature), Ok(()));
}
