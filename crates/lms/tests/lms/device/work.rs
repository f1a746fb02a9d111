//! How the work is spread, counted in leaves and hashes.

use pqmote_core::hash::Sha256;
use pqmote_testkit::lms::params;
use pqmote_testkit::{MockUnit, Tear};

use super::{Device, missing, sign};

#[test]
fn no_signature_takes_more_than_a_few_leaves_of_hashing() {
    // 133 chains of four hashes, and the hash of their ends.
    const LEAF: u64 = 133 * 4 + 68;
    // A known-answer check compares four hashes, and a tree's last leaf stores a node per height.
    const COMPARISONS: u64 = 4 * 10;
    // Signing and checking take a leaf for each level; the window, one; the next tree, two.
    for (levels, indices, leaves) in [
        (&[(10, 2)][..], 500..530, 2),
        (&[(10, 2), (5, 2)], 250..330, 2 + 1 + 2),
        (&[(5, 2), (10, 2)], 1010..1040, 2 + 1 + 2),
    ] {
        let device = Device::new(
            params(levels),
            3,
            8,
            indices.start..1 << levels.iter().map(|l| l.0).sum::<u32>(),
        )
        .prepared();
        let unit = MockUnit::with_contexts(2);
        let run = device.boot(&unit, |signer| {
            signer.prepare(u32::MAX)?;
            indices.clone().try_for_each(|index| {
                unit.compressions.set(0);
                sign(signer)?;
                let work = unit.compressions.get();
                let limit = leaves * LEAF + LEAF / 2 + COMPARISONS;
                assert!(work < limit, "{levels:?} at {index}: {work}");
                Ok(())
            })
        });
        run.unwrap();
    }
}

#[test]
fn key_generation_keeps_to_its_steps_and_resumes_after_a_restart() {
    let device = Device::new(params(&[(10, 1), (5, 1)]), 3, 1, 0..1 << 15);
    // The top tree, its first block for the window, a lower tree, and one leaf of the next.
    let mut left = 1024 + 8 + 32 + 1;
    while left > 100 {
        let run = device.boot(Sha256, |signer| {
            assert_eq!(missing(signer)?, left);
            for step in 1..=11 {
                let progress = signer.prepare(9)?;
                assert_eq!(progress.total - progress.done, left - 9 * step);
            }
            Ok(())
        });
        run.unwrap();
        // The unfinished block is lost.
        left -= 96;
    }
    let public = device.boot(Sha256, |signer| signer.public_key()).unwrap();
    assert_eq!(public.as_bytes(), device.reference().public_key());
}

#[test]
fn no_cut_while_a_page_is_renewed_loses_a_node() {
    let whole = Device::new(params(&[(5, 1)]), 0, 1, 0..32);
    whole.boot(Sha256, |signer| signer.prepare(4)).unwrap();
    let step = |device: &Device| device.boot(Sha256, |signer| signer.prepare(1));
    let (probe, before) = (whole.fork(), whole.flash.work());
    step(&probe).unwrap();
    let cuts: Vec<_> = (0..probe.flash.work() - before).step_by(61).collect();

    let mut tears = Tear::ALL.into_iter().cycle();
    for (&first, &second) in cuts.iter().flat_map(|a| cuts.iter().map(move |b| (a, b))) {
        let device = whole.fork();
        for cut in [first, second] {
            device.flash.cut_after(cut, tears.next().unwrap());
            _ = step(&device);
            device.flash.power_on();
        }
        step(&device).unwrap();
        let entries = &device.flash.bytes()[super::INDEX.end as usize..][..8 * 64];
        assert!(probe.flash.bytes()[super::INDEX.end as usize..].starts_with(entries));
    }
}
