//! The async counter. Its logic is the blocking one's, so these tests are about waiting and dropping.

use std::future::poll_fn;
use std::pin::pin;
use std::task::Poll;

use pqmote_counter::asynch::{Counter, SharedFlash};
use pqmote_testkit::{AsyncFlash, MockFlash, block_on, poll_at_most};

type Flash = MockFlash<8, 4, 256>;

fn stored(flash: &Flash) -> u64 {
    pqmote_counter::Counter::<_>::open(flash.fork(), 0..512).unwrap().value()
}

#[test]
fn it_stores_what_the_blocking_counter_does() {
    let (ours, theirs) = (Flash::new(2), Flash::new(2));
    let mut counter =
        block_on(Counter::provision(AsyncFlash(ours.clone()), 0..512, 0, [7])).unwrap();
    let mut blocking = pqmote_counter::Counter::provision(theirs.clone(), 0..512, 0, [7]).unwrap();
    for value in 1..20 {
        block_on(counter.advance(value, [value as u8])).unwrap();
        blocking.advance(value, [value as u8]).unwrap();
        assert_eq!(ours.bytes(), theirs.bytes());
    }
}

#[test]
fn an_advance_that_is_dropped_at_any_wait_leaves_the_old_value_or_the_new() {
    for (before, has_ecc) in (0..8).flat_map(|before| [(before, false), (before, true)]) {
        for polls in 1.. {
            let flash = if has_ecc { Flash::new(2).with_ecc() } else { Flash::new(2) };
            let provision = Counter::provision(AsyncFlash(flash.clone()), 0..512, 0, []);
            let mut counter = block_on(provision).unwrap();
            (1..=before).for_each(|value| block_on(counter.advance(value, [])).unwrap());
            if let Some(outcome) = poll_at_most(polls, counter.advance(before + 1, [])) {
                assert!(outcome.is_ok() && polls > 6);
                break;
            }
            let found = stored(&flash);
            assert!(found == before || found == before + 1);
            block_on(counter.settle()).unwrap();
            assert_eq!(counter.value(), found);
            block_on(counter.advance(found + 1, [])).unwrap();
            assert_eq!(stored(&flash), found + 1);
        }
    }
}

#[test]
fn two_tasks_wait_for_each_other_on_a_shared_driver() {
    let flash = &SharedFlash::new(AsyncFlash(Flash::new(4)));
    let count = async |range| {
        let mut counter = Counter::provision(flash, range, 0, []).await.unwrap();
        for value in 1..=20 {
            counter.advance(value, []).await.unwrap();
        }
    };
    let mut tasks = vec![Box::pin(count(0..512)), Box::pin(count(512..1024))];
    block_on(pin!(poll_fn(|context| {
        tasks.retain_mut(|task| task.as_mut().poll(context).is_pending());
        if tasks.is_empty() { Poll::Ready(()) } else { Poll::Pending }
    })));
    for range in [0..512, 512..1024] {
        assert_eq!(block_on(Counter::<_>::open(flash, range)).unwrap().value(), 20);
    }
}
