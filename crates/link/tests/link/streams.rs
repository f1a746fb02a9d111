//! The blocking and the async driver, with a peer behind the stream.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::future::poll_fn;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use embedded_io::ErrorKind;
use pqmote_link::{Halves, Outcome, Refusal, StreamError};
use pqmote_testkit::link::burst;

use crate::support::*;

/// It moves at most `piece` bytes a call. The peer hears them at each flush.
struct Stream {
    peer: Device,
    incoming: VecDeque<u8>,
    outgoing: Vec<u8>,
    piece: usize,
    /// How many of the next frames are lost.
    losses: usize,
    is_noisy: bool,
    /// What comes again and again, once `incoming` is empty.
    refrain: Vec<u8>,
    failure: Option<ErrorKind>,
}

impl Stream {
    fn to(mut peer: Device) -> Self {
        let incoming = peer.hear(&[]).concat().into();
        Self {
            peer,
            incoming,
            outgoing: vec![],
            piece: 7,
            losses: 0,
            is_noisy: false,
            refrain: vec![],
            failure: None,
        }
    }

    fn has_bytes(&self) -> bool {
        self.is_noisy || !self.incoming.is_empty() || !self.refrain.is_empty()
    }
}

impl embedded_io::ErrorType for Stream {
    type Error = ErrorKind;
}

impl embedded_io::ReadReady for Stream {
    fn read_ready(&mut self) -> Result<bool, ErrorKind> {
        Ok(self.has_bytes())
    }
}

impl embedded_io::Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, ErrorKind> {
        assert!(self.has_bytes() && !buffer.is_empty(), "this read would block or mislead");
        if self.incoming.is_empty() {
            self.incoming.extend(&self.refrain);
        }
        let len = if self.is_noisy { 1 } else { self.incoming.len() };
        let len = len.min(buffer.len()).min(self.piece);
        buffer[..len].fill_with(|| self.incoming.pop_front().unwrap_or(0x55));
        Ok(len)
    }
}

impl embedded_io::Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, ErrorKind> {
        let len = bytes.len().min(self.piece);
        self.failure.take().map_or(Ok(len), Err).inspect(|_| self.outgoing.extend(&bytes[..len]))
    }

    fn flush(&mut self) -> Result<(), ErrorKind> {
        let frame = std::mem::take(&mut self.outgoing);
        match self.losses.checked_sub(1) {
            Some(left) => self.losses = left,
            None => self.incoming.extend(self.peer.hear(&frame).concat()),
        }
        Ok(())
    }
}

async fn yield_once() {
    let mut has_yielded = false;
    poll_fn(|_| {
        if std::mem::replace(&mut has_yielded, true) { Poll::Ready(()) } else { Poll::Pending }
    })
    .await;
}

impl embedded_io_async::Read for Stream {
    async fn read(&mut self, buffer: &mut [u8]) -> Result<usize, ErrorKind> {
        while !self.has_bytes() {
            yield_once().await;
        }
        embedded_io::Read::read(self, buffer)
    }
}

impl embedded_io_async::Write for Stream {
    async fn write(&mut self, bytes: &[u8]) -> Result<usize, ErrorKind> {
        yield_once().await;
        embedded_io::Write::write(self, bytes)
    }

    async fn flush(&mut self) -> Result<(), ErrorKind> {
        embedded_io::Write::flush(self)
    }
}

/// Adds up the nanoseconds of the delays that ran to their end.
#[derive(Default)]
struct Delay(u64);

impl Delay {
    fn ms(&self) -> u64 {
        self.0 / 1_000_000
    }
}

impl embedded_hal::delay::DelayNs for Delay {
    fn delay_ns(&mut self, ns: u32) {
        self.0 += u64::from(ns);
    }
}

impl embedded_hal_async::delay::DelayNs for Delay {
    async fn delay_ns(&mut self, ns: u32) {
        for _ in 0..50 {
            yield_once().await;
        }
        embedded_hal::delay::DelayNs::delay_ns(self, ns);
    }
}

/// Can only receive.
struct Rx<'a>(&'a RefCell<&'a mut Stream>);
/// Can only send.
struct Tx<'a>(&'a RefCell<&'a mut Stream>);

fn in_halves<T>(stream: &mut Stream, act: impl FnOnce(&mut Halves<Rx, Tx>) -> T) -> T {
    let shared = RefCell::new(stream);
    act(&mut Halves { rx: Rx(&shared), tx: Tx(&shared) })
}

impl embedded_io::ErrorType for Rx<'_> {
    type Error = ErrorKind;
}

impl embedded_io::ErrorType for Tx<'_> {
    type Error = ErrorKind;
}

impl embedded_io::ReadReady for Rx<'_> {
    fn read_ready(&mut self) -> Result<bool, ErrorKind> {
        self.0.borrow_mut().read_ready()
    }
}

impl embedded_io::Read for Rx<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, ErrorKind> {
        self.0.borrow_mut().read(buffer)
    }
}

impl embedded_io::Write for Tx<'_> {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, ErrorKind> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> Result<(), ErrorKind> {
        self.0.borrow_mut().flush()
    }
}

impl embedded_io_async::Read for Rx<'_> {
    async fn read(&mut self, buffer: &mut [u8]) -> Result<usize, ErrorKind> {
        while !embedded_io::ReadReady::read_ready(self)? {
            yield_once().await;
        }
        embedded_io::Read::read(self, buffer)
    }
}

impl embedded_io_async::Write for Tx<'_> {
    async fn write(&mut self, bytes: &[u8]) -> Result<usize, ErrorKind> {
        embedded_io::Write::write(self, bytes)
    }

    async fn flush(&mut self) -> Result<(), ErrorKind> {
        embedded_io::Write::flush(self)
    }
}

/// Drops the future if it is not ready within `polls`.
fn drive<T>(future: impl Future<Output = T>, polls: usize) -> Option<T> {
    let (mut future, mut context) = (pin!(future), Context::from_waker(Waker::noop()));
    (0..polls).find_map(|_| match future.as_mut().poll(&mut context) {
        Poll::Ready(output) => Some(output),
        Poll::Pending => None,
    })
}

type Driver =
    fn(&mut TestLink, &mut Stream, &mut Delay) -> Result<Seen, StreamError<ErrorKind, Store>>;
type Store = pqmote_counter::Error<pqmote_testkit::PowerCut>;

const DRIVERS: [Driver; 5] = [
    |link, stream, delay| in_halves(stream, |it| Ok(link.wait(it, delay, 60_000)?.unwrap().into())),
    |link, stream, delay| {
        in_halves(stream, |it| Ok(drive(link.wait_async(it, delay), 1 << 20).unwrap()?.into()))
    },
    |link, stream, delay| Ok(link.wait(stream, delay, 60_000)?.unwrap().into()),
    |link, stream, delay| Ok(drive(link.wait_async(stream, delay), 1 << 20).unwrap()?.into()),
    |link, stream, clock| loop {
        match link.poll(stream, clock.ms() as u32)? {
            Some(event) => return Ok(event.into()),
            None => embedded_hal::delay::DelayNs::delay_ms(clock, 10),
        }
    },
];

#[test]
fn both_ends_send_at_once_in_pieces_of_any_size() {
    for (next, piece) in DRIVERS.into_iter().flat_map(|next| [1, 7, 1000].map(|len| (next, len))) {
        let (mut a, mut b) = pair();
        a.send(b"to b");
        b.send(b"to a");
        let (mut stream, mut delay) = (Stream { piece, ..Stream::to(b) }, Delay::default());
        let seen = [(); 2].map(|()| next(&mut a.link, &mut stream, &mut delay).unwrap());
        assert!(seen.contains(&received(1, b"to a")) && seen.contains(&acknowledged(1)));
        let seen = stream.peer.seen();
        assert!(seen.contains(&received(1, b"to b")) && seen.contains(&acknowledged(1)));
    }
}

#[test]
fn a_lost_burst_is_repeated_after_the_timeout() {
    for next in DRIVERS {
        let (mut a, b) = pair();
        let (mut stream, mut delay) = (Stream { losses: 8, ..Stream::to(b) }, Delay::default());
        a.send(b"x");
        assert_eq!(next(&mut a.link, &mut stream, &mut delay), Ok(acknowledged(1)));
        assert!((1000..1200).contains(&delay.ms()), "{} ms", delay.ms());
    }
}

#[test]
fn endless_noise_does_not_stop_the_clock() {
    for next in DRIVERS {
        let (mut a, b) = pair_with(|config| (config.timeout_ms, config.retries) = (100, 2));
        let mut stream = Stream { losses: usize::MAX, is_noisy: true, ..Stream::to(b) };
        let mut delay = Delay::default();
        a.send(b"x");
        assert_eq!(
            next(&mut a.link, &mut stream, &mut delay),
            Ok(Seen::Sent(1, Outcome::TimedOut))
        );
        assert_eq!(delay.ms(), 300);
    }
}

#[test]
fn endless_messages_stop_neither_sending_nor_the_clock() {
    let ended = DRIVERS.map(|next| {
        let (mut a, b) = pair_with(|config| (config.timeout_ms, config.retries) = (20, 2));
        let mut stream = Stream { losses: usize::MAX, refrain: burst(3, b"?"), ..Stream::to(b) };
        let mut delay = Delay::default();
        a.send(b"x");
        let mut events = (0..5000).map(|_| next(&mut a.link, &mut stream, &mut delay).unwrap());
        events.find(|event| *event != Seen::Refused(Refusal::Truncated))
    });
    assert_eq!(ended, [const { Some(Seen::Sent(1, Outcome::TimedOut)) }; DRIVERS.len()]);
}

#[test]
fn a_stream_that_is_always_ready_does_not_hold_the_executor() {
    let (mut a, b) = pair();
    let mut stream = Stream { incoming: vec![0x55; 10_000].into(), ..Stream::to(b) };
    assert!(drive(a.link.wait_async(&mut stream, &mut Delay::default()), 1).is_none());
    assert!(stream.incoming.len() > 9000, "{} bytes are left", stream.incoming.len());
}

#[test]
fn a_failing_or_closed_stream_is_reported_and_loses_no_message() {
    for next in DRIVERS {
        let (mut a, b) = pair();
        let (mut stream, mut delay) = (Stream::to(b), Delay::default());
        stream.incoming.extend(burst(1, &message(B, [B, A], 1, b"kept")));
        let mut next = |stream: &mut Stream| next(&mut a.link, stream, &mut delay);
        stream.piece = 0;
        assert_eq!(next(&mut stream), Err(StreamError::Closed));
        (stream.piece, stream.failure) = (7, Some(ErrorKind::Other));
        assert_eq!(next(&mut stream), Err(StreamError::Io(ErrorKind::Other)));
        assert_eq!(next(&mut stream), Ok(received(1, b"kept")));
    }
}

#[test]
fn a_stream_that_takes_no_bytes_is_closed() {
    for next in DRIVERS {
        let (mut a, b) = pair();
        a.send(b"x");
        let mut stream = Stream { piece: 0, ..Stream::to(b) };
        assert_eq!(next(&mut a.link, &mut stream, &mut Delay::default()), Err(StreamError::Closed));
    }
}

#[test]
fn waiting_ends_at_its_timeout_and_an_idle_async_link_sets_no_timer() {
    let (mut a, b) = pair();
    let (mut stream, mut delay) = (Stream::to(b), Delay::default());
    assert!(drive(a.link.wait_async(&mut stream, &mut delay), 1000).is_none());
    assert_eq!(a.link.wait(&mut stream, &mut delay, 0), Ok(None));
    assert_eq!(delay.ms(), 0);
    assert_eq!(a.link.wait(&mut stream, &mut delay, 250), Ok(None));
    assert_eq!(delay.ms(), 250);
}

#[test]
fn dropping_the_future_between_storing_and_delivering_loses_no_message() {
    let (mut a, b) = pair();
    let (mut stream, mut delay) = (Stream::to(b), Delay::default());
    stream.incoming.extend(burst(1, &message(B, [B, A], 1, b"kept")));
    while !stream.incoming.is_empty() {
        assert!(drive(a.link.wait_async(&mut stream, &mut delay), 1).is_none());
    }
    assert_eq!(counters(&a.flash).received.value(), 1);
    assert_eq!(DRIVERS[1](&mut a.link, &mut stream, &mut delay), Ok(received(1, b"kept")));
}
