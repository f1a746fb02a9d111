//! Power cuts and flipped bits, against the model.

use pqmote_testkit::counter::Step::{Advance, Cut, Flip, Reboot, Waver};
use pqmote_testkit::counter::{Model, Step};
use pqmote_testkit::{Tear, seeded};
use proptest::prelude::*;

/// Three slots a page.
type Small = Model<4, 4, 128, 1>;

fn step() -> impl Strategy<Value = Vec<Step>> {
    let tear = || prop::sample::select(&Tear::ALL[..]);
    let call = || prop_oneof![Just(Reboot), (0..3u8).prop_map(Advance)];
    prop_oneof![
        1 => call().prop_map(|call| vec![call]),
        4 => (0..230u16, tear(), call()).prop_map(|(at, tear, call)| vec![Cut(at, tear), call]),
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
