mod input;
mod output;

use core::ops::Range;

use pqmote_core::bytes;
use pqmote_core::stack::{Marks, wipe_to_marks};
use rand_core::TryCryptoRng;

use crate::error::require;
use crate::handshake::{Messages, Role, Session, Turn};
use crate::record::{MAX_FRAGMENT_LEN, Receiver, content};
use crate::seed::Seed;
use crate::suite::{SuiteList, Suites};
use crate::{Alert, Buffers, Error, GroupId, SchemeId, SuiteId};

/// Where a connection stands, unless it has failed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Status {
    /// No data can be read or written yet.
    Handshaking,
    /// The handshake is done.
    Open,
    /// The peer has sent close_notify, and all its data has been read. We may still write.
    PeerClosed,
}

/// What the handshake agreed on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Negotiated {
    /// The cipher suite.
    pub suite: SuiteId,
    /// The key exchange.
    pub group: GroupId,
    /// What the peer signed with. None for a client that was not asked to, and with a pre-shared key or a ticket.
    pub peer_scheme: Option<SchemeId>,
    /// The most data in a record, if the two sides agreed on less than 16 KiB. If each direction has
    /// a limit of its own, it is the lower one.
    pub max_fragment_len: Option<usize>,
    /// A ticket took the place of certificates.
    pub is_resumed: bool,
    /// The server asked the client for a certificate or a raw key.
    pub client_was_asked: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Input {
    Flowing,
    /// The transport has ended, without close_notify.
    Cut,
    Closed,
}

#[derive(Clone, Copy, PartialEq)]
enum Output {
    Flowing,
    /// This is the last thing to send, once there is room.
    Ending(Alert),
    Ended,
}

/// One end of a TLS connection: a [`Client`](crate::Client) or a [`Server`](crate::Server).
///
/// It does no I/O, and has no clock or timeouts. Bytes move in four ways:
///
/// | Bytes | Get the buffer | Say how many moved | Or copy |
/// | --- | --- | --- | --- |
/// | to the transport | [`outgoing`](Self::outgoing) | [`sent`](Self::sent) | |
/// | from the transport | [`incoming`](Self::incoming) | [`received`](Self::received) | [`receive`](Self::receive) |
/// | to the application | [`readable`](Self::readable) | [`consume`](Self::consume) | |
/// | from the application | | | [`write`](Self::write) |
///
/// After an error, send what `outgoing` still gives: it ends with the alert for the peer.
///
/// A connection has a few KB, so lend it rather than move it.
pub struct Connection<'a, R, C: Suites> {
    pub(crate) role: R,
    session: Session<'a, C::List>,
    receiver: Receiver,
    /// The handshake bytes in the receive buffer that are still to be acted on.
    undigested: Range<usize>,
    /// No more of their record is to come.
    ends_record: bool,
    /// The application data in the receive buffer.
    unread: Range<usize>,
    input: Input,
    output: Output,
    /// The peer has asked for a KeyUpdate, which is due before our next data.
    owes_update: bool,
    /// Our user has asked for one.
    wants_update: bool,
    /// The KeyUpdates that we have asked of the peer and not had. They do not count as idle.
    awaited_updates: u16,
    /// How many records and messages have brought nothing since data last moved.
    idle: u8,
    failure: Option<Error>,
}

pqmote_core::opaque_debug!([R, C: Suites] Connection<'_, R, C>);

impl<'a, R: Role<'a>, C: Suites> Connection<'a, R, C> {
    #[inline(always)]
    pub(crate) fn start<G: TryCryptoRng + ?Sized>(
        role: R,
        checked: Result<(), Error>,
        mut buffers: Buffers<'a>,
        rng: &mut G,
    ) -> Self {
        let is_shared = buffers.handshake.is_empty();
        let mut seed =
            Seed::within(if is_shared { &mut buffers.send } else { &mut buffers.handshake });
        let failure = checked.and(buffers.check()).and_then(|()| seed.draw(rng)).err();
        let messages = Messages::new(buffers.receive, (!is_shared).then_some(buffers.handshake));
        // One expression, so that it is built where it will stay.
        Self {
            role,
            session: Session::new(seed, messages, buffers.send),
            receiver: Receiver::default(),
            undigested: 0..0,
            ends_record: false,
            unread: 0..0,
            input: Input::Flowing,
            output: failure.map_or(Output::Flowing, |_| Output::Ended),
            owes_update: false,
            wants_update: false,
            awaited_updates: 0,
            idle: 0,
            failure,
        }
    }

    /// Where the connection stands, or why it has failed.
    pub fn status(&self) -> Result<Status, Error> {
        match (self.failure, self.role.turn(), self.input) {
            (Some(error), ..) => Err(error),
            (_, Turn::Done, Input::Closed) => Ok(Status::PeerClosed),
            (_, Turn::Done, _) => Ok(Status::Open),
            _ => Ok(Status::Handshaking),
        }
    }

    pub(crate) fn established(&self) -> Option<&Session<'a, C::List>> {
        self.status().is_ok_and(|status| status != Status::Handshaking).then_some(&self.session)
    }

    /// What was agreed, from the end of the handshake until any failure.
    pub fn negotiated(&self) -> Option<Negotiated> {
        self.established().map(|session| Negotiated {
            suite: session.schedule.suite().id,
            group: self.role.group(),
            peer_scheme: session.peer_scheme,
            max_fragment_len: Some(session.sender.limit.min(session.inbound.limit))
                .filter(|&len| session.limit.is_some() && len < MAX_FRAGMENT_LEN),
            is_resumed: session.has_psk && session.peer.is_none(),
            client_was_asked: session.client_was_asked,
        })
    }

    /// The application protocol that was agreed on (ALPN), once the handshake is done.
    pub fn alpn(&self) -> Option<&'a str> {
        self.established()?.protocol
    }

    /// The next bytes for the transport; empty if there are none. Making them may take a key
    /// generation or a signature, and may fail the connection.
    pub fn outgoing(&mut self) -> &[u8] {
        self.fill();
        self.session.sender.pending()
    }

    /// The transport has taken the first `len` bytes of [`outgoing`](Self::outgoing).
    pub fn sent(&mut self, len: usize) {
        self.session.sender.sent(len);
    }

    /// Where the transport's next bytes go. It never reaches past the current record.
    ///
    /// It is empty while data waits to be read or the handshake waits to send, and for good after
    /// close_notify or a failure.
    pub fn incoming(&mut self) -> &mut [u8] {
        let is_our_turn = self.role.turn() == Turn::Ours || self.session.has_queued();
        let is_over = self.failure.is_some() || self.input != Input::Flowing;
        if is_our_turn || is_over || self.is_digesting() || !self.unread.is_empty() {
            return &mut [];
        }
        self.receiver.room(self.session.messages.record_room())
    }

    /// The transport has filled the first `len` bytes of [`incoming`](Self::incoming).
    pub fn received(&mut self, len: usize) -> Result<(), Error> {
        self.take_in(len);
        while self.digest() {}
        self.status().map(drop)
    }

    /// Takes bytes from the transport, until [`incoming`](Self::incoming) is empty. Returns how
    /// many it took.
    pub fn receive(&mut self, input: &[u8]) -> Result<usize, Error> {
        let mut taken = 0;
        loop {
            let (room, rest) = (self.incoming(), input.get(taken..).unwrap_or_default());
            let len = room.len().min(rest.len());
            bytes::copy(room, rest);
            self.received(len)?;
            if len == 0 {
                return Ok(taken);
            }
            taken += len;
        }
    }

    /// The transport will give no more. Unless close_notify came, the connection fails with
    /// [`Error::Truncated`] once the data that did come has been read.
    pub fn end_of_input(&mut self) {
        if self.input == Input::Flowing {
            self.input = Input::Cut;
            self.consume(0);
        }
    }

    /// Data from the peer, who has been authenticated. If it is empty, [`status`](Self::status)
    /// says whether more may come.
    pub fn readable(&self) -> Result<&[u8], Error> {
        self.status()?;
        Ok(self.session.messages.record(self.unread.clone()))
    }

    /// The application has read the first `len` bytes of [`readable`](Self::readable).
    pub fn consume(&mut self, len: usize) {
        self.unread.start += len.min(self.unread.len());
        if self.unread.is_empty() && self.input == Input::Cut {
            self.fail(Error::Truncated);
        }
    }

    /// Encrypts up to one record of `data`, and returns how many bytes that was. It takes none
    /// during the handshake, or while [`outgoing`](Self::outgoing) leaves no room.
    pub fn write(&mut self, data: &[u8]) -> Result<usize, Error> {
        let status = self.status()?;
        require(self.output == Output::Flowing, Error::Closed)?;
        let mut taken = 0;
        if status != Status::Handshaking && !data.is_empty() && self.send_updates(true) {
            self.idle = 0;
            let sender = &mut self.session.sender;
            let data = data.get(..sender.fragment_len(data.len())).unwrap_or_default();
            if sender.push(content::APPLICATION_DATA, data) {
                taken = data.len();
            }
        }
        self.fail_if_cipher_did();
        self.status().map(|_| taken)
    }

    /// Replaces our keys and asks the peer to replace its own, as soon as the handshake is done.
    /// Keys that near their cipher's limit are replaced without this.
    pub fn update_keys(&mut self) -> Result<(), Error> {
        self.status()?;
        require(self.output == Output::Flowing, Error::Closed)?;
        self.wants_update = true;
        Ok(())
    }

    /// Ends our data with close_notify, which [`outgoing`](Self::outgoing) then gives. The peer's
    /// data can still be read. During the handshake, this fails the connection.
    pub fn close(&mut self) {
        if self.status() == Ok(Status::Handshaking) {
            self.fail(Error::Closed);
        } else if self.output == Output::Flowing {
            self.output = Output::Ending(Alert::CLOSE_NOTIFY);
        }
    }

    #[inline(never)]
    fn fail(&mut self, error: Error) {
        if self.failure.is_some() {
            return;
        }
        self.failure = Some(error);
        self.role.wipe();
        self.session.wipe_handshake();
        self.session.inbound.protection.wipe();
        match error.alert() {
            Some(alert) if self.output != Output::Ended => self.output = Output::Ending(alert),
            _ => self.end_output(),
        }
    }

    fn end_output(&mut self) {
        self.output = Output::Ended;
        self.session.sender.protection.wipe();
    }

    /// Takes a step of the handshake, and wipes its stack. A key exchange or a signature within it
    /// wipes its own, which goes deeper.
    #[inline(always)]
    fn step(step: impl FnOnce(&Marks) -> Result<(), Error>) -> Result<(), Error> {
        wipe_to_marks(|marks| {
            marks.cover(C::List::KEY_STACK);
            step(marks)
        })
    }
}
