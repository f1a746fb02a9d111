use core::ops::Range;

use pqmote_core::bytes;
use pqmote_core::stack::{Marks, wipe_to_marks};
use rand_core::TryCryptoRng;

use crate::auth::PeerKey;
use crate::error::require;
use crate::handshake::{Progress, Role, Session, Side, Turn, kind};
use crate::record::{Fragment, FragmentLimit, Receiver, content};
use crate::seed::Seed;
use crate::suite::{SuiteList, Suites};
use crate::{Alert, Buffers, Error, GroupId, SchemeId, SuiteId};

/// The most ChangeCipherSpecs, empty records, warnings, tickets and KeyUpdates with no data between.
/// Without a limit, a peer could keep a handshake or a read from ever returning.
const MAX_IDLE: u8 = 32;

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
    /// What the peer signed with. None for a client that was not asked to.
    pub peer_scheme: Option<SchemeId>,
    /// The most data in a record, if `max_fragment_length` set that.
    pub max_fragment_len: Option<usize>,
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
    role: R,
    session: Session<'a, C::List>,
    receiver: Receiver<'a>,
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
        let checked = checked.and(buffers.check());
        let mut seed = Seed::within(&mut buffers.handshake);
        let failure = checked.and_then(|()| seed.draw(rng)).err();
        // One expression, so that it is built where it will stay.
        Self {
            role,
            session: Session::new(seed, buffers.handshake, buffers.send),
            receiver: Receiver::new(buffers.receive),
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
            peer_scheme: session.peer.as_ref().and_then(PeerKey::scheme_id),
            max_fragment_len: session.fragment_limit.map(FragmentLimit::len),
        })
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
        if is_our_turn || is_over || !self.unread.is_empty() {
            return &mut [];
        }
        self.receiver.room()
    }

    /// The transport has filled the first `len` bytes of [`incoming`](Self::incoming).
    pub fn received(&mut self, len: usize) -> Result<(), Error> {
        let len = len.min(self.incoming().len());
        if len > 0
            && let Err(error) = self.process(len)
        {
            self.fail(error);
        }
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
        Ok(self.receiver.content(self.unread.end).get(self.unread.start..).unwrap_or_default())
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

    /// Makes every record that is due and has room.
    fn fill(&mut self) {
        while self.output == Output::Flowing && self.session.emit(self.role.identity()) {
            match self.role.turn() {
                Turn::Ours => {
                    if let Err(error) = Self::step(|marks| self.role.send(&mut self.session, marks))
                    {
                        self.fail(error);
                    }
                }
                Turn::Theirs(_) => break,
                Turn::Done => {
                    self.send_updates(false);
                    break;
                }
            }
        }
        if let Output::Ending(alert) = self.output {
            let level = if alert == Alert::CLOSE_NOTIFY { 1 } else { 2 };
            if self.session.sender.push(content::ALERT, &[level, alert.code()]) {
                self.end_output();
            }
        }
        self.fail_if_cipher_did();
    }

    fn fail_if_cipher_did(&mut self) {
        if self.session.sender.is_broken {
            self.fail(Error::CipherFailed);
            self.end_output();
        }
    }

    /// Sends the KeyUpdates that are due (section 4.6.3). Returns whether they found room.
    ///
    /// An answer waits until there is something to send, so that reading never needs to write.
    fn send_updates(&mut self, has_data: bool) -> bool {
        let sender = &mut self.session.sender;
        while self.wants_update || has_data && (self.owes_update || sender.protection.is_worn()) {
            let is_request = self.wants_update && !self.owes_update;
            if !sender.push(content::HANDSHAKE, &[kind::KEY_UPDATE, 0, 0, 1, is_request.into()]) {
                return false;
            }
            sender.protection.update();
            self.awaited_updates = self.awaited_updates.saturating_add(is_request.into());
            (self.wants_update, self.owes_update) = (self.wants_update && !is_request, false);
        }
        true
    }

    fn process(&mut self, len: usize) -> Result<(), Error> {
        let Some(fragment) = self.receiver.received(len, &mut self.session.inbound)? else {
            return Ok(());
        };
        let is_done = self.role.turn() == Turn::Done;
        // No other content may come between the fragments of a message (section 5.1).
        let is_between = self.session.messages.is_between_messages();
        match (fragment.kind, self.receiver.content(fragment.len)) {
            (content::HANDSHAKE, [_, ..]) => self.on_handshake(&fragment),
            (content::APPLICATION_DATA, _) if is_done && is_between => {
                self.unread = 0..fragment.len;
                if self.unread.is_empty() {
                    return count_idle(&mut self.idle);
                }
                self.idle = 0;
                Ok(())
            }
            (content::CHANGE_CIPHER_SPEC, [1]) if !is_done && is_between => {
                require(
                    !fragment.was_protected && self.role.has_begun(),
                    Error::UnexpectedMessage,
                )?;
                count_idle(&mut self.idle)
            }
            (content::ALERT, alert @ [_, ..]) => {
                let &[_level, code] = alert else { return Err(Error::Malformed) };
                match Alert::new(code) {
                    Alert::CLOSE_NOTIFY if is_done && is_between => {
                        self.input = Input::Closed;
                        self.session.inbound.protection.wipe();
                        Ok(())
                    }
                    // close_notify follows it (section 6.1).
                    Alert::USER_CANCELED if is_done && is_between => count_idle(&mut self.idle),
                    alert => Err(Error::Alert(alert)),
                }
            }
            _ => Err(Error::UnexpectedMessage),
        }
    }

    fn on_handshake(&mut self, fragment: &Fragment) -> Result<(), Error> {
        let mut input = self.receiver.content(fragment.len);
        while !input.is_empty() {
            let expected = match (self.role.turn(), R::SIDE) {
                (Turn::Theirs(kinds), _) => kinds,
                (Turn::Done, Side::Client) => &[kind::KEY_UPDATE, kind::NEW_SESSION_TICKET],
                (Turn::Done, Side::Server) => &[kind::KEY_UPDATE],
                (Turn::Ours, _) => &[],
            };
            if self.session.messages.push(&mut input, expected)? == Progress::Partial {
                break;
            }
            let kind = self.session.messages.kind();
            // Keys may change after these, so nothing may follow them under the old ones.
            if let kind::CLIENT_HELLO | kind::SERVER_HELLO | kind::FINISHED | kind::KEY_UPDATE =
                kind
            {
                require(input.is_empty() && fragment.ends_record, Error::UnexpectedMessage)?;
            }
            match kind {
                kind::NEW_SESSION_TICKET => count_idle(&mut self.idle)?,
                kind::KEY_UPDATE => {
                    match self.awaited_updates.checked_sub(1) {
                        Some(rest) => self.awaited_updates = rest,
                        None => count_idle(&mut self.idle)?,
                    }
                    let request = self.session.messages.body().last_u8()?;
                    require(request <= 1, Error::IllegalParameter)?;
                    self.owes_update |= request == 1;
                    self.session.inbound.protection.update();
                }
                _ => Self::step(|marks| self.role.receive(&mut self.session, marks))?,
            }
        }
        Ok(())
    }
}

fn count_idle(idle: &mut u8) -> Result<(), Error> {
    *idle += 1;
    require(*idle <= MAX_IDLE, Error::NoProgress)
}
