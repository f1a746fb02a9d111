//! The tests that every signature scheme must pass. Each panics at the first broken rule.
//!
//! Call [`check`], or [`check_streaming`] if the signer takes a message in pieces. Give it [`Keys`]
//! for a [`KeyPair`], and describe any other scheme with a [`Scheme`].

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use pqmote_sig::{
    Context, FormatError, KeyPair, NoRng, Signer, Signing, StreamingSigner, StreamingVerifier,
    Verification, Verifier, VerifyError,
};

use crate::{FailingRng, SeededRng, flipped};

/// The ways in which correct schemes differ.
#[derive(Debug, Clone, Copy)]
pub struct Habits {
    /// Whether a slightly altered signature or key may still verify the message that was signed.
    pub is_malleable: bool,
    /// Whether signing draws randomness. If not, it must leave the generator alone.
    pub uses_rng: bool,
    /// Whether the scheme has context strings. If not, it must refuse them.
    pub has_context: bool,
}

impl Habits {
    /// It draws randomness, has no context strings, and is not malleable.
    pub const RANDOMISED: Self = Self { is_malleable: false, uses_rng: true, has_context: false };
    /// The same, with no randomness.
    pub const DETERMINISTIC: Self = Self { uses_rng: false, ..Self::RANDOMISED };
}

/// A signature scheme with one parameter set.
pub trait Scheme {
    /// The private key. One that borrows its bytes can leak them.
    type Signer: Signer;
    /// The public key.
    type Verifier<'k>: StreamingVerifier;

    /// Which of the optional rules apply.
    fn habits(&self) -> Habits;

    /// Key number `number`, with its encoded public key. The same number gives the same key in the
    /// same state. A stateful key must have 16 signatures left.
    fn key_pair(&self, number: u64) -> (Self::Signer, Vec<u8>);

    /// Reads an encoded public key.
    fn verifier<'k>(&self, key: &'k [u8]) -> Result<Self::Verifier<'k>, FormatError>;

    /// Checks the rules of [`KeyPair`], if the scheme has one.
    fn check_keys(&self) {}
}

/// The key that `SeededRng::new(seed)` gives, and its encoded public key.
pub fn seeded_key<K: KeyPair>(seed: u64) -> (K, Vec<u8>) {
    let Ok(key) = K::generate(&mut SeededRng::new(seed));
    let public = key.public_key().as_ref().into();
    (key, public)
}

/// The [`Scheme`] of a [`KeyPair`] that signs as an `S`.
pub struct Keys<K, S = K> {
    habits: Habits,
    into_signer: fn(K) -> S,
    /// Each private key is generated once, as that is slow for some schemes.
    exposed: RefCell<BTreeMap<u64, Vec<u8>>>,
}

impl<K> Keys<K> {
    /// For a key that is its own signer.
    pub const fn new(habits: Habits) -> Self {
        Self::signing_through(habits, |key| key)
    }
}

impl<K, S> Keys<K, S> {
    /// For a key that has to be made into a signer.
    pub const fn signing_through(habits: Habits, into_signer: fn(K) -> S) -> Self {
        Self { habits, into_signer, exposed: RefCell::new(BTreeMap::new()) }
    }
}

impl<K: KeyPair, S: Signer> Scheme for Keys<K, S> {
    type Signer = S;
    type Verifier<'k> = K::VerifyingKey<'k>;

    fn habits(&self) -> Habits {
        self.habits
    }

    fn key_pair(&self, number: u64) -> (S, Vec<u8>) {
        let mut exposed = self.exposed.borrow_mut();
        let generate = || seeded_key::<K>(number).0.expose().as_ref().into();
        let key = K::from_bytes(exposed.entry(number).or_insert_with(generate)).expect("a key");
        let public = key.public_key().as_ref().into();
        ((self.into_signer)(key), public)
    }

    fn verifier<'k>(&self, key: &'k [u8]) -> Result<Self::Verifier<'k>, FormatError> {
        K::verifying_key(key)
    }

    fn check_keys(&self) {
        let (key, public) = seeded_key::<K>(0);
        let private = key.expose().as_ref().to_vec();
        self.exposed.borrow_mut().insert(0, private.clone());
        assert_eq!(public.len(), K::PUBLIC_KEY_LEN);

        let loaded = K::from_bytes(&private).expect("an exposed key loads");
        assert_eq!(loaded.expose().as_ref(), private, "loading changed the private key");
        assert_eq!(loaded.public_key().as_ref(), public, "loading changed the public key");
        let [original, loaded] = [key, loaded].map(|key| {
            sign(&mut (self.into_signer)(key), b"image", Context::EMPTY, 0).expect("a signature")
        });
        assert_eq!(loaded, original, "a loaded key signs otherwise");
        let verifier = K::verifying_key(&public).expect("a public key");
        assert_eq!(verdict(&verifier, b"image", &loaded), Ok(()));

        for bytes in resized(&private) {
            assert!(K::from_bytes(&bytes).is_err(), "a private key of {} bytes loads", bytes.len());
        }
        fails_with_each_draw(true, |rng| K::generate(rng).is_err());
    }
}

/// Longer than two blocks of every hash in use, so that some split falls on each boundary.
const MESSAGE_LEN: usize = 345;

/// Checks the rules of [`Signer`], [`Verifier`], [`StreamingVerifier`] and [`KeyPair`].
pub fn check<S: Scheme>(scheme: &S) {
    scheme.check_keys();
    let sample = Sample::new(scheme);
    sample.messages_of_many_lengths_verify();
    sample.any_split_gives_the_same_verdict();
    sample.a_verification_gives_one_verdict();
    sample.other_messages_and_keys_are_refused();
    sample.cut_and_extended_input_is_malformed();
    sample.altered_signatures_are_refused();
    sample.altered_keys_are_refused();
    sample.junk_is_refused();
    sample.contexts_bind_or_are_refused();
    sample.only_the_front_of_a_buffer_is_written();
    sample.a_short_buffer_is_an_error_that_spends_nothing();
    sample.randomness_is_used_as_declared();
}

/// Checks the rules of [`check`] and of [`StreamingSigner`].
pub fn check_streaming<S: Scheme<Signer: StreamingSigner>>(scheme: &S) {
    check(scheme);
    let sample = Sample::new(scheme);
    sample.any_split_gives_the_same_signature();
    sample.streamed_signing_reports_its_errors();
}

/// Key number 0, and its first signature, made with generator number 0.
struct Sample<'s, S> {
    scheme: &'s S,
    habits: Habits,
    key: Vec<u8>,
    message: Vec<u8>,
    signature: Vec<u8>,
}

impl<'s, S: Scheme> Sample<'s, S> {
    fn new(scheme: &'s S) -> Self {
        let (mut signer, key) = scheme.key_pair(0);
        let message = SeededRng::new(1).bytes(MESSAGE_LEN);
        let signature = sign(&mut signer, &message, Context::EMPTY, 0).expect("a signature");
        Self { scheme, habits: scheme.habits(), key, message, signature }
    }

    fn signer(&self) -> S::Signer {
        self.scheme.key_pair(0).0
    }

    fn verifier(&self) -> S::Verifier<'_> {
        self.scheme.verifier(&self.key).expect("a public key")
    }

    fn messages_of_many_lengths_verify(&self) {
        let (mut signer, key) = (self.signer(), self.verifier());
        for len in [0, 1, 32, 55, 64, 96, 136, 5000] {
            let message = SeededRng::new(2).bytes(len);
            let signature = sign(&mut signer, &message, Context::EMPTY, len as u64);
            assert_eq!(verdict(&key, &message, &signature.expect("a signature")), Ok(()), "{len}");
        }
    }

    fn any_split_gives_the_same_verdict(&self) {
        let key = self.verifier();
        let streamed = |chunks: &[&[u8]]| stream(&key, chunks, &self.signature, Context::EMPTY);
        for at in 0..=MESSAGE_LEN {
            let (front, back) = self.message.split_at(at);
            assert_eq!(streamed(&[front, &[], back]), Ok(()), "split at {at}");
        }
        let other = flipped(&self.message, 8 * MESSAGE_LEN - 1);
        for size in [1, 3, 7, 64, 137] {
            for (message, expected) in [(&self.message, Ok(())), (&other, MISMATCH)] {
                let chunks: Vec<_> = message.chunks(size).collect();
                assert_eq!(streamed(&chunks), expected, "chunks of {size}");
            }
        }
    }

    fn a_verification_gives_one_verdict(&self) {
        let key = self.verifier();
        for (message, expected) in [(&self.message[..], Ok(())), (&[], MISMATCH)] {
            let mut verification = key.begin(&self.signature).expect("a verification");
            verification.update(message);
            assert_eq!(verification.finish(), expected);
            assert_eq!(verification.finish(), Err(VerifyError::AlreadyFinished));
            verification.update(&self.message);
            assert_eq!(verification.finish(), Err(VerifyError::AlreadyFinished));
        }
    }

    fn other_messages_and_keys_are_refused(&self) {
        let (key, message) = (self.verifier(), &self.message);
        let resized = [vec![], message[..MESSAGE_LEN - 1].to_vec(), [message, &[0][..]].concat()];
        let altered = (0..8 * MESSAGE_LEN).step_by(89).map(|bit| flipped(message, bit));
        for other in altered.chain(resized) {
            assert_eq!(verdict(&key, &other, &self.signature), MISMATCH);
        }
        let other = self.scheme.key_pair(1).1;
        let other = self.scheme.verifier(&other).expect("a public key");
        assert_eq!(verdict(&other, message, &self.signature), MISMATCH, "another key");
    }

    fn cut_and_extended_input_is_malformed(&self) {
        let key = self.verifier();
        for signature in resized(&self.signature) {
            let (outcome, len) = (verdict(&key, &self.message, &signature), signature.len());
            assert!(matches!(outcome, Err(VerifyError::Malformed(_))), "{len} bytes: {outcome:?}");
        }
        for key in resized(&self.key) {
            assert!(self.scheme.verifier(&key).is_err(), "a key of {} bytes is read", key.len());
        }
    }

    fn altered_signatures_are_refused(&self) {
        let key = self.verifier();
        self.alterations_are_refused("signature", &self.signature, |message, signature| {
            verdict(&key, message, signature)
        });
    }

    fn altered_keys_are_refused(&self) {
        self.alterations_are_refused("key", &self.key, |message, key| {
            verdict(&self.scheme.verifier(key)?, message, &self.signature)
        });
    }

    fn alterations_are_refused(
        &self,
        name: &str,
        bytes: &[u8],
        judge: impl Fn(&[u8], &[u8]) -> Result<(), VerifyError>,
    ) {
        let (bits, mut accepted) = (probes(8 * bytes.len()), 0);
        for &bit in &bits {
            let altered = flipped(bytes, bit);
            if judge(&self.message, &altered).is_ok() {
                assert!(self.habits.is_malleable, "bit {bit} of the {name} has no effect");
                assert!(judge(b"other", &altered).is_err(), "bit {bit} of the {name} forges");
                accepted += 1;
            }
        }
        assert!(accepted < bits.len() / 2, "most of the {name} has no effect");
    }

    fn junk_is_refused(&self) {
        let key = self.verifier();
        for signature in junk(&self.signature) {
            assert!(verdict(&key, &self.message, &signature).is_err(), "junk is a signature");
        }
        for key in junk(&self.key) {
            if let Ok(key) = self.scheme.verifier(&key) {
                assert!(verdict(&key, &self.message, &self.signature).is_err(), "junk is the key");
            }
        }
    }

    fn contexts_bind_or_are_refused(&self) {
        let (mut signer, key) = (self.signer(), self.verifier());
        let context = |bytes| Context::new(bytes).expect("a context");
        let judge = |signature: &[u8], context| verdict_in(context, &key, &self.message, signature);
        for own in [context(&[0]), context(&[7; 255])] {
            let signed = sign(&mut signer, &self.message, own, 0);
            if self.habits.has_context {
                let signature = signed.expect("a signature");
                assert_eq!(judge(&signature, own), Ok(()));
                assert_eq!(judge(&signature, context(&[1])), MISMATCH);
                assert_eq!(judge(&signature, Context::EMPTY), MISMATCH);
                assert_eq!(judge(&self.signature, own), MISMATCH);
            } else {
                assert!(signed.is_err(), "the signer ignores a context");
                assert_eq!(judge(&self.signature, own), Err(VerifyError::ContextUnsupported));
            }
        }
    }

    fn only_the_front_of_a_buffer_is_written(&self) {
        let mut signer = self.signer();
        // Dirty, too long and at an odd address.
        let mut out = vec![0xA5; signer.max_signature_len() + 9];
        let signature = signer.sign(&self.message, &mut SeededRng::new(0), &mut out[1..]);
        assert_eq!(signature.expect("a signature"), self.signature);
        assert!(out[1..].starts_with(&self.signature) && out.ends_with(&[0xA5; 8]));
    }

    fn a_short_buffer_is_an_error_that_spends_nothing(&self) {
        let mut signer = self.signer();
        for len in [0, 1, self.signature.len() - 1] {
            let mut out = vec![0; len];
            let outcome = signer.sign(&self.message, &mut SeededRng::new(0), &mut out);
            assert!(outcome.is_err(), "a signature fits {len} bytes");
        }
        let signature = sign(&mut signer, &self.message, Context::EMPTY, 0);
        assert_eq!(signature.expect("a signature"), self.signature, "an error moved the state");
    }

    fn randomness_is_used_as_declared(&self) {
        let mut signer = self.signer();
        let reseeded = sign(&mut signer, &self.message, Context::EMPTY, 1).expect("a signature");
        assert_eq!(
            reseeded != self.signature,
            self.habits.uses_rng,
            "the effect of other randomness"
        );

        let mut out = vec![0; signer.max_signature_len()];
        assert_eq!(signer.sign(&self.message, &mut NoRng, &mut out).is_err(), self.habits.uses_rng);
        fails_with_each_draw(self.habits.uses_rng, |rng| {
            signer.sign(&self.message, rng, &mut out).is_err()
        });
    }
}

impl<S: Scheme<Signer: StreamingSigner>> Sample<'_, S> {
    fn any_split_gives_the_same_signature(&self) {
        for size in [1, 7, 64, 137, MESSAGE_LEN] {
            let mut signer = self.signer();
            let mut out = vec![0; signer.max_signature_len()];
            // An abandoned signature must use up nothing.
            signer.begin(&mut SeededRng::new(1)).expect("a start").update(b"abandoned");
            let mut signing = signer.begin(&mut SeededRng::new(0)).expect("a start");
            self.message.chunks(size).chain([&[][..]]).for_each(|chunk| signing.update(chunk));
            assert_eq!(signing.finish(&mut out).expect("a signature"), self.signature, "{size}");
        }
    }

    fn streamed_signing_reports_its_errors(&self) {
        let (mut signer, mut rng) = (self.signer(), SeededRng::new(0));
        let mut signing = signer.begin(&mut rng).expect("a start");
        signing.update(&self.message);
        assert!(signing.finish(&mut vec![0; self.signature.len() - 1]).is_err(), "a short buffer");

        let context = Context::new(b"context").expect("a context");
        let mut out = vec![0; signer.max_signature_len()];
        let signed =
            signer.begin_with_context(context, &mut rng).and_then(|empty| empty.finish(&mut out));
        let outcome = signed.ok().map(|signed| verdict_in(context, &self.verifier(), &[], signed));
        assert_eq!(outcome, self.habits.has_context.then_some(Ok(())), "a streamed context");

        fails_with_each_draw(self.habits.uses_rng, |rng| signer.begin(rng).is_err());
    }
}

const MISMATCH: Result<(), VerifyError> = Err(VerifyError::Mismatch);

/// A signature made with generator number `seed`.
pub fn sign<K: Signer>(
    signer: &mut K,
    message: &[u8],
    context: Context<'_>,
    seed: u64,
) -> Result<Vec<u8>, K::Error> {
    let mut out = vec![0; signer.max_signature_len()];
    signer.sign_with_context(message, context, &mut SeededRng::new(seed), &mut out).map(Vec::from)
}

/// The verdict with no context. Panics unless the one-call and the streaming entry agree on it.
pub fn verdict(
    key: &impl StreamingVerifier,
    message: &[u8],
    signature: &[u8],
) -> Result<(), VerifyError> {
    verdict_in(Context::EMPTY, key, message, signature)
}

fn verdict_in(
    context: Context<'_>,
    key: &impl StreamingVerifier,
    message: &[u8],
    signature: &[u8],
) -> Result<(), VerifyError> {
    let at_once = (key as &dyn Verifier).verify_with_context(message, signature, context);
    let streamed = stream(key, &[message], signature, context);
    // `begin` checks the whole form first, while one pass may meet a mismatch before a flaw.
    let has_both_faults = at_once == MISMATCH && matches!(streamed, Err(VerifyError::Malformed(_)));
    assert!(at_once == streamed || has_both_faults, "{at_once:?} at once, {streamed:?} streamed");
    at_once
}

fn stream(
    key: &impl StreamingVerifier,
    chunks: &[&[u8]],
    signature: &[u8],
    context: Context<'_>,
) -> Result<(), VerifyError> {
    let mut verification = key.begin_with_context(signature, context)?;
    chunks.iter().for_each(|chunk| verification.update(chunk));
    verification.finish()
}

fn fails_with_each_draw(uses_rng: bool, mut fails: impl FnMut(&mut FailingRng) -> bool) {
    for draw in 0.. {
        let mut rng = FailingRng::at_draw(draw);
        assert_eq!(fails(&mut rng), rng.has_failed(), "draw {draw}");
        if !rng.has_failed() {
            return assert_eq!(draw > 0, uses_rng, "{draw} draws");
        }
    }
}

/// Positions below `len`: both ends, where headers and padding are, and an odd stride between.
fn probes(len: usize) -> BTreeSet<usize> {
    let ends = (0..len.min(48)).flat_map(|at| [at, len - 1 - at]);
    ends.chain((0..len).step_by((len / 96) | 1)).collect()
}

fn resized(bytes: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let extended = [&[0][..], &[0x80], &[0; 4], bytes].map(|tail| [bytes, tail].concat());
    probes(bytes.len()).into_iter().map(|len| bytes[..len].to_vec()).chain(extended)
}

/// Bytes of the same length: all junk, and junk after a start that gets past the header.
fn junk(bytes: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let len = bytes.len();
    [vec![0; len], vec![0xFF; len], SeededRng::new(9).bytes(len)].into_iter().flat_map(
        move |junk| [0, 1, 16, len / 2].map(|kept| [&bytes[..kept], &junk[kept..]].concat()),
    )
}
