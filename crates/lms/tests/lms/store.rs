//! The signer and its index store: a leaf may be skipped, and is never used twice.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use pqmote_core::hash::Sha256;
use pqmote_lms::{Form, IndexStore, SignError, SignatureInfo, SigningKey};
use pqmote_sig::{NoRng, Signer, Signing, StreamingSigner};
use pqmote_testkit::lms::params;

use crate::support::{MESSAGE, private_key};

const LEN: usize = 4 + 4 + 4292 + 4 + 5 * 32;
const UNTOUCHED: [u8; LEN] = [0xA5; LEN];

#[derive(Clone, Copy, Default)]
enum Commit {
    #[default]
    Works,
    Forgets,
    FailsAfterWriting,
    LosesPower,
}

#[derive(Default)]
struct Store {
    next: Cell<u64>,
    commit: Cell<Commit>,
    calls: Cell<u32>,
    fail_at_call: Cell<Option<u32>>,
}

#[derive(Debug, PartialEq)]
struct Broken;

impl Store {
    fn at(index: u64) -> Self {
        Self { next: index.into(), ..Self::default() }
    }

    fn call(&self) -> Result<(), Broken> {
        let number = self.calls.replace(self.calls.get() + 1);
        if self.fail_at_call.get() == Some(number) { Err(Broken) } else { Ok(()) }
    }
}

impl IndexStore for &Store {
    type Error = Broken;

    fn next_index(&mut self) -> Result<u64, Broken> {
        self.call().map(|()| self.next.get())
    }

    fn commit(&mut self, next: u64) -> Result<(), Broken> {
        self.call()?;
        match self.commit.get() {
            Commit::Works => self.next.set(next),
            Commit::Forgets => {}
            Commit::FailsAfterWriting => {
                self.next.set(next);
                return Err(Broken);
            }
            Commit::LosesPower => resume_unwind(Box::new(())),
        }
        Ok(())
    }
}

type Key<'s> = SigningKey<'static, Sha256, &'s Store>;

fn signer(store: &Store) -> Key<'_> {
    SigningKey::new(private_key(Sha256, params(&[(5, 2)])), store)
}

/// The index that signed. A refusal must leave the buffer as it was.
#[track_caller]
fn sign(signer: &mut Key<'_>) -> Result<u64, SignError<Broken>> {
    let mut out = UNTOUCHED;
    let index = |bytes| SignatureInfo::parse(bytes, Form::Hss).unwrap().index().unwrap();
    let result = signer.sign(MESSAGE, &mut NoRng, &mut out).map(index);
    assert!(result.is_ok() || out == UNTOUCHED);
    result
}

#[test]
fn each_index_signs_once_in_order_and_then_the_key_is_exhausted() {
    let store = Store::at(0);
    let mut signer = signer(&store);
    for index in 0..32 {
        assert_eq!(signer.remaining(), Ok(32 - index));
        assert_eq!(sign(&mut signer), Ok(index));
        assert_eq!(store.next.get(), index + 1);
    }
    for next in [32, 33, 64, 1 << 32, u64::MAX] {
        store.next.set(next);
        assert_eq!(sign(&mut signer), Err(SignError::Exhausted));
        assert_eq!(signer.begin(&mut NoRng).err(), Some(SignError::Exhausted));
        assert_eq!((signer.remaining(), store.next.get()), (Ok(0), next));
    }
}

#[test]
fn no_byte_is_written_before_the_commit_returns() {
    let (store, mut out) = (Store::at(0), UNTOUCHED);
    store.commit.set(Commit::LosesPower);
    let sign = AssertUnwindSafe(|| signer(&store).sign(MESSAGE, &mut NoRng, &mut out).is_ok());
    assert!(catch_unwind(sign).is_err());
    assert_eq!(out, UNTOUCHED);
}

#[test]
fn a_failure_of_any_store_call_signs_nothing() {
    let healthy = Store::at(5);
    sign(&mut signer(&healthy)).unwrap();
    for call in 0..healthy.calls.get() {
        let store = Store::at(5);
        store.fail_at_call.set(Some(call));
        let mut signer = signer(&store);
        assert_eq!(sign(&mut signer), Err(SignError::Store(Broken)), "call {call}");
        let next = store.next.get();
        assert_eq!(sign(&mut signer), Ok(next), "call {call}");
    }
}

#[test]
fn a_commit_that_lands_but_reports_failure_skips_the_leaf() {
    let store = Store::at(5);
    let mut signer = signer(&store);
    store.commit.set(Commit::FailsAfterWriting);
    assert_eq!(sign(&mut signer), Err(SignError::Store(Broken)));
    store.commit.set(Commit::Works);
    assert_eq!(sign(&mut signer), Ok(6));
}

#[test]
fn a_store_that_forgets_never_gets_a_signature_even_after_a_reload() {
    let store = Store::at(5);
    store.commit.set(Commit::Forgets);
    for mut signer in [signer(&store), signer(&store)] {
        assert_eq!(sign(&mut signer), Err(SignError::StoreInconsistent));
        assert_eq!(sign(&mut signer), Err(SignError::StoreInconsistent));
    }
}

#[test]
fn a_store_may_skip_ahead_but_not_go_back() {
    let store = Store::at(5);
    let mut signer = signer(&store);
    assert_eq!(sign(&mut signer), Ok(5));
    store.next.set(20);
    assert_eq!(sign(&mut signer), Ok(20));
    for rewound in [20, 6, 0] {
        store.next.set(rewound);
        assert_eq!(sign(&mut signer), Err(SignError::StoreInconsistent));
        assert_eq!(signer.remaining(), Err(SignError::StoreInconsistent));
        assert_eq!(store.next.get(), rewound);
    }
}

#[test]
fn a_signer_that_is_overtaken_midway_signs_nothing() {
    let (store, mut out) = (Store::at(5), UNTOUCHED);
    let (mut slow, mut fast) = (signer(&store), signer(&store));
    let signing = slow.begin(&mut NoRng).unwrap();
    assert_eq!((sign(&mut fast), sign(&mut fast)), (Ok(5), Ok(6)));
    assert_eq!(signing.finish(&mut out), Err(SignError::StoreInconsistent));
    assert_eq!((store.next.get(), out), (7, UNTOUCHED));
}

#[test]
fn a_short_buffer_spends_nothing() {
    let (store, mut out) = (Store::at(5), UNTOUCHED);
    let (mut signer, refusal) = (signer(&store), Err(SignError::BufferTooSmall { needed: LEN }));
    for len in [0, 1, LEN - 1] {
        assert_eq!(signer.sign(MESSAGE, &mut NoRng, &mut out[..len]), refusal);
        assert_eq!(signer.begin(&mut NoRng).unwrap().finish(&mut out[..len]), refusal);
    }
    assert_eq!((sign(&mut signer), out), (Ok(5), UNTOUCHED));
}

#[test]
fn the_rest_of_a_long_buffer_is_left_alone() {
    let (store, mut out) = (Store::at(0), [UNTOUCHED; 2]);
    let signature = signer(&store).sign(MESSAGE, &mut NoRng, out.as_flattened_mut()).unwrap();
    assert_eq!(signature.len(), LEN);
    assert_eq!(out[1], UNTOUCHED);
}

#[test]
fn a_dropped_signing_spends_nothing() {
    let store = Store::at(5);
    let mut signer = signer(&store);
    signer.begin(&mut NoRng).unwrap().update(b"abandoned");
    assert_eq!(store.next.get(), 5);
    assert_eq!(sign(&mut signer), Ok(5));
}

#[test]
fn a_key_with_more_than_2_to_the_64_leaves_stops_before_its_index_wraps() {
    let params = params(&[(5, 2), (10, 2), (10, 2), (10, 2), (10, 2), (10, 2), (10, 2)]);
    let (store, mut out) = (Store::at(u64::MAX - 1), vec![0; params.signature_len::<Sha256>()]);
    let mut signer = SigningKey::new(private_key(Sha256, params), &store);
    let signature = signer.sign(MESSAGE, &mut NoRng, &mut out).unwrap();
    assert_eq!(SignatureInfo::parse(signature, Form::Hss).unwrap().index(), Some(u64::MAX - 1));
    assert_eq!(signer.sign(MESSAGE, &mut NoRng, &mut out), Err(SignError::Exhausted));
}
