//! Whatever happens to the trees in flash or to the hash, a device makes the reference's signatures.

use embedded_storage::nor_flash::NorFlash;
use pqmote_core::hash::{Bits192, Sha256};
use pqmote_lms::{DeviceError, DeviceSigner, FlashIndex, Params, SignError, VerifyingKey};
use pqmote_sig::FormatError;
use pqmote_testkit::lms::{TestKey, params};
use pqmote_testkit::sig::{Habits, Scheme, check_streaming};
use pqmote_testkit::{MockUnit, Tear, seeded};
use proptest::prelude::*;

use super::{Device, Flash, INDEX, PAGE, missing, sign};
use crate::faults::OutsideChains;
use crate::support::{MESSAGE, bare};

/// 2^65 signatures, of which indices reach half.
const TALL: [(u32, u32); 8] = [(10, 1), (10, 1), (10, 1), (10, 1), (10, 1), (5, 1), (5, 1), (5, 1)];

#[test]
fn every_shape_signs_across_its_boundaries_and_to_its_end() {
    for (params, uncached_height, indices) in [
        (bare(5, 2), 3, 0..32),
        (params(&[(10, 1)]), 0, 1000..1024),
        (params(&[(10, 1)]), 99, 250..262),
        (params(&[(5, 2), (10, 1)]), 2, 2030..2060),
        (params(&[(10, 1), (5, 2), (5, 1)]), 1, 2010..2090),
        (params(&TALL), 3, u64::MAX - 3..u64::MAX),
    ] {
        let device = Device::new(params, uncached_height, 4, indices.clone());
        let mut reference = device.reference();
        let after_the_last = device.boot(Sha256, |signer| {
            for index in indices.clone() {
                assert_eq!(signer.remaining()?, indices.end - index);
                assert!(sign(signer)? == reference.sign_at(index, MESSAGE), "{params:?} {index}");
            }
            assert_eq!(signer.public_key()?.as_bytes(), reference.public_key());
            assert_eq!(missing(signer)?, 0);
            sign(signer)
        });
        assert_eq!(after_the_last, Err(SignError::Exhausted));
    }
}

struct OnDevice(Params);

impl Scheme for OnDevice {
    type Signer = DeviceSigner<'static, Bits192<Sha256>, Flash>;
    type Verifier<'k> = VerifyingKey<'k, Bits192<Sha256>>;

    fn habits(&self) -> Habits {
        Habits::DETERMINISTIC
    }

    fn key_pair(&self, number: u64) -> (Self::Signer, Vec<u8>) {
        let key = TestKey::new(Bits192(Sha256), self.0, number).private_with(Bits192(Sha256));
        let flash = Flash::new(64);
        FlashIndex::provision(flash.clone(), INDEX, &key, 3..1000).unwrap();
        let index = FlashIndex::open(flash, INDEX, &key, 4).unwrap();
        let mut signer = DeviceSigner::new(key, index, INDEX.end..64 * PAGE, 0, &mut []).unwrap();
        let public = signer.public_key().unwrap().as_bytes().to_vec();
        (signer, public)
    }

    fn verifier<'k>(&self, key: &'k [u8]) -> Result<Self::Verifier<'k>, FormatError> {
        VerifyingKey::hss(Bits192(Sha256), key)
    }
}

#[test]
fn a_device_passes_the_suite() {
    check_streaming(&OnDevice(params(&[(5, 2), (5, 2)])));
}

#[test]
fn a_bad_range_buffer_or_key_is_refused() {
    let device = Device::new(params(&[(10, 1)]), 4, 1, 0..1024);
    let end = device.trees().end;
    let new = |number, range, ram: usize| {
        let key = |number| TestKey::new(Sha256, device.params, number).private_with(Sha256);
        let index = FlashIndex::open(device.flash.clone(), INDEX, &key(0), 1).unwrap();
        DeviceSigner::new(key(number), index, range, 4, &mut vec![0; ram]).err()
    };
    let needed = 32 * (2 * 16 + 4);
    for range in [PAGE..end, 3 * PAGE..end, 3 * PAGE..end + PAGE, 2 * PAGE + 8..end, end..0] {
        assert_eq!(new(0, range, needed), Some(DeviceError::BadRange));
    }
    assert_eq!(new(0, device.trees(), needed - 1), Some(DeviceError::BufferTooSmall { needed }));
    assert_eq!(new(1, device.trees(), needed), Some(DeviceError::WrongKey));
    assert_eq!(new(0, device.trees(), needed), None);
}

#[test]
fn the_hosts_image_is_what_the_device_builds() {
    let (params, mut image) = (params(&[(10, 1)]), Vec::new());
    let built = Device::new(params, 4, 1, 0..1024).prepared();
    for cached_height in [None, Some(2), Some(6)] {
        let mut cache = vec![0; cached_height.map_or(0, |cut| params.cache_len::<Sha256>(cut))];
        let mut key = built.reference().private_with(Sha256);
        key.attach_cache(&mut cache).unwrap();
        image.clear();
        key.top_tree_image(4, |piece| image.extend(piece)).unwrap();
        assert_eq!(image.len(), 127 * 64);
        assert!(built.flash.bytes()[INDEX.end as usize..].starts_with(&image));
    }

    let mut loaded = Device::new(params, 4, 1, 0..1024);
    loaded.flash.write(INDEX.end, &image).unwrap();
    assert_eq!(loaded.boot(Sha256, missing), Ok(16), "only the first block's leaves");
    loaded.uncached_height = 5;
    let refusal = SignError::Store(DeviceError::OtherUncachedHeight);
    assert_eq!(loaded.boot(Sha256, missing), Err(refusal));
}

/// At index 62, of lower tree 1. Tree 2 lacks one leaf.
fn near_a_boundary() -> (Device, Vec<Vec<u8>>) {
    let device = Device::new(params(&[(5, 1), (5, 1)]), 0, 1, 62..1024).prepared();
    let mut reference = device.reference();
    (device, (62..66).map(|index| reference.sign_at(index, MESSAGE)).collect())
}

#[test]
fn a_flipped_bit_in_any_node_changes_no_signature() {
    let (whole, expected) = near_a_boundary();
    for (number, entry) in whole.trees().step_by(64).enumerate() {
        let device = whole.fork();
        device.flash.flip(8 * entry as usize + number * 37 % 512);
        let signed = device.boot(Sha256, |signer| (0..3).map(|_| sign(signer)).collect());
        assert!(signed == Ok(expected[..3].to_vec()), "entry {number}");
    }
}

#[test]
fn authentic_nodes_in_the_wrong_place_are_not_used() {
    let (mut device, expected) = near_a_boundary();
    let mut bytes = device.flash.bytes();
    // Within each tree, and from one tree to the next.
    for shift in [64, 8 * PAGE as usize] {
        bytes[INDEX.end as usize + 64..].rotate_left(shift);
        device.flash = Flash::from_bytes(&bytes);
        assert!(device.boot(Sha256, sign).as_ref() == Ok(&expected[0]));
    }
}

#[test]
fn no_one_wrong_hash_makes_a_parent_sign_anything_else() {
    let (whole, expected) = near_a_boundary();
    let run = |device: &Device, unit: &MockUnit| {
        device.boot(OutsideChains(unit), |signer| Ok([(); 3].map(|()| sign(signer))))
    };
    let healthy = MockUnit::with_contexts(2);
    assert!(run(&whole.fork(), &healthy).unwrap().iter().all(Result::is_ok));
    let mut refusals = 0;
    for fault in 0..healthy.hashes.get() {
        let (device, unit) = (whole.fork(), MockUnit::with_contexts(2));
        unit.corrupt_hash.set(Some(fault));
        let mut signed: Vec<_> = run(&device, &unit).into_iter().flatten().flatten().collect();
        refusals += usize::from(signed.len() < 3);
        signed.push(device.boot(Sha256, sign).unwrap());
        for signature in signed {
            // A wrong randomiser for the message is harmless, so compare the parent's part only.
            let parents = signature.len() / 2 + 30;
            assert!(expected.iter().any(|e| e[..parents] == signature[..parents]), "fault {fault}");
        }
    }
    assert!(refusals > 0);
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn power_cuts_anywhere_repeat_no_index_and_change_no_signature(
        tall: bool,
        batch in 1..6u32,
        runs in prop::collection::vec((0..5000u64, prop::sample::select(&Tear::ALL[..])), 40),
        seed: u64,
    ) {
        let (lower, mut unused) = if tall { (10, 1000) } else { (5, 20) };
        let device = Device::new(params(&[(5, 1), (lower, 1)]), 2, batch, unused..1 << (5 + lower));
        let (device, end) = (device.prepared(), 1 << (5 + lower));
        let mut reference = device.reference();
        device.flash.seed(seed);
        for (bytes, tear) in runs {
            device.flash.cut_after(bytes, tear);
            _ = device.boot(Sha256, |signer| {
                for _ in 0..8 {
                    let index = end - signer.remaining()?;
                    assert!(index >= unused);
                    assert!(sign(signer)? == reference.sign_at(index, MESSAGE));
                    unused = index + 1;
                }
                Ok(())
            })
            .inspect_err(|error| assert!(device.flash.power_on(), "{error}"));
            device.flash.power_on();
        }
        prop_assert!(device.boot(Sha256, sign).is_ok());
    }
}
