//! The records that a connection makes of its own accord.

use super::{Connection, Output};
use crate::handshake::{Role, Turn, kind};
use crate::record::content;
use crate::suite::Suites;
use crate::{Alert, Error};

impl<'a, R: Role<'a>, C: Suites> Connection<'a, R, C> {
    /// Takes one step of the handshake, which is at most one public-key operation. False if the next
    /// one waits for the transport.
    pub(crate) fn advance(&mut self) -> bool {
        if self.digest() {
            return true;
        }
        let is_due = self.output == Output::Flowing
            && self.session.emit(self.role.identity())
            && self.role.turn() == Turn::Ours;
        if is_due && let Err(error) = Self::step(|marks| self.role.send(&mut self.session, marks)) {
            self.fail(error);
        }
        is_due
    }

    /// Makes every record that is due and has room.
    pub(super) fn fill(&mut self) {
        while self.advance() {}
        if self.output == Output::Flowing && self.role.turn() == Turn::Done {
            self.send_updates(false);
        }
        if let Output::Ending(alert) = self.output {
            let level = if alert == Alert::CLOSE_NOTIFY { 1 } else { 2 };
            if self.session.sender.push(content::ALERT, &[level, alert.code()]) {
                self.end_output();
            }
        }
        self.fail_if_cipher_did();
    }

    pub(super) fn fail_if_cipher_did(&mut self) {
        if self.session.sender.is_broken {
            self.fail(Error::CipherFailed);
            self.end_output();
        }
    }

    /// Sends the KeyUpdates that are due (section 4.6.3). Returns whether they found room.
    ///
    /// An answer waits until there is something to send, so that reading never needs to write.
    pub(super) fn send_updates(&mut self, has_data: bool) -> bool {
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
}
