//! Several counters that are open on one range by mistake.

use pqmote_counter::{Counter, Error};
use pqmote_testkit::{MockFlash, PowerCut, Tear, seeded};
use proptest::prelude::*;

/// Three slots a page.
type Flash = MockFlash<4, 1, 128>;

fn provisioned(pages: usize) -> Flash {
    let flash = Flash::new(pages);
    Counter::provision(flash.clone(), flash.range(), 0, []).unwrap();
    flash
}

fn open(flash: &Flash) -> Counter<Flash> {
    Counter::open(flash.clone(), flash.range()).unwrap()
}

#[test]
fn the_opener_that_falls_behind_fails_until_it_is_reopened() {
    let flash = provisioned(2);
    let (mut first, mut second) = (open(&flash), open(&flash));
    first.advance(8, []).unwrap();
    let before = flash.work();
    assert_eq!([8, 9, 0].map(|value| second.advance(value, [])), [Err(Error::Superseded); 3]);
    assert_eq!(flash.work(), before);
    first.advance(9, []).unwrap();
    open(&flash).advance(10, []).unwrap();
}

#[test]
fn an_opener_with_free_slots_notices_a_later_one_wherever_that_has_got_to() {
    for (pages, last) in (2..5).flat_map(|pages| (2..20).map(move |last| (pages, last))) {
        let flash = provisioned(pages);
        let mut first = open(&flash);
        first.advance(1, []).unwrap();
        let mut second = open(&flash);
        (2..=last).for_each(|value| second.advance(value, []).unwrap());
        assert_eq!(first.advance(2, []), Err(Error::Superseded));
        assert_eq!(open(&flash).value(), last);
    }
}

#[test]
fn no_flipped_bit_hides_the_other_opener() {
    for bit in 0..8 * 256 {
        let flash = provisioned(2);
        let mut first = open(&flash);
        first.advance(1, []).unwrap();
        open(&flash).advance(8, []).unwrap();
        flash.flip(bit);
        assert_eq!(first.advance(16, []), Err(Error::Superseded), "bit {bit}");
    }
}

#[test]
fn a_retry_is_not_granted_what_another_opener_took_meanwhile() {
    let flash = provisioned(2);
    let mut first = open(&flash);
    first.advance(1, []).unwrap();
    flash.cut_after(0, Tear::Untouched);
    assert_eq!(first.advance(8, []), Err(Error::Flash(PowerCut)));
    flash.power_on();
    open(&flash).advance(8, []).unwrap();
    assert_eq!((first.advance(8, []), first.value()), (Err(Error::NotForward), 8));
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn no_value_is_granted_twice(
        (pages, count, seed) in (2..4usize, 2..4usize, any::<u64>()),
        steps in prop::collection::vec(
            (
                0..6usize,
                0..4u64,
                prop::option::of((0..220u64, prop::sample::select(&Tear::ALL[..]))),
            ),
            1..60,
        ),
    ) {
        let (flash, mut granted) = (provisioned(pages), 0);
        flash.seed(seed);
        let mut openers: Vec<_> = (0..count).map(|_| open(&flash)).collect();
        for (who, by, cut) in steps {
            let counter = &mut openers[who % count];
            if by == 0 {
                *counter = open(&flash);
                continue;
            }
            if let Some((bytes, tear)) = cut {
                flash.cut_after(bytes, tear);
            }
            let value = counter.value() + by;
            match counter.advance(value, []) {
                Ok(()) => prop_assert!(std::mem::replace(&mut granted, value) < value),
                Err(Error::Superseded | Error::NotForward | Error::Flash(PowerCut)) => {}
                Err(error) => prop_assert!(false, "{error}"),
            }
            flash.power_on();
            prop_assert!(open(&flash.fork()).value() >= granted);
        }
    }
}
