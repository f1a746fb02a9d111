//! The two directions joined, as a state machine with no I/O.

use pqmote_sig::{AsyncSigner, Signer, TryCryptoRng, Verifier};

use crate::frame::{Deframer, Frame, MAX_PACKET_LEN, Packet};
use crate::inbox::Inbox;
use crate::outbox::Outbox;
use crate::{
    AsyncCounterStore, Config, ConfigError, CounterStore, Counters, Event, SendError, Step,
};

/// A link's memory: room for a message of `OUT` bytes to the peer and one of `IN` bytes from it.
///
/// [`message_len`](crate::message_len) gives the sizes, which can be up to 65,535, and 0 for a
/// direction that is not used. A link borrows this, so it can be a `static`.
pub struct Buffers<const OUT: usize, const IN: usize> {
    outgoing: heapless::Vec<u8, OUT>,
    incoming: heapless::Vec<u8, IN>,
    deframer: Deframer,
    packet: Packet,
}

pqmote_core::opaque_debug!([const OUT: usize, const IN: usize] Buffers<OUT, IN>);

impl<const OUT: usize, const IN: usize> Buffers<OUT, IN> {
    /// Empty buffers.
    pub const fn new() -> Self {
        const { assert!(OUT <= 0xFFFF && IN <= 0xFFFF, "a message has at most 65,535 bytes") };
        Self {
            outgoing: heapless::Vec::new(),
            incoming: heapless::Vec::new(),
            deframer: Deframer::new(),
            packet: [0; MAX_PACKET_LEN],
        }
    }
}

impl<const OUT: usize, const IN: usize> Default for Buffers<OUT, IN> {
    fn default() -> Self {
        Self::new()
    }
}

/// One end of a link to one peer, whose public key is a `V`. It sends and receives at once.
pub struct Link<'a, V: ?Sized, C> {
    config: Config,
    outbox: Outbox<'a, C>,
    pub(crate) inbox: Inbox<'a, V, C>,
    pub(crate) deframer: &'a mut Deframer,
    /// The frame that is being read or written.
    packet: &'a mut Packet,
    /// The caller's clock, or the sum of the delays so far.
    pub(crate) now_ms: u32,
    /// What may still be read in this turn. An event does not end a turn, since anyone can cause one.
    #[cfg(any(feature = "embedded-io-07", feature = "embedded-io-async-07"))]
    pub(crate) bytes_left: usize,
}

pqmote_core::opaque_debug!([V: ?Sized, C] Link<'_, V, C>);

/// So that a line that never falls silent can hold neither the caller nor the sending.
#[cfg(any(feature = "embedded-io-07", feature = "embedded-io-async-07"))]
pub(crate) const BYTES_PER_TURN: usize = 256;

/// A [`Step`] that borrows nothing, so that a loop can return its event.
pub(crate) enum Next {
    Transmit(usize),
    /// A message has verified, and waits for this counter to be stored.
    Store(u64),
    Event,
    Idle,
}

impl Next {
    fn transmit(frame: Frame<'_>, packet: &mut Packet) -> Self {
        frame.encode(packet).map_or(Self::Idle, Self::Transmit)
    }
}

impl<'a, V: Verifier + ?Sized, C: AsyncCounterStore> Link<'a, V, C> {
    /// A link that accepts what `peer_key` has signed for `config.local`.
    pub fn new<const OUT: usize, const IN: usize>(
        config: Config,
        peer_key: &'a V,
        counters: Counters<C>,
        buffers: &'a mut Buffers<OUT, IN>,
    ) -> Result<Self, ConfigError> {
        config.check()?;
        buffers.deframer = Deframer::new();
        Ok(Self {
            config,
            outbox: Outbox::new(counters.sent, &mut buffers.outgoing),
            inbox: Inbox::new(peer_key, counters.received, &mut buffers.incoming),
            deframer: &mut buffers.deframer,
            packet: &mut buffers.packet,
            now_ms: 0,
            #[cfg(any(feature = "embedded-io-07", feature = "embedded-io-async-07"))]
            bytes_left: BYTES_PER_TURN,
        })
    }

    /// As [`send`](Self::send), for counters or a key that may have to wait.
    ///
    /// If the future is dropped, nothing is sent. A counter, and a leaf of an LMS key, may be skipped.
    pub async fn send_async<S: AsyncSigner + ?Sized, R: TryCryptoRng + ?Sized>(
        &mut self,
        key: &mut S,
        rng: &mut R,
        payload: &[u8],
    ) -> Result<u64, SendError<S::Error, C::Error>> {
        self.outbox.sent.settle().await.map_err(SendError::Store)?;
        let next = self.outbox.admit(payload, key.signature_room())?;
        self.outbox.sent.store(next.0).await.map_err(SendError::Store)?;
        let draft = self.outbox.draft(&self.config, next, payload);
        let (signed, out) = draft.ok_or(SendError::TooLong { needed: next.1 })?;
        let signature: *const _ =
            key.sign_async(signed, rng, out).await.map_err(SendError::Sign)?;
        Ok(self.outbox.queue(&self.config, payload, signature))
    }

    /// Queues the last message again, as it is stored, with a fresh count of retries. Returns its
    /// counter, or `None` if nothing has been sent since [`new`](Self::new) or a failure to sign.
    pub fn resend(&mut self) -> Option<u64> {
        self.outbox.start_over(&self.config)
    }

    /// Whether a message has yet to have its [`Event::Sent`].
    pub fn is_sending(&self) -> bool {
        self.outbox.is_busy()
    }

    /// Takes bytes from the line, in any pieces, and returns how many. Offer the rest again once
    /// [`step`](Self::step) is idle, when it takes at least one.
    #[must_use = "the other bytes were not taken"]
    pub fn receive(&mut self, bytes: &[u8]) -> usize {
        let room = self.deframer.room();
        let count = room.len().min(bytes.len());
        room.iter_mut().zip(bytes).for_each(|(slot, byte)| *slot = *byte);
        self.deframer.commit(count);
        count
    }

    /// Input goes before the timeout, since the acknowledgement may be in it.
    pub(crate) fn advance(&mut self) -> Next {
        match self.work_off_input() {
            Next::Idle => self.work_on_output(),
            next => next,
        }
    }

    /// An answer goes out before its event, since the application may then stop running the link.
    /// An event goes before more input, which would overwrite its payload.
    pub(crate) fn work_off_input(&mut self) -> Next {
        loop {
            if let Some(counter) = self.inbox.unstored() {
                return Next::Store(counter);
            }
            if let Some(ack) = self.inbox.take_ack() {
                return Next::transmit(Frame::Ack(ack), self.packet);
            }
            if self.inbox.has_event() || self.outbox.has_event() {
                return Next::Event;
            }
            match self.deframer.next(self.packet) {
                Some(Some(Frame::Fragment(fragment))) => self.inbox.handle(fragment, &self.config),
                Some(Some(Frame::Ack(ack))) => self.outbox.handle(ack, &self.config),
                Some(None) => {}
                None => return Next::Idle,
            }
        }
    }

    pub(crate) fn work_on_output(&mut self) -> Next {
        self.outbox.check_time(self.now_ms, &self.config);
        if self.outbox.has_event() {
            return Next::Event;
        }
        let fragment = self.outbox.next_fragment(self.now_ms, &self.config);
        fragment
            .map_or(Next::Idle, |fragment| Next::transmit(Frame::Fragment(fragment), self.packet))
    }

    pub(crate) fn frame(&self, len: usize) -> &[u8] {
        self.packet.get(..len).unwrap_or_default()
    }

    pub(crate) fn take_event(&mut self) -> Option<Event<'_>> {
        self.inbox.take_event().or_else(|| self.outbox.take_event())
    }
}

impl<V: Verifier + ?Sized, C: CounterStore> Link<'_, V, C> {
    /// Stores the next counter, signs `payload` under it and queues the message. Returns the counter.
    ///
    /// Nothing else signs. The message goes out as the link runs, which ends in an [`Event::Sent`].
    pub fn send<S: Signer + ?Sized, R: TryCryptoRng + ?Sized>(
        &mut self,
        key: &mut S,
        rng: &mut R,
        payload: &[u8],
    ) -> Result<u64, SendError<S::Error, C::Error>> {
        let next = self.outbox.admit(payload, key.max_signature_len())?;
        self.outbox.sent.advance(next.0).map_err(SendError::Store)?;
        let draft = self.outbox.draft(&self.config, next, payload);
        let (signed, out) = draft.ok_or(SendError::TooLong { needed: next.1 })?;
        let signature: *const _ = key.sign(signed, rng, out).map_err(SendError::Sign)?;
        Ok(self.outbox.queue(&self.config, payload, signature))
    }

    /// Works on what was received and queued. `now_ms` is any steady clock, and may wrap.
    ///
    /// # Errors
    ///
    /// A message verified, but its counter may not have been stored, so it was not delivered.
    pub fn step(&mut self, now_ms: u32) -> Result<Step<'_>, C::Error> {
        self.now_ms = now_ms;
        loop {
            let next = self.advance();
            let idle = Step::Idle { timeout_ms: self.outbox.time_left(self.now_ms, &self.config) };
            match next {
                Next::Store(counter) => self.store_received(counter)?,
                Next::Transmit(len) => return Ok(Step::Transmit(self.frame(len))),
                Next::Event => return Ok(self.take_event().map_or(idle, Step::Event)),
                Next::Idle => return Ok(idle),
            }
        }
    }

    pub(crate) fn store_received(&mut self, counter: u64) -> Result<(), C::Error> {
        let outcome = self.inbox.received.advance(counter);
        self.inbox.after_storing(outcome)
    }
}
