//! The corpus that `fuzz/fuzz_targets/counter.rs` starts from, in the layout that it describes.

use pqmote::counter::Counter;
use pqmote_testkit::{MockFlash, SeededRng};

pub(super) fn seeds() -> Vec<Vec<u8>> {
    let mut rng = SeededRng::new(1);
    let seed = |choice: u8| {
        if choice & 3 < 3 {
            return [vec![choice], rng.bytes(180)].concat();
        }
        let flash = MockFlash::<4, 1, 128>::new(2 + usize::from(choice >> 2 & 1));
        let mut counter =
            Counter::provision(flash.clone(), flash.range(), 0, []).expect("it is blank");
        (1..u64::from(choice)).for_each(|value| counter.advance(value, []).expect("it rises"));
        [vec![choice], flash.bytes()].concat()
    };
    (0..16).map(seed).collect()
}
