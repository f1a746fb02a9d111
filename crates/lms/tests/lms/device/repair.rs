//! Nodes that the flash has lost are stored again, in steps and before an index is taken.

use embedded_storage::nor_flash::{ErrorType, NorFlash, ReadNorFlash};
use pqmote_core::hash::Sha256;
use pqmote_lms::{DeviceSigner, FlashIndex};
use pqmote_sig::{NoRng, Signer};
use pqmote_testkit::lms::params;
use pqmote_testkit::{MockUnit, PowerCut, Tear};

use super::{Device, Flash, INDEX, PAGE, missing, sign};
use crate::support::MESSAGE;

/// A copy that has lost `pages` of its trees, from `offset` on.
pub(super) fn damaged(whole: &Device, offset: u32, pages: u32) -> Device {
    let (mut device, start) = (whole.fork(), INDEX.end + offset);
    device.flash.erase(start, start + pages * PAGE).unwrap();
    device
}

#[test]
fn prepare_repairs_lost_pages_in_steps_and_for_good() {
    // 265 chains of two hashes, and the hash of their ends.
    const LEAF: u64 = 265 * 2 + 134;
    // The first 15 nodes of a tree are one subtree, which the path of leaf 32 needs.
    for (levels, offset) in [(&[(10, 1)][..], 0), (&[(5, 1), (10, 1)], 9 * PAGE)] {
        let whole = Device::new(params(levels), 2, 1, 34..2000.min(params(levels).capacity()));
        let (device, unit) = (damaged(&whole.prepared(), offset, 2), MockUnit::with_contexts(2));
        let run = device.boot(&unit, |signer| {
            let mut steps = 0;
            while !signer.prepare(1)?.is_complete() {
                assert!(unit.compressions.replace(0) < 3 * LEAF);
                steps += 1;
            }
            assert!(steps > 32);
            Ok(())
        });
        run.unwrap();
        let run = device.boot(&unit, |signer| {
            assert!(missing(signer)? < 12, "only what any restart loses");
            signer.prepare(12)?;
            unit.compressions.set(0);
            sign(signer)
        });
        assert!(unit.compressions.get() < 4 * LEAF);
        assert!(run == Ok(device.reference().sign_at(34, MESSAGE)));
    }
}

#[test]
fn a_cut_during_a_repair_takes_no_index_and_changes_no_signature() {
    let whole = Device::new(params(&[(5, 1)]), 0, 8, 16..32).prepared();
    let (wreck, expected) = (whole.fork(), whole.reference().sign_at(16, MESSAGE));
    // The root of the left half, and three nodes down its right edge.
    (27..31).for_each(|entry| wreck.flash.flip(8 * (INDEX.end as usize + 64 * entry + 9)));
    let probe = wreck.fork().prepared();
    let work = probe.flash.work() - wreck.flash.work();
    assert!(work > 0);
    for (cut, tear) in (0..work).step_by(97).zip(Tear::ALL.into_iter().cycle()) {
        let device = wreck.fork();
        device.flash.cut_after(cut, tear);
        assert!(device.boot(Sha256, sign).is_err() && device.flash.power_on());
        assert!(device.boot(Sha256, sign).as_ref() == Ok(&expected));
    }
}

/// The first node of the trees never reads right.
struct Worn(Flash);

impl ErrorType for Worn {
    type Error = PowerCut;
}

impl ReadNorFlash for Worn {
    const READ_SIZE: usize = Flash::READ_SIZE;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), PowerCut> {
        self.0.read(offset, bytes)?;
        bytes[0] &= if offset == INDEX.end { 0 } else { 0xFF };
        Ok(())
    }

    fn capacity(&self) -> usize {
        self.0.capacity()
    }
}

impl NorFlash for Worn {
    const WRITE_SIZE: usize = Flash::WRITE_SIZE;
    const ERASE_SIZE: usize = Flash::ERASE_SIZE;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), PowerCut> {
        self.0.erase(from, to)
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), PowerCut> {
        self.0.write(offset, bytes)
    }
}

#[test]
fn a_repair_that_does_not_last_is_tried_once_and_signing_goes_on() {
    let device = Device::new(params(&[(5, 1)]), 0, 1, 1..32).prepared();
    let (key, before) = (device.reference().private_with(Sha256), device.flash.erases());
    let index = FlashIndex::open(Worn(device.flash.clone()), INDEX, &key, 1).unwrap();
    let mut signer = DeviceSigner::new(key, index, device.trees(), 0, &mut []).unwrap();
    assert!(signer.prepare(5).unwrap().is_complete());
    let mut out = vec![0; signer.max_signature_len()];
    let signature = signer.sign(MESSAGE, &mut NoRng, &mut out).unwrap();
    assert!(signature == device.reference().sign_at(1, MESSAGE));
    assert_eq!(device.flash.erases()[2], before[2] + 1);
}
