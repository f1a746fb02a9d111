//! A link on a blocking `embedded-io` stream.

use embedded_hal::delay::DelayNs;
use embedded_io::{Read, ReadReady, Write};
use pqmote_sig::Verifier;

use crate::error::moved;
use crate::link::{BYTES_PER_TURN, Next};
use crate::{CounterStore, Event, Link, StreamError};

impl<V: Verifier + ?Sized, C: CounterStore> Link<'_, V, C> {
    /// Runs the link until its next event, or for `timeout_ms`, after which it returns `None`.
    ///
    /// It looks at the stream after every millisecond of `delay`, so the stream must buffer what
    /// comes meanwhile. Only those delays count as time: a timeout is never early, and can be late.
    pub fn wait<S: Read + ReadReady + Write + ?Sized>(
        &mut self,
        stream: &mut S,
        delay: &mut impl DelayNs,
        timeout_ms: u32,
    ) -> Result<Option<Event<'_>>, StreamError<S::Error, C::Error>> {
        let mut left_ms = timeout_ms;
        while !self.turn(stream)? && left_ms > 0 {
            delay.delay_ms(1);
            (left_ms, self.now_ms) = (left_ms - 1, self.now_ms.wrapping_add(1));
        }
        Ok(self.take_event())
    }

    /// Does what can be done without waiting for input. `now_ms` is any steady clock, and may wrap.
    ///
    /// Call it again at once after an event. After `None`, call it while the stream has bytes, and
    /// from time to time while [`is_sending`](Self::is_sending).
    pub fn poll<S: Read + ReadReady + Write + ?Sized>(
        &mut self,
        stream: &mut S,
        now_ms: u32,
    ) -> Result<Option<Event<'_>>, StreamError<S::Error, C::Error>> {
        self.now_ms = now_ms;
        self.turn(stream)?;
        Ok(self.take_event())
    }

    /// Whether there is an event.
    fn turn<S: Read + ReadReady + Write + ?Sized>(
        &mut self,
        stream: &mut S,
    ) -> Result<bool, StreamError<S::Error, C::Error>> {
        loop {
            let mut next = self.work_off_input();
            if matches!(next, Next::Idle) {
                // Reading between the frames of a burst keeps a small receive buffer from filling.
                if self.bytes_left > 0 && stream.read_ready().map_err(StreamError::Io)? {
                    let count = moved(stream.read(self.deframer.room()))?;
                    self.deframer.commit(count);
                    self.bytes_left = self.bytes_left.saturating_sub(count);
                    continue;
                }
                next = self.work_on_output();
            }
            match next {
                Next::Store(counter) => self.store_received(counter).map_err(StreamError::Store)?,
                Next::Transmit(len) => write_frame(stream, self.frame(len))?,
                Next::Event => return Ok(true),
                Next::Idle => {
                    self.bytes_left = BYTES_PER_TURN;
                    return Ok(false);
                }
            }
        }
    }
}

/// Unlike `write_all`, this does not panic if the stream takes nothing.
fn write_frame<S: Write + ?Sized, C>(
    stream: &mut S,
    mut frame: &[u8],
) -> Result<(), StreamError<S::Error, C>> {
    while !frame.is_empty() {
        frame = frame.get(moved(stream.write(frame))?..).unwrap_or_default();
    }
    stream.flush().map_err(StreamError::Io)
}
