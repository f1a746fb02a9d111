//! What a connection does with the peer's records.

use super::{Connection, Input};
use crate::error::require;
use crate::handshake::{Role, Side, Turn, kind};
use crate::record::content;
use crate::suite::Suites;
use crate::{Alert, Error};

/// The most ChangeCipherSpecs, empty records, warnings, tickets and KeyUpdates with no data between.
/// Without a limit, a peer could keep a handshake or a read from ever returning.
const MAX_IDLE: u8 = 32;

impl<'a, R: Role<'a>, C: Suites> Connection<'a, R, C> {
    /// Like [`received`](Self::received), but leaves a handshake's work to [`advance`](Self::advance).
    pub(crate) fn take_in(&mut self, len: usize) {
        let len = len.min(self.incoming().len());
        if len > 0
            && let Err(error) = self.on_bytes(len)
        {
            self.fail(error);
        }
        while self.role.turn() == Turn::Done && self.digest() {}
    }

    /// Whether the last record still has work in it.
    pub(super) fn is_digesting(&self) -> bool {
        self.failure.is_none() && (self.role.turn() == Turn::Busy || !self.undigested.is_empty())
    }

    /// Acts on one message of the last record, or checks one certificate. False if nothing is left.
    pub(super) fn digest(&mut self) -> bool {
        if !self.is_digesting() {
            return false;
        }
        let result = match self.role.turn() {
            Turn::Busy => self.on_message(),
            _ => self.on_fragment(),
        };
        match result {
            Err(error) => self.fail(error),
            Ok(()) if self.is_digesting() => {}
            Ok(()) => self.session.messages.release_record(),
        }
        true
    }

    fn on_bytes(&mut self, len: usize) -> Result<(), Error> {
        let Connection { receiver, session, .. } = self;
        let buffer_len = session.messages.receive_len();
        let room = session.messages.record_room();
        let taken = buffer_len - room.len();
        let Some(fragment) = receiver.received(len, room, taken, &mut session.inbound)? else {
            return Ok(());
        };
        let is_done = self.role.turn() == Turn::Done;
        // No other content may come between the fragments of a message (section 5.1).
        let is_between = self.session.messages.is_between_messages();
        match (fragment.kind, self.session.messages.record(0..fragment.len)) {
            (content::HANDSHAKE, [_, ..]) => {
                (self.undigested, self.ends_record) = (0..fragment.len, fragment.ends_record);
                Ok(())
            }
            (content::APPLICATION_DATA, _) if is_done && is_between => {
                self.unread = 0..fragment.len;
                if self.unread.is_empty() {
                    return self.count_idle();
                }
                self.idle = 0;
                Ok(())
            }
            (content::CHANGE_CIPHER_SPEC, [1]) if !is_done && is_between => {
                require(
                    !fragment.was_protected && self.role.has_begun(),
                    Error::UnexpectedMessage,
                )?;
                self.count_idle()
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
                    Alert::USER_CANCELED if is_done && is_between => self.count_idle(),
                    alert => Err(Error::Alert(alert)),
                }
            }
            _ => Err(Error::UnexpectedMessage),
        }
    }

    /// Takes the record's bytes up to the end of one message.
    fn on_fragment(&mut self) -> Result<(), Error> {
        let expected = match (self.role.turn(), R::SIDE) {
            (Turn::Theirs(kinds), _) => kinds,
            (Turn::Done, Side::Client) => &[kind::KEY_UPDATE, kind::NEW_SESSION_TICKET],
            (Turn::Done, Side::Server) => &[kind::KEY_UPDATE],
            (Turn::Ours | Turn::Busy, _) => &[],
        };
        let Some(piece) = self.session.messages.push(&mut self.undigested, expected)? else {
            return Ok(());
        };
        if self.session.messages.streams() {
            Self::step(|_| self.role.receive_piece(&mut self.session, &piece))?;
        }
        if !piece.is_last {
            return Ok(());
        }
        let kind = self.session.messages.kind();
        // Keys may change after these, so nothing may follow them under the old ones.
        if let kind::CLIENT_HELLO | kind::SERVER_HELLO | kind::FINISHED | kind::KEY_UPDATE = kind {
            require(self.undigested.is_empty() && self.ends_record, Error::UnexpectedMessage)?;
        }
        match kind {
            kind::NEW_SESSION_TICKET => self.count_idle(),
            kind::KEY_UPDATE => self.on_key_update(),
            _ => self.on_message(),
        }
    }

    fn on_message(&mut self) -> Result<(), Error> {
        Self::step(|marks| self.role.receive(&mut self.session, marks))
    }

    fn on_key_update(&mut self) -> Result<(), Error> {
        match self.awaited_updates.checked_sub(1) {
            Some(rest) => self.awaited_updates = rest,
            None => self.count_idle()?,
        }
        let request = self.session.messages.body().last_u8()?;
        require(request <= 1, Error::IllegalParameter)?;
        self.owes_update |= request == 1;
        self.session.inbound.protection.update();
        Ok(())
    }

    fn count_idle(&mut self) -> Result<(), Error> {
        self.idle += 1;
        require(self.idle <= MAX_IDLE, Error::NoProgress)
    }
}
