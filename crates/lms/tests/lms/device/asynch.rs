//! The async signer makes the reference's signatures, wherever its futures are dropped.

use pqmote_core::hash::Sha256;
use pqmote_lms::asynch::{DeviceSigner, FlashIndex};
use pqmote_lms::{DeviceError, SignError};
use pqmote_testkit::lms::params;
use pqmote_testkit::{AsyncFlash, block_on, poll_at_most};

use super::{Device, INDEX, PAGE, sign};
use crate::support::MESSAGE;

type Signer<'r> = DeviceSigner<'r, Sha256, AsyncFlash<8, 4, { PAGE as usize }>>;

fn boot<'r>(device: &Device, ram: &'r mut [u8]) -> Signer<'r> {
    let key = device.reference().private_with(Sha256);
    let open = FlashIndex::open(AsyncFlash(device.flash.clone()), INDEX, &key, device.batch);
    let index = block_on(open).unwrap();
    DeviceSigner::new(key, index, device.trees(), device.uncached_height, ram).unwrap()
}

#[test]
fn it_signs_across_trees_and_the_blocking_signer_goes_on_from_there() {
    let device = Device::new(params(&[(10, 1), (5, 1)]), 2, 4, 58..80);
    let (mut reference, ram, out) = (device.reference(), &mut [0; 1024], &mut [0; 20_000]);
    let mut signer = boot(&device, ram);
    for index in 58..68 {
        assert!(block_on(signer.sign(MESSAGE, out)).unwrap() == reference.sign_at(index, MESSAGE));
    }
    assert_eq!(block_on(signer.public_key()).unwrap().as_bytes(), reference.public_key());
    assert_eq!(signer.remaining(), Ok(12));
    assert!(device.boot(Sha256, sign).unwrap() == reference.sign_at(68, MESSAGE));
}

#[test]
fn a_signature_that_is_dropped_at_any_wait_reuses_no_leaf() {
    let mut start = Device::new(params(&[(5, 1), (5, 1)]), 0, 1, 30..40);
    start.flash = start.flash.with_ecc();
    let (start, out) = (start.prepared(), &mut [0; 20_000]);
    let mut reference = start.reference();
    let expected = [30, 31, 32].map(|index| reference.sign_at(index, MESSAGE));
    for polls in 1.. {
        let device = start.fork();
        let mut signer = boot(&device, &mut []);
        assert!(block_on(signer.sign(MESSAGE, out)).unwrap() == expected[0]);
        if poll_at_most(polls, signer.sign(MESSAGE, out)).is_some() {
            assert!(polls > 30);
            break;
        }
        let signature = block_on(signer.sign(MESSAGE, out)).unwrap();
        let index = 31 + expected[1..].iter().position(|it| it == signature).unwrap() as u64;
        let after_a_reset = device.boot(Sha256, sign).unwrap();
        assert!(after_a_reset == reference.sign_at(index + 1, MESSAGE), "after {polls} polls");
    }
}

#[test]
fn it_refuses_trees_of_another_uncached_height() {
    let device = Device::new(params(&[(10, 1)]), 5, 1, 0..8).prepared();
    let (device, ram) = (Device { uncached_height: 6, ..device }, &mut [0; 8192]);
    let refusal = block_on(boot(&device, ram).prepare(1)).err();
    assert_eq!(refusal, Some(SignError::Store(DeviceError::OtherUncachedHeight)));
}
