//! Signing a message once, and sending its stored bytes in bursts until they are acknowledged.

use heapless::VecView;

use crate::frame::{Ack, Answer, Fragment, OVERHEAD, Place, Tag};
use crate::message::{self, message_len};
use crate::{AsyncCounterStore, Config, Event, Outcome, SendError};

#[derive(Clone, Copy)]
enum State {
    Idle,
    /// This many more frames of the burst are to go.
    Bursting(u8),
    /// For an acknowledgement, since this time.
    Waiting(u32),
    /// The application has not been told yet.
    Ended(Outcome),
}

pub(crate) struct Outbox<'a, C> {
    pub sent: C,
    /// A signed message of fewer than 2^16 bytes.
    bytes: &'a mut VecView<u8>,
    /// How many of them are not the signature. It is 0 until a whole message is there.
    signed_len: u16,
    counter: u64,
    /// Whether the peer has shown that our counters are new to it. Until then no message's last byte
    /// goes out, so an "accepted" can only be about another message with the same counter.
    is_ahead: bool,
    state: State,
    /// Where the burst began, and how far it has come.
    start: u16,
    next: u16,
    /// Bursts in a row that gained nothing, and times that the peer went back. Both are limited, so
    /// no acknowledgements can keep a message going for ever.
    stalls: u8,
    setbacks: u8,
}

impl<'a, C: AsyncCounterStore> Outbox<'a, C> {
    pub fn new(sent: C, bytes: &'a mut VecView<u8>) -> Self {
        bytes.clear();
        Self {
            sent,
            bytes,
            signed_len: 0,
            counter: 0,
            is_ahead: false,
            state: State::Idle,
            start: 0,
            next: 0,
            stalls: 0,
            setbacks: 0,
        }
    }

    pub fn is_busy(&self) -> bool {
        !matches!(self.state, State::Idle)
    }

    /// The counter and the length of the next message. That counter is to be stored first.
    pub fn admit<S>(
        &self,
        payload: &[u8],
        signature_len: usize,
    ) -> Result<(u64, usize), SendError<S, C::Error>> {
        if self.is_busy() {
            return Err(SendError::Busy);
        }
        let needed = message_len(payload.len(), signature_len);
        if needed > self.bytes.capacity() {
            return Err(SendError::TooLong { needed });
        }
        Ok((self.sent.stored().checked_add(1).ok_or(SendError::CounterExhausted)?, needed))
    }

    /// Replaces the message. Returns the part to sign, and the room for its signature.
    pub fn draft(
        &mut self,
        config: &Config,
        (counter, needed): (u64, usize),
        payload: &[u8],
    ) -> Option<(&[u8], &mut [u8])> {
        (self.counter, self.signed_len) = (counter, 0);
        self.bytes.resize(needed, 0).ok()?;
        let (signed, out) = self.bytes.split_at_mut_checked(message_len(payload.len(), 0))?;
        message::write(config, counter, payload, signed);
        Some((signed, out))
    }

    /// Starts to send the draft. A signer may have returned any part of the room as its `signature`.
    pub fn queue(&mut self, config: &Config, payload: &[u8], signature: *const [u8]) -> u64 {
        let signed_len = message_len(payload.len(), 0);
        let out = self.bytes.get_mut(signed_len..).unwrap_or_default();
        crate::shift_down(out, signature.addr().wrapping_sub(out.as_ptr().addr()));
        self.bytes.truncate(signed_len + signature.len());
        self.signed_len = signed_len as u16;
        self.start_over(config);
        self.counter
    }

    /// Returns the stored message's counter, if there is one.
    pub fn start_over(&mut self, config: &Config) -> Option<u64> {
        if self.signed_len == 0 {
            return None;
        }
        (self.stalls, self.setbacks) = (0, 0);
        self.burst_from(0, config);
        Some(self.counter)
    }

    pub fn has_event(&self) -> bool {
        matches!(self.state, State::Ended(_))
    }

    pub fn take_event(&mut self) -> Option<Event<'static>> {
        let State::Ended(outcome) = self.state else { return None };
        self.state = State::Idle;
        Some(Event::Sent { counter: self.counter, outcome })
    }

    pub fn handle(&mut self, ack: Ack, config: &Config) {
        if matches!(self.state, State::Idle | State::Ended(_)) || ack.tag != Tag::of(self.counter) {
            return;
        }
        if ack.answer == Answer::Accepted(self.counter) && self.is_ahead {
            self.state = State::Ended(Outcome::Acknowledged);
            return;
        }
        // If a late or repeated answer started a burst too, every burst from then on would double.
        if !matches!(self.state, State::Waiting(_)) || ack.asked_at != self.next {
            return;
        }
        match ack.answer {
            Answer::Refused => self.go_back(0, Outcome::Refused, config),
            Answer::Accepted(counter) if counter == self.counter => {
                self.go_back(0, Outcome::Refused, config);
            }
            // That was an older message with the same tag.
            Answer::Accepted(_) => self.go_back(0, Outcome::TimedOut, config),
            Answer::Holds(len) => match len.min(self.next) {
                len if len < self.start => self.go_back(len, Outcome::TimedOut, config),
                // Only the last fragment brings a verdict, so it cannot be skipped.
                len if len == self.start || usize::from(len) == self.bytes.len() => {
                    self.repeat_burst(config);
                }
                len => {
                    // The peer would have judged a used counter by now.
                    self.is_ahead |= len >= self.signed_len.min(self.sendable_len() as u16);
                    self.stalls = 0;
                    self.burst_from(len, config);
                }
            },
        }
    }

    /// How much longer the acknowledgement may take, if one is due.
    pub fn time_left(&self, now_ms: u32, config: &Config) -> Option<u32> {
        let State::Waiting(since) = self.state else { return None };
        Some(config.timeout_ms.saturating_sub(now_ms.wrapping_sub(since)))
    }

    pub fn check_time(&mut self, now_ms: u32, config: &Config) {
        if self.time_left(now_ms, config) == Some(0) {
            self.repeat_burst(config);
        }
    }

    pub fn next_fragment(&mut self, now_ms: u32, config: &Config) -> Option<Fragment<'_>> {
        let State::Bursting(frames) = self.state else { return None };
        let (offset, rest) = (self.next, self.bytes.get(self.next.into()..self.sendable_len())?);
        let data = rest.get(..usize::from(config.packet_len) - OVERHEAD).unwrap_or(rest);
        let place = match frames {
            _ if data.len() == rest.len() && self.is_ahead => Place::EndOfMessage,
            _ if data.len() == rest.len() => Place::EndOfBurst,
            ..=1 => Place::EndOfBurst,
            _ => Place::More,
        };
        self.next += data.len() as u16;
        self.state =
            if place == Place::More { State::Bursting(frames - 1) } else { State::Waiting(now_ms) };
        Some(Fragment { tag: Tag::of(self.counter), place, offset, data })
    }

    fn sendable_len(&self) -> usize {
        self.bytes.len().saturating_sub(usize::from(!self.is_ahead))
    }

    fn burst_from(&mut self, offset: u16, config: &Config) {
        (self.start, self.next, self.state) = (offset, offset, State::Bursting(config.burst));
    }

    fn repeat_burst(&mut self, config: &Config) {
        if self.stalls == config.retries {
            self.state = State::Ended(Outcome::TimedOut);
        } else {
            self.stalls += 1;
            self.burst_from(self.start, config);
        }
    }

    fn go_back(&mut self, offset: u16, otherwise: Outcome, config: &Config) {
        if self.setbacks == config.retries {
            self.state = State::Ended(otherwise);
        } else {
            (self.setbacks, self.stalls) = (self.setbacks + 1, 0);
            self.burst_from(offset, config);
        }
    }
}
