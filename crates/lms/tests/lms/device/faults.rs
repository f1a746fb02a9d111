//! Whenever the hash goes wrong while the top tree is built or repaired, the device keeps its true
//! public key, and each signature that it releases verifies under that key.

use std::cell::Cell;

use embedded_storage::nor_flash::NorFlash;
use pqmote_core::hash::{Hash, Offload, Sha256};
use pqmote_lms::{DeviceSigner, FlashIndex, PrivateKey, VerifyingKey};
use pqmote_sig::{NoRng, Signer, Verifier};
use pqmote_testkit::lms::params;
use pqmote_testkit::{MockUnit, fixture};

use super::repair::damaged;
use super::{Device, Flash, INDEX, PAGE, sign};
use crate::faults::OutsideChains;
use crate::support::MESSAGE;

/// Steps, asks for the key and signs, and goes on after each error. Returns whether none came.
fn live<H: Hash>(signer: &mut DeviceSigner<'_, H, Flash>, public: &[u8]) -> bool {
    let mut is_clean = signer.prepare(3).is_ok();
    is_clean &= signer.public_key().inspect(|key| assert_eq!(key.as_bytes(), public)).is_ok();
    let verifier = VerifyingKey::hss(Sha256, public).unwrap();
    is_clean & sign(signer).inspect(|signed| verifier.verify(MESSAGE, signed).unwrap()).is_ok()
}

/// Runs `faulty` on a copy of `wreck` for every `stride`th event that `count` counts, and then a
/// healthy device after a reset.
fn sweep(
    wreck: &Device,
    stride: usize,
    count: fn(&MockUnit) -> &Cell<u64>,
    arm: impl Fn(&MockUnit, u64),
    faulty: impl Fn(&Device, &MockUnit, &[u8]) -> bool,
) {
    let (public, healthy) = (wreck.reference().public_key(), MockUnit::with_contexts(2));
    assert!(faulty(&wreck.fork(), &healthy, &public));
    let mut refusals = 0;
    for event in (0..count(&healthy).get()).step_by(stride) {
        let (device, unit) = (wreck.fork(), MockUnit::with_contexts(2));
        arm(&unit, event);
        refusals += usize::from(!faulty(&device, &unit, &public));
        assert_eq!(device.boot(Sha256, |signer| Ok(live(signer, &public))), Ok(true), "{event}");
    }
    assert!(refusals > 0);
}

fn live_on(device: &Device, hash: impl Hash, public: &[u8]) -> bool {
    device.boot(hash, |signer| Ok(live(signer, public))) == Ok(true)
}

fn outside_chains(device: &Device, unit: &MockUnit, public: &[u8]) -> bool {
    live_on(device, OutsideChains(unit), public)
}

fn hashes(unit: &MockUnit) -> &Cell<u64> {
    &unit.hashes
}

fn flip(unit: &MockUnit, number: u64) {
    unit.corrupt_hash.set(Some(number));
}

fn blank() -> Device {
    Device::new(params(&[(5, 1)]), 0, 1, 0..32)
}

/// Blocks of two leaves, and no last page: that had the root, and the last blocks.
fn rootless() -> Device {
    damaged(&Device::new(params(&[(10, 1)]), 1, 1, 1016..1024).prepared(), 126 * PAGE, 2)
}

/// The root is intact, and the path lacks a page of nodes.
fn holed() -> Device {
    damaged(&Device::new(params(&[(5, 1)]), 0, 1, 4..32).prepared(), 0, 1)
}

#[test]
fn any_wrong_hash_over_blank_or_damaged_flash() {
    for wreck in [blank(), rootless(), holed()] {
        sweep(&wreck, 1, hashes, flip, outside_chains);
    }
}

#[test]
fn a_wrong_chain_step() {
    for wreck in [blank(), rootless()] {
        sweep(&wreck, 499, hashes, flip, |device, unit, public| live_on(device, unit, public));
    }
}

#[test]
fn a_failure_at_any_call_of_a_short_hash() {
    let fail = |unit: &MockUnit, call| unit.fail_at_call.set(Some(call));
    let offloaded = |device: &Device, unit: &MockUnit, public: &[u8]| {
        live_on(device, Offload { short: OutsideChains(unit), long: Sha256 }, public)
    };
    for wreck in [rootless(), holed()] {
        sweep(&wreck, 1, |unit| &unit.calls, fail, offloaded);
    }
    sweep(&blank(), 13, |unit| &unit.calls, fail, offloaded);
}

#[test]
fn a_hash_that_stays_wrong() {
    let stick = |unit: &MockUnit, number| {
        flip(unit, number);
        unit.stuck_for.set(u64::MAX);
    };
    for wreck in [blank(), blank().prepared(), holed()] {
        sweep(&wreck, 3, hashes, stick, outside_chains);
    }
}

#[test]
fn a_hash_that_is_wrong_through_both_computations_of_a_node() {
    let build = |device: &Device, unit: &MockUnit, _: &[u8]| {
        device.boot(OutsideChains(unit), |signer| signer.prepare(4)).is_ok()
    };
    for more in 1..8 {
        let stick = |unit: &MockUnit, number| {
            flip(unit, number);
            unit.stuck_for.set(more);
        };
        sweep(&blank(), 1, hashes, stick, build);
    }
}

#[test]
fn any_wrong_hash_in_the_hosts_image() {
    let (reference, healthy) = (blank().reference(), MockUnit::with_contexts(2));
    let image = |unit: &MockUnit| {
        let mut key = reference.private_with(OutsideChains(unit));
        let mut image = Vec::<u8>::new();
        key.top_tree_image(0, |piece| image.extend(piece)).map(|()| image)
    };
    let expected = image(&healthy).unwrap();
    for number in 0..healthy.hashes.get() {
        let unit = MockUnit::with_contexts(2);
        flip(&unit, number);
        let Ok(image) = image(&unit) else { continue };
        // A wrong MAC is only damage, which the device repairs.
        let mut entries = image.chunks(64).zip(expected.chunks(64));
        assert!(entries.all(|(entry, expected)| entry[..40] == expected[..40]), "{number}");
    }
}

#[test]
fn any_wrong_hash_while_a_device_of_version_1_rebuilds_its_root() {
    fn run(flash: &Flash, hash: impl Hash) -> Option<(Vec<u8>, Vec<u8>)> {
        let record = fixture::read("v1/command/device.record").try_into().unwrap();
        let (key, _) = PrivateKey::from_record(hash, &record).ok()?;
        let index = FlashIndex::open(flash.clone(), INDEX, &key, 1).ok()?;
        let trees = INDEX.end..flash.range().end;
        let mut signer = DeviceSigner::new(key, index, trees, 0, &mut []).ok()?;
        let mut out = vec![0; signer.max_signature_len()];
        signer.sign(MESSAGE, &mut NoRng, &mut out).ok()?;
        Some((signer.public_key().ok()?.as_bytes().into(), out))
    }
    let mut wreck = Flash::from_bytes(&fixture::read("v1/lms.flash"));
    let (public, _) = run(&wreck.fork(), Sha256).unwrap();
    let (verifier, healthy) =
        (VerifyingKey::hss(Sha256, &public).unwrap(), MockUnit::with_contexts(2));
    wreck.erase(INDEX.end + 7 * PAGE, INDEX.end + 8 * PAGE).unwrap();
    run(&wreck.fork(), OutsideChains(&healthy)).unwrap();
    for number in 0..healthy.hashes.get() {
        let (flash, unit) = (wreck.fork(), MockUnit::with_contexts(2));
        flip(&unit, number);
        let under_fault = run(&flash, OutsideChains(&unit));
        for (key, signature) in under_fault.into_iter().chain([run(&flash, Sha256).unwrap()]) {
            assert_eq!(key, public, "{number}");
            verifier.verify(MESSAGE, &signature).unwrap();
        }
    }
}

/// The fingerprint and the MACs stay right, since they do not use it.
#[test]
fn a_stuck_unit_for_the_long_hashes() {
    for device in [blank(), rootless()] {
        let (public, unit) = (device.reference().public_key(), MockUnit::with_contexts(2));
        let is_clean = device.boot(Offload { short: Sha256, long: &unit }, |signer| {
            flip(&unit, unit.hashes.get());
            unit.stuck_for.set(u64::MAX);
            Ok(live(signer, &public))
        });
        assert_eq!(is_clean, Ok(false));
        assert_eq!(device.boot(Sha256, |signer| Ok(live(signer, &public))), Ok(true));
    }
}
