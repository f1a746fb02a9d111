//! Flash with ECC, with large sectors or that erases to zero; a driver that fails; and two drivers.

use pqmote_core::hash::Sha256;
use pqmote_lms::{DeviceError, DeviceSigner, FlashIndex, SignError};
use pqmote_sig::{NoRng, Signer};
use pqmote_testkit::lms::{TestKey, params};
use pqmote_testkit::{MockFlash, PowerCut, Tear};

use super::{Device, Flash, INDEX, sign};
use crate::support::MESSAGE;

#[test]
fn with_ecc_a_cut_anywhere_in_a_signature_is_made_up() {
    let mut start = Device::new(params(&[(5, 1), (5, 1)]), 0, 1, 27..40);
    start.flash = start.flash.with_ecc();
    start.boot(Sha256, sign).unwrap();
    let mut reference = start.reference();
    let expected = [28, 29].map(|index| reference.sign_at(index, MESSAGE));
    // 23 shares no factor with the number of tears or the length of a word.
    for (cut, tear) in (0..).step_by(23).zip(Tear::ALL.into_iter().cycle()) {
        let device = start.fork();
        device.flash.cut_after(cut, tear);
        if device.boot(Sha256, sign).is_ok() {
            assert!(cut > 1500);
            break;
        }
        assert!(device.flash.power_on());
        assert!(expected.contains(&device.boot(Sha256, sign).unwrap()), "{cut} {tear:?}");
    }
}

#[test]
fn unreadable_nodes_are_computed_again() {
    let device = Device::new(params(&[(10, 1)]), 3, 1, 0..8).prepared();
    device.trees().step_by(192).for_each(|at| device.flash.spoil(at));
    let mut reference = device.reference();
    let root = device.boot(Sha256, |signer| signer.public_key()).unwrap();
    assert_eq!(root.as_bytes(), reference.public_key());
    assert!(device.boot(Sha256, sign).unwrap() == reference.sign_at(0, MESSAGE));
}

#[test]
fn a_driver_that_cannot_read_the_trees_is_reported_before_an_index_is_taken() {
    let device = Device::new(params(&[(10, 1)]), 3, 1, 0..8).prepared();
    device.flash.fail_reads(device.trees());
    assert_eq!(device.boot(Sha256, sign), Err(SignError::Store(DeviceError::Flash(PowerCut))));
    device.flash.fail_reads(0..0);
    assert!(device.boot(Sha256, sign).unwrap() == device.reference().sign_at(0, MESSAGE));
}

#[test]
fn the_trees_can_be_in_another_flash_of_any_kind() {
    fn check<const W: usize, const E: usize>(external: MockFlash<W, 4, E>) {
        let (params, internal) = (params(&[(5, 1), (5, 1)]), Flash::new(2));
        let mut reference = TestKey::new(Sha256, params, 0);
        let key = reference.private_with(Sha256);
        FlashIndex::provision(internal.clone(), INDEX, &key, 30..40).unwrap();
        let index = FlashIndex::open(internal.clone(), INDEX, &key, 1).unwrap();
        let trees = 0..params.device_flash_len(0, E as u32);
        let mut signer =
            DeviceSigner::with_tree_flash(key, index, external.clone(), trees, 0, &mut []).unwrap();
        for index in 30..34 {
            let signature = signer.sign(MESSAGE, &mut NoRng, &mut [0; 20_000]).map(Vec::from);
            assert!(signature.unwrap() == reference.sign_at(index, MESSAGE));
        }
        assert!(external.work() > 0 && external.longest_erase() == 1);
    }
    check(MockFlash::<4, 4, { 128 << 10 }>::new(5));
    check(MockFlash::<4, 4, 256>::new(50).erasing_to_zero());
}
