//! Power cuts and flipped bits, against the model.

use std::collections::HashSet;

use pqmote_testkit::counter::Step::{Advance, Cut, Flip, Reboot, Waver};
use pqmote_testkit::counter::{Model, Step};
use pqmote_testkit::{Tear, seeded};
use proptest::prelude::*;

/// Three slots a page.
type Small = Model<4, 4, 144, 1>;

/// Provisioning, appends, changes of page and restarts, twice around a ring of two pages.
pub const LIFE: [Step; 11] = {
    let up = Advance(0);
    [Reboot, up, up, up, Reboot, up, up, up, Reboot, up, up]
};

/// Checks the device that is left by a cut at each byte of `step`, after `history`.
pub fn cuts<const W: usize, const R: usize, const E: usize, const N: usize>(
    start: &Model<W, R, E, N>,
    history: &[Step],
    step: Step,
    tears: &[Tear],
    mut check: impl FnMut(Model<W, R, E, N>),
) {
    let before = || {
        let mut model = start.fork();
        model.run(history);
        model
    };
    let mut uncut = before();
    let work = uncut.flash.work();
    uncut.run(&[step]);
    for byte in 0..(uncut.flash.work() - work) as u16 {
        for &tear in tears {
            let mut model = before();
            model.flash.seed(byte.into());
            model.run(&[Cut(byte, tear), step]);
            check(model);
        }
    }
}

fn cut_every_byte<const W: usize, const R: usize, const E: usize, const N: usize>(pages: usize) {
    let blank = Model::<W, R, E, N>::new(pages);
    for (done, &step) in LIFE.iter().enumerate() {
        cuts(&blank, &LIFE[..done], step, &Tear::ALL, |mut model| {
            model.fork().assert_recovers();
            // As after a driver's error, with no restart.
            model.run(&[Advance(0)]);
            model.assert_recovers();
        });
    }
}

#[test]
fn a_cut_at_every_byte_of_every_operation() {
    cut_every_byte::<1, 1, 128, 0>(2);
    cut_every_byte::<2, 8, 128, 3>(3);
    cut_every_byte::<3, 4, 120, 0>(2);
    cut_every_byte::<8, 1, 256, 32>(2);
    cut_every_byte::<16, 16, 256, 16>(2);
    // Three erase pages make one page of the counter.
    cut_every_byte::<32, 4, 128, 48>(6);
}

/// The devices that a cut leaves, one for each way that their flash can read.
fn distinct_wrecks(tears: &[Tear]) -> Vec<Small> {
    let (mut seen, mut wrecks) = (HashSet::new(), Vec::new());
    for (done, &step) in LIFE.iter().enumerate().take(6) {
        cuts(&Small::new(2), &LIFE[..done], step, tears, |model| {
            if seen.insert(model.flash.bytes()) {
                wrecks.push(model.fork());
            }
        });
    }
    wrecks
}

#[test]
fn a_second_cut_at_every_byte_of_the_recovery() {
    for wreck in distinct_wrecks(&[Tear::Untouched, Tear::Complete, Tear::Prefix]) {
        cuts(&wreck, &[], Reboot, &Tear::ALL, |mut model| model.assert_recovers());
    }
}

fn flip_every_bit(model: &Small) {
    for bit in 0..8 * model.flash.range().end as u16 {
        let mut model = model.fork();
        model.run(&[Flip(bit)]);
        model.assert_recovers();
    }
}

#[test]
fn every_flipped_bit_at_rest_and_under_an_open_counter() {
    for done in 1..=LIFE.len() {
        for bit in 0..8 * 2 * 144 {
            let mut model = Small::new(2);
            model.run(&[&LIFE[..done], &[Flip(bit)]].concat());
            model.fork().assert_recovers();
            model.run(&[Advance(0); 3]);
            model.assert_recovers();
        }
    }
}

#[test]
fn every_flipped_bit_after_a_cut_and_after_its_recovery() {
    for mut wreck in distinct_wrecks(&[Tear::Untouched, Tear::Complete]) {
        flip_every_bit(&wreck);
        wreck.run(&[Reboot]);
        flip_every_bit(&wreck);
    }
}

pub fn step() -> impl Strategy<Value = Vec<Step>> {
    let tear = || prop::sample::select(&Tear::ALL[..]);
    let call = || prop_oneof![Just(Reboot), (0..3u8).prop_map(Advance)];
    prop_oneof![
        1 => call().prop_map(|call| vec![call]),
        4 => (0..250u16, tear(), call()).prop_map(|(at, tear, call)| vec![Cut(at, tear), call]),
    ]
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn any_cuts_and_one_flipped_bit(
        pages in 2..4usize,
        steps in prop::collection::vec(step(), 1..40),
        (when, bit, seed) in any::<(prop::sample::Index, u16, u64)>(),
    ) {
        let (mut model, mut steps) = (Small::new(pages), steps.concat());
        model.flash.seed(seed);
        steps.insert(when.index(steps.len()), Flip(bit));
        model.run(&steps);
        model.assert_recovers();
    }

    #[test]
    fn any_cuts_with_torn_writes_that_waver(
        pages in 2..4usize,
        steps in prop::collection::vec(step(), 1..40),
        seed: u64,
    ) {
        let mut model = Small::new(pages);
        model.flash.seed(seed);
        model.run(&steps.join(&Waver));
        model.assert_recovers();
    }
}
