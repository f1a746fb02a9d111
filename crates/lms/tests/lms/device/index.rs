//! `FlashIndex`: batches, cuts, and what it is bound to.

use pqmote_core::hash::Sha256;
use pqmote_counter::Error;
use pqmote_lms::{DeviceError, FlashIndex, IndexStore, PrivateKey, SignError, SigningKey};
use pqmote_sig::{NoRng, Signer};
use pqmote_testkit::lms::{TestKey, params};
use pqmote_testkit::{Tear, seeded};
use proptest::prelude::*;

use super::{Flash, INDEX};
use crate::support::MESSAGE;

fn key(levels: &[(u32, u32)], number: u64) -> PrivateKey<'static, Sha256> {
    TestKey::new(Sha256, params(levels), number).private_with(Sha256)
}

fn provisioned(key: &PrivateKey<'_, Sha256>, indices: std::ops::Range<u64>) -> Flash {
    let flash = Flash::new(2);
    FlashIndex::provision(flash.clone(), INDEX, key, indices).unwrap();
    flash
}

#[test]
fn blank_flash_is_not_index_zero_and_provisioning_happens_once() {
    let (key, flash) = (key(&[(5, 2)], 0), Flash::new(2));
    let open = |batch| FlashIndex::open(flash.clone(), INDEX, &key, batch).err();
    let provision = |indices| FlashIndex::provision(flash.clone(), INDEX, &key, indices).err();
    assert_eq!(open(1), Some(Error::NotProvisioned.into()));
    assert_eq!([provision(0..33), provision(5..5)], [Some(DeviceError::BadIndices); 2]);
    assert_eq!(provision(0..32), None);
    assert_eq!(provision(0..32), Some(Error::AlreadyProvisioned.into()));
    assert_eq!([open(0), open(1)], [Some(DeviceError::EmptyBatch), None]);
}

#[test]
fn another_seed_or_another_lower_level_is_refused() {
    let flash = provisioned(&key(&[(5, 2), (5, 2)], 0), 0..100);
    for other in [key(&[(5, 2), (5, 2)], 1), key(&[(5, 2), (5, 4)], 0), key(&[(5, 2)], 0)] {
        let opened = FlashIndex::open(flash.clone(), INDEX, &other, 1);
        assert_eq!(opened.err(), Some(DeviceError::WrongKey));
    }
}

#[test]
fn a_batch_takes_one_write_and_a_restart_skips_its_rest() {
    let key = key(&[(10, 2)], 0);
    let flash = provisioned(&key, 3..1024);
    let mut index = FlashIndex::open(flash.clone(), INDEX, &key, 8).unwrap();
    let writers = (3..20).filter(|used| {
        let before = flash.work();
        index.commit(used + 1).unwrap();
        flash.work() > before
    });
    assert_eq!(writers.collect::<Vec<_>>(), [3, 8, 16]);
    assert_eq!(index.commit(20), Err(DeviceError::BadIndices));
    assert_eq!(FlashIndex::open(flash, INDEX, &key, 8).unwrap().next_index(), Ok(24));
}

#[test]
fn a_signing_key_stops_at_the_end_of_the_devices_part() {
    let key = key(&[(5, 2)], 0);
    let mut index = FlashIndex::open(provisioned(&key, 9..11), INDEX, &key, 8).unwrap();
    assert_eq!(index.commit(12), Err(DeviceError::BadIndices));
    let mut signer = SigningKey::new(key, &mut index);
    let mut out = vec![0; signer.max_signature_len()];
    for left in [2, 1] {
        assert_eq!(signer.remaining(), Ok(left));
        signer.sign(MESSAGE, &mut NoRng, &mut out).unwrap();
    }
    assert_eq!(signer.sign(MESSAGE, &mut NoRng, &mut out), Err(SignError::Exhausted));
}

#[test]
fn a_failed_reservation_that_another_opener_then_makes_is_skipped() {
    for retried in [9, 17] {
        let key = key(&[(10, 2)], 0);
        let flash = provisioned(&key, 0..1024);
        let open = || FlashIndex::open(flash.clone(), INDEX, &key, 8).unwrap();
        let mut first = open();
        first.commit(8).unwrap();
        flash.cut_after(0, Tear::Untouched);
        assert!(first.commit(9).is_err() && flash.power_on());
        open().commit(9).unwrap();
        assert_eq!(first.commit(retried), Err(Error::NotForward.into()));
        assert_eq!(first.next_index(), Ok(16));
        first.commit(17).unwrap();
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn several_openers_never_get_the_same_index(
        batches in prop::collection::vec(1..5u32, 2..4),
        steps in prop::collection::vec(
            (
                0..6usize,
                0..4u64,
                prop::option::of((0..700u64, prop::sample::select(&Tear::ALL[..]))),
            ),
            1..200,
        ),
    ) {
        let key = key(&[(10, 2)], 0);
        let (flash, mut given) = (provisioned(&key, 0..1024), std::collections::HashSet::new());
        let open = |who: usize| FlashIndex::open(flash.clone(), INDEX, &key, batches[who]).unwrap();
        let mut openers: Vec<_> = (0..batches.len()).map(open).collect();
        for (who, count, cut) in steps {
            let who = who % batches.len();
            if count == 0 {
                openers[who] = open(who);
                continue;
            }
            if let Some((bytes, tear)) = cut {
                flash.cut_after(bytes, tear);
            }
            let first = openers[who].next_index().unwrap();
            if openers[who].commit(first + count).is_ok() {
                prop_assert!((first..first + count).all(|index| given.insert(index)));
            }
            flash.power_on();
        }
    }

    #[test]
    fn no_index_is_given_twice_and_a_cut_skips_one_batch_at_most(
        batch in 1..20u32,
        runs in prop::collection::vec((0..1500u64, prop::sample::select(&Tear::ALL[..])), 1..30),
        (flipped_run, bit, seed) in (0..30usize, 0..8 * INDEX.end as usize, any::<u64>()),
    ) {
        let key = key(&[(20, 2)], 0);
        let (flash, mut unused) = (provisioned(&key, 0..1 << 20), 0);
        flash.seed(seed);
        for (run, (bytes, tear)) in runs.into_iter().enumerate() {
            flash.cut_after(bytes, tear);
            if let Ok(mut index) = FlashIndex::open(flash.clone(), INDEX, &key, batch) {
                let first = index.next_index().unwrap();
                prop_assert!((unused..=unused + u64::from(batch)).contains(&first));
                unused = (first..).find(|used| index.commit(used + 1).is_err()).unwrap();
            }
            prop_assert!(flash.power_on(), "it failed with the power on");
            if run == flipped_run {
                flash.flip(bit);
            }
        }
    }
}
