//! Flash with ECC, with large sectors, or that erases to zero; and drivers that fail.

use pqmote_counter::{Counter, Error};
use pqmote_testkit::counter::Model;
use pqmote_testkit::counter::Step::{Advance, Cut, Reboot, Waver};
use pqmote_testkit::{MockFlash, PowerCut, Tear, fixture, seeded};
use proptest::prelude::*;

use crate::model::{LIFE, cuts, step};

/// Three slots a page, and a word for the mark.
type Flash = MockFlash<8, 1, 128>;
type Device = Model<8, 1, 128, 0>;

fn value(flash: &Flash) -> Result<u64, Error<PowerCut>> {
    Counter::<_>::open(flash.clone(), flash.range()).map(|counter| counter.value())
}

fn provisioned(flash: Flash) -> Device {
    let mut model = Model::on(flash);
    model.run(&[Reboot]);
    model
}

/// Whichever page or slots the driver fails on, the counter gives its value or the driver's error.
fn never_goes_back(flash: &Flash) {
    let (flash, mut errors) = (flash.fork(), 0);
    let known = value(&flash).unwrap();
    for page in flash.range().step_by(128) {
        for (start, end) in (0..128).step_by(8).flat_map(|at| [(at, 128), (0, at), (at, at + 40)]) {
            let failing = flash.fork();
            failing.fail_reads(page + start..page + end.min(128));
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
        for (done, &step) in LIFE.iter().enumerate().take(6) {
            cuts(&start, &LIFE[..done], step, &[Tear::Complete], |mut model| {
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
        for word in (0..256).step_by(8) {
            let flash = model.flash.fork();
            flash.spoil(word as u32);
            assert_eq!(value(&flash), Ok(known), "word {word}");
        }
    }
}

#[test]
fn a_page_of_version_1_that_a_cut_made_unreadable_is_passed_over() {
    for (cut, tear) in (0..400).zip(Tear::ALL.into_iter().cycle()) {
        let stored = fixture::read("v1/counter-wide-words.flash");
        let flash = MockFlash::<32, 1, 128>::from_bytes(&stored).with_ecc();
        let open = || Counter::<_, 48>::open(flash.clone(), flash.range());
        flash.cut_after(cut, tear);
        assert!(open().unwrap().advance(1001, [1; 48]).is_err() && flash.power_on());
        assert_eq!(open().unwrap().value(), 1000);
    }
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
    for (cut, tear) in (0..168).zip(Tear::ALL.into_iter().cycle()) {
        let flash = Flash::new(2).with_ecc();
        let provision = || Counter::provision(flash.clone(), 0..256, 5, []).map(drop);
        flash.cut_after(cut, tear);
        assert!(provision().is_err() && flash.power_on());
        match provision() {
            Ok(()) | Err(Error::AlreadyProvisioned) => assert_eq!(value(&flash), Ok(5)),
            Err(error) => assert!(cut < 128 && error == Error::Flash(PowerCut)),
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
