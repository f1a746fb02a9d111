//! A link on an `embedded-io-async` stream.

use core::future::poll_fn;
use core::pin::pin;
use core::task::Poll;

use embedded_hal_async::delay::DelayNs;
use embedded_io_async::{Read, Write};
use pqmote_core::task::yield_now;
use pqmote_sig::Verifier;

use crate::error::moved;
use crate::link::{BYTES_PER_TURN, Next};
use crate::{AsyncCounterStore, Event, Link, StreamError};

/// A delay that is cut short does not say how long it ran, so time is counted in short ones.
const TICK_MS: u32 = 10;
/// What one counts as if an event cuts it short. At 0, a stream of messages would stop the clock.
const CUT_TICK_MS: u32 = 1;

impl<V: Verifier + ?Sized, C: AsyncCounterStore> Link<'_, V, C> {
    /// Runs the link until its next event. It uses `delay` only while a message is being sent.
    ///
    /// The future can be dropped, by a `select` or a timeout, and no event is lost. It drops reads
    /// that have not finished, so those should lose no bytes, as with a buffered UART. Verifying
    /// does not yield. Time is counted in whole delays of 10 ms, and 1 ms for
    /// each event, so a future that is always dropped sooner never retransmits.
    pub async fn wait_async<S: Read + Write + ?Sized>(
        &mut self,
        stream: &mut S,
        delay: &mut impl DelayNs,
    ) -> Result<Event<'_>, StreamError<S::Error, C::Error>> {
        while !self.run_for_a_tick(stream, delay).await? {
            self.now_ms = self.now_ms.wrapping_add(TICK_MS);
        }
        self.now_ms = self.now_ms.wrapping_add(CUT_TICK_MS);
        // There is an event, so this error never occurs.
        self.take_event().ok_or(StreamError::Closed)
    }

    /// If this is dropped, the message stays, and the next call goes on from what the flash holds.
    async fn store_async(&mut self, counter: u64) -> Result<(), C::Error> {
        let received = &mut self.inbox.received;
        let outcome = match received.settle().await {
            // It was above the stored one when it verified, so nothing was delivered under it.
            Ok(()) if received.stored() == counter => Ok(()),
            Ok(()) => received.store(counter).await,
            failure => failure,
        };
        self.inbox.after_storing(outcome)
    }

    /// Whether it stopped for an event. One delay spans all the reads, so noise cannot stop time.
    async fn run_for_a_tick<S: Read + Write + ?Sized>(
        &mut self,
        stream: &mut S,
        delay: &mut impl DelayNs,
    ) -> Result<bool, StreamError<S::Error, C::Error>> {
        let mut tick = pin!(async { delay.delay_ms(TICK_MS).await });
        loop {
            match self.advance() {
                Next::Store(counter) => {
                    self.store_async(counter).await.map_err(StreamError::Store)?
                }
                Next::Transmit(len) => write_frame(stream, self.frame(len)).await?,
                Next::Event => return Ok(true),
                Next::Idle if self.bytes_left == 0 => {
                    self.bytes_left = BYTES_PER_TURN;
                    yield_now().await;
                }
                Next::Idle => {
                    let is_timed = self.is_sending();
                    let read = {
                        let mut read = pin!(stream.read(self.deframer.room()));
                        poll_fn(|context| {
                            if is_timed && tick.as_mut().poll(context).is_ready() {
                                return Poll::Ready(None);
                            }
                            read.as_mut().poll(context).map(Some)
                        })
                        .await
                    };
                    let Some(read) = read else { return Ok(false) };
                    let count = moved(read)?;
                    self.deframer.commit(count);
                    self.bytes_left = self.bytes_left.saturating_sub(count);
                }
            }
        }
    }
}

/// Unlike `write_all`, this does not panic if the stream takes nothing.
async fn write_frame<S: Write + ?Sized, C>(
    stream: &mut S,
    mut frame: &[u8],
) -> Result<(), StreamError<S::Error, C>> {
    while !frame.is_empty() {
        frame = frame.get(moved(stream.write(frame).await)?..).unwrap_or_default();
    }
    stream.flush().await.map_err(StreamError::Io)
}
