//! Counters, and an LMS key, in flash that is async only.

use std::collections::VecDeque;
use std::convert::Infallible;

use embedded_io_async::{ErrorType, Read, Write};
use pqmote_core::task::yield_now;
use pqmote_counter::asynch::Counter;
use pqmote_link::{Address, Buffers, Config, Counters, Link, Outcome, Refusal};
use pqmote_lms::asynch::{DeviceSigner, FlashIndex};
use pqmote_sig::{NoRng, Verifier};
use pqmote_testkit::hash::Sha256;
use pqmote_testkit::link::burst;
use pqmote_testkit::{AsyncFlash, block_on, poll_at_most};

use crate::support::{A, B, BUFFER_LEN, Flash, Seen, key_of, message, provisioned, public_key_of};

type AsyncLink = Link<'static, dyn Verifier, Counter<AsyncFlash<4, 1, 256>>>;

fn boot(flash: &Flash, local: Address, peer: Address) -> AsyncLink {
    let open = |range| block_on(Counter::open(AsyncFlash(flash.clone()), range)).unwrap();
    let counters = Counters { sent: open(0..512), received: open(512..1024) };
    let buffers = Box::leak(Box::new(Buffers::<BUFFER_LEN, BUFFER_LEN>::new()));
    Link::new(Config::new(local, peer), public_key_of(peer), counters, buffers).unwrap()
}

#[derive(Default)]
struct Stream {
    incoming: VecDeque<u8>,
    outgoing: Vec<u8>,
}

impl ErrorType for Stream {
    type Error = Infallible;
}

impl Read for Stream {
    async fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Infallible> {
        while self.incoming.is_empty() {
            yield_now().await;
        }
        Ok(std::io::Read::read(&mut self.incoming, buffer).unwrap())
    }
}

impl Write for Stream {
    async fn write(&mut self, bytes: &[u8]) -> Result<usize, Infallible> {
        self.outgoing.extend(bytes);
        Ok(bytes.len())
    }

    async fn flush(&mut self) -> Result<(), Infallible> {
        Ok(())
    }
}

struct NoTimeout;

impl embedded_hal_async::delay::DelayNs for NoTimeout {
    async fn delay_ns(&mut self, _: u32) {
        std::future::pending().await
    }
}

fn wait(link: &mut AsyncLink, stream: &mut Stream, polls: usize) -> Option<Seen> {
    poll_at_most(polls, link.wait_async(stream, &mut NoTimeout)).map(|event| event.unwrap().into())
}

#[test]
fn a_wait_that_is_dropped_anywhere_delivers_the_message_once() {
    let bytes = burst(1, &message(A, [A, B], 1, b"on"));
    for polls in 1.. {
        let flash = provisioned(0);
        let stream = &mut Stream { incoming: bytes.clone().into(), ..Stream::default() };
        let mut link = boot(&flash, B, A);
        let early = wait(&mut link, stream, polls);
        let seen = early.clone().or_else(|| wait(&mut link, stream, 10_000));
        assert_eq!(seen, Some(Seen::Received(1, b"on".into())), "after {polls} polls");
        stream.incoming.extend(&bytes);
        let replayed = wait(&mut boot(&flash, B, A), stream, 10_000);
        assert_eq!(replayed, Some(Seen::Refused(Refusal::Replayed)));
        if early.is_some() {
            assert!(polls > 40);
            break;
        }
    }
}

#[test]
fn a_send_that_is_dropped_sends_nothing_and_the_next_one_arrives() {
    let key_flash = Flash::new(24);
    let key = || key_of(A).private_with(Sha256);
    let open = |flash: &Flash| {
        let index = block_on(FlashIndex::open(AsyncFlash(flash.clone()), 0..512, &key(), 1));
        DeviceSigner::new(key(), index.unwrap(), 512..24 * 256, 0, &mut []).unwrap()
    };
    block_on(FlashIndex::provision(AsyncFlash(key_flash.clone()), 0..512, &key(), 0..32)).unwrap();
    block_on(open(&key_flash).prepare(u32::MAX)).unwrap();
    for polls in (1..).step_by(3) {
        let (mut a, mut b) = (boot(&provisioned(0), A, B), boot(&provisioned(0), B, A));
        let signer = &mut open(&key_flash.fork());
        if poll_at_most(polls, a.send_async(signer, &mut NoRng, b"lost")).is_some() {
            assert!(polls > 80);
            break;
        }
        assert_eq!((a.is_sending(), a.resend()), (false, None));
        let counter = block_on(a.send_async(signer, &mut NoRng, b"on")).unwrap();
        let (mut ends, mut seen) = ([Stream::default(), Stream::default()], Vec::new());
        for _ in 0..200 {
            for (this, link) in [&mut a, &mut b].into_iter().enumerate() {
                seen.extend(wait(link, &mut ends[this], 200));
                let sent = std::mem::take(&mut ends[this].outgoing);
                ends[1 - this].incoming.extend(sent);
            }
        }
        let sent = Seen::Sent(counter, Outcome::Acknowledged);
        assert_eq!(seen, [Seen::Received(counter, b"on".into()), sent]);
    }
}
