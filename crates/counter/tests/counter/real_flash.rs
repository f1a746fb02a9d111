//! Flash with ECC, with large sectors, or that erases to zero; and drivers that fail.

use pqmote_counter::{Counter, Error};
use pqmote_testkit::counter::Model;
use pqmote_testkit::counter::Step::{Advance, Cut, Flip, Reboot, Waver};
use pqmote_testkit::{MockFlash, PowerCut, Tear, fixture, seeded};
use proptest::prelude::*;

use crate::model::{LIFE, cuts, step};

/// Three slots a page, a mark and a flag.
type Flash = MockFlash<8, 1, 136>;
type Device = Model<8, 1, 136, 0>;

fn value(flash: &Flash) -> Result<u64, Error<PowerCut>> {
    Counter::<_>::open(flash.clone(), flash.range()).map(|counter| counter.value())
}

fn provisioned(flash: Flash) -> Device {
    let mut model = Model::on(flash);
    model.run(&[Reboot]);
    model
}

/// Whichever slots or pages the driver fails on, the counter gives its value or the driver's error.
fn never_goes_back(flash: &Flash) {
    let (flash, mut errors) = (flash.fork(), 0);
    let known = value(&flash).unwrap();
    for page in flash.range().step_by(136) {
        for (start, end) in (0..136).step_by(16).flat_map(|at| [(at, 136), (0, at), (at, 999)]) {
            let failing = flash.fork();
            failing.fail_reads(page + start..page + end);
            match value(&failing) {
                Ok(found) => assert_eq!(found, known, "{page} + {start}..{end}"),
                Err(error) => errors += u32::from(error == Error::Flash(PowerCut)),
            }
        }
    }
    assert!(errors > 0);
}

#[test]
fn a_cut_at_every_byte_with_ecc_or_blank_zeros() {
    let chips =
        [Flash::new(2).with_ecc(), Flash::new(3).with_ecc(), Flash::new(2).erasing_to_zero()];
    for start in chips.map(provisioned) {
        for (done, &step) in LIFE.iter().enumerate() {
            cuts(&start, &LIFE[..done], step, &Tear::ALL, |mut model| {
                model.fork().assert_recovers();
                model.run(&[Advance(0)]);
                model.assert_recovers();
            });
        }
    }
}

#[test]
fn a_failing_driver_brings_back_no_older_value_even_after_a_cut() {
    for start in [2, 3].map(|pages| provisioned(Flash::new(pages).with_ecc())) {
        for (done, &step) in LIFE.iter().enumerate().take(5) {
            cuts(&start, &LIFE[..done], step, &[Tear::Complete, Tear::Suffix], |mut model| {
                model.run(&[Reboot]);
                never_goes_back(&model.flash);
                model.assert_recovers();
                never_goes_back(&model.flash);
            });
        }
    }
}

#[test]
fn any_one_unreadable_word_is_survived() {
    for done in 1..=LIFE.len() {
        let mut model = Device::new(2);
        model.run(&LIFE[..done]);
        let known = value(&model.flash).unwrap();
        for word in (0..272).step_by(8) {
            let flash = model.flash.fork();
            flash.spoil(word as u32);
            assert_eq!(value(&flash), Ok(known), "word {word}");
        }
    }
}

#[test]
fn a_failing_driver_brings_back_no_older_value_from_version_1_or_after_a_flipped_bit() {
    let flash = MockFlash::<32, 1, 128>::from_bytes(&fixture::read("v1/counter-wide-words.flash"));
    for page in flash.range().step_by(384) {
        flash.fail_reads(page..page + 384);
        let opened = Counter::<_, 48>::open(flash.clone(), flash.range());
        assert_eq!(opened.err(), Some(Error::Flash(PowerCut)));
    }
    for bit in (0..2).flat_map(|page| (120..136).map(move |at| 8 * (page * 136 + at))) {
        let mut model = provisioned(Flash::new(2));
        model.run(&[Advance(0), Flip(bit), Advance(0), Advance(0)]);
        never_goes_back(&model.flash);
    }
}

/// It holds 1000 in its second page. The first is marked.
#[test]
fn a_counter_that_stored_version_2_goes_on_from_there() {
    let flash = Flash::from_bytes(&fixture::read("v2/counter-marked.flash"));
    assert_eq!((value(&flash), flash.work()), (Ok(1000), 0));
    never_goes_back(&flash);
    (0..136).step_by(8).for_each(|word| flash.spoil(word));
    Counter::open(flash.clone(), 0..272).unwrap().advance(1001, []).unwrap();
    assert_eq!(value(&flash), Ok(1001));
}

#[test]
fn blank_zeros_and_large_sectors_take_as_many_advances_for_each_erase() {
    fn erases<const E: usize>(flash: MockFlash<4, 1, E>) -> Vec<u32> {
        let mut counter = Counter::provision(flash.clone(), flash.range(), 0, []).unwrap();
        let last = 2 * u64::from(Counter::<MockFlash<4, 1, E>>::ADVANCES_PER_ERASE);
        (1..=last).for_each(|value| counter.advance(value, []).unwrap());
        assert_eq!(Counter::<_>::open(flash.clone(), flash.range()).unwrap().value(), last);
        flash.erases()
    }
    assert_eq!(erases::<256>(MockFlash::new(2).erasing_to_zero()), [1, 1]);
    assert_eq!(erases::<{ 128 << 10 }>(MockFlash::new(2)), [1, 1]);
}

#[test]
fn a_cut_in_provisioning_with_ecc_is_recovered_or_reported() {
    for (cut, tear) in (0..184).zip(Tear::ALL.into_iter().cycle()) {
        let flash = Flash::new(2).with_ecc();
        let provision = || Counter::provision(flash.clone(), 0..272, 5, []).map(drop);
        flash.cut_after(cut, tear);
        assert!(provision().is_err() && flash.power_on());
        match provision() {
            Ok(()) | Err(Error::AlreadyProvisioned) => assert_eq!(value(&flash), Ok(5)),
            Err(error) => assert!(cut < 136 && error == Error::Flash(PowerCut)),
        }
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_cuts_with_ecc(
        pages in 2..4usize,
        steps in prop::collection::vec(step(), 1..40),
        seed: u64,
    ) {
        let mut model = provisioned(Flash::new(pages).with_ecc());
        model.flash.seed(seed);
        model.run(&steps.join(&Waver));
        model.run(&[Cut(400, Tear::Noise), Advance(0)]);
        model.assert_recovers();
    }
}
