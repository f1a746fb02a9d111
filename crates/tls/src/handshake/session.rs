//! The state and the steps that both roles have.

use core::ops::Range;

use pqmote_core::bytes;
use pqmote_core::ct::Mask;

use super::pre_shared_key::Key;
use super::{Messages, Side, kind};
use crate::auth::{PeerKey, Search, Trust};
use crate::error::require;
use crate::kdf::Digest;
use crate::record::{Inbound, Limit, Sender, content};
use crate::schedule::{Schedule, Secrets};
use crate::seed::Seed;
use crate::suite::SuiteList;
use crate::wire::Writer;
use crate::{Error, Identity, SchemeId};

/// What is still to go into records.
enum Outgoing {
    Nothing,
    ChangeCipherSpec,
    /// This part of the handshake buffer.
    Staged(Range<usize>),
    /// This part of the identity's Certificate message.
    Certificate(Range<usize>),
}

pub struct Session<'a, L: SuiteList> {
    pub(crate) messages: Messages<'a>,
    pub(crate) schedule: Schedule<L>,
    pub(crate) seed: Seed<'a>,
    pub(crate) inbound: Inbound<L>,
    pub(crate) sender: Sender<'a, L>,
    pub(super) search: Search,
    pub(crate) peer: Option<PeerKey>,
    pub(crate) peer_scheme: Option<SchemeId>,
    pub(crate) limit: Option<Limit>,
    pub(crate) protocol: Option<&'a str>,
    /// A ticket or an external key authenticates both sides.
    pub(crate) has_psk: bool,
    pub(crate) client_was_asked: bool,
    outgoing: Outgoing,
    /// The client's application secret, from the server's Finished until the client's.
    client_secret: Digest,
}

impl<'a, L: SuiteList> Session<'a, L> {
    #[inline(always)]
    pub(crate) fn new(seed: Seed<'a>, messages: Messages<'a>, send: &'a mut [u8]) -> Self {
        Self {
            messages,
            schedule: Schedule::new(),
            seed,
            inbound: Inbound::new(),
            sender: Sender::new(send),
            search: Search::default(),
            peer: None,
            peer_scheme: None,
            limit: None,
            protocol: None,
            has_psk: false,
            client_was_asked: false,
            outgoing: Outgoing::Nothing,
            client_secret: Digest::zeros(0),
        }
    }

    /// Wipes all but the traffic keys.
    pub(crate) fn wipe_handshake(&mut self) {
        self.schedule.wipe();
        self.seed.wipe();
        self.client_secret = Digest::zeros(0);
    }

    pub(super) fn limit_records(&mut self, limit: Option<Limit>) {
        self.limit = limit;
        (self.sender.limit, self.inbound.limit) = match limit {
            None => return,
            Some(Limit::Fragment(limit)) => (limit.len(), limit.len()),
            Some(Limit::Size(theirs)) => {
                (theirs.into(), Limit::of_buffer(self.messages.receive_len()))
            }
        };
    }

    /// Adds the message that has just come to the transcript.
    pub(super) fn absorb(&mut self) {
        self.schedule.absorb(&self.messages.header());
        self.schedule.absorb(self.messages.body().0);
    }

    /// Queues messages that were written in the handshake buffer, and adds them to the transcript.
    pub(super) fn stage(&mut self, written: Range<usize>) {
        self.schedule.absorb(self.messages.get(written.clone()));
        self.outgoing = Outgoing::Staged(written);
    }

    /// The same for a hello that ends with the place for the binder of `key`.
    #[inline(never)]
    pub(super) fn stage_with_binder(&mut self, hello: Range<usize>, key: &Key<'_>) {
        let binders = hello.end - key.binders_len();
        self.schedule.absorb(self.messages.get(hello.start..binders));
        let binder = key.binder(&self.schedule.transcript_for(key.suite));
        bytes::copy(self.messages.get_mut(hello.end - binder.len()..hello.end), &binder);
        self.schedule.absorb(self.messages.get(binders..hello.end));
        self.outgoing = Outgoing::Staged(hello);
    }

    pub(super) fn stage_bytes(&mut self, kind: u8, body: &[u8]) -> Result<(), Error> {
        let (_, mut out) = self.messages.writer();
        out.bytes(&[kind]);
        out.vector(3, body);
        let written = out.finish()?;
        self.stage(written);
        Ok(())
    }

    pub(super) fn stage_change_cipher_spec(&mut self) {
        self.outgoing = Outgoing::ChangeCipherSpec;
    }

    pub(super) fn stage_certificate(&mut self, identity: &Identity<'_>) {
        identity.write_message(&mut |piece| self.schedule.absorb(piece));
        self.outgoing = Outgoing::Certificate(0..identity.message_len());
    }

    #[inline(never)]
    pub(super) fn stage_verify(
        &mut self,
        identity: &mut Identity<'_>,
        signer: Side,
    ) -> Result<(), Error> {
        let mut buffer = [0; MAX_SIGNED_LEN];
        let signed = signed_content(signer, &self.schedule.transcript(), &mut buffer);
        let (_, mut out) = self.messages.writer();
        identity.write_verify(signed, &self.seed, &mut out)?;
        let written = out.finish()?;
        self.stage(written);
        Ok(())
    }

    pub(super) fn stage_finished(&mut self) -> Result<(), Error> {
        self.stage_bytes(kind::FINISHED, &self.schedule.finished(self.sender.protection.secret()))
    }

    pub(crate) fn has_queued(&self) -> bool {
        !matches!(self.outgoing, Outgoing::Nothing)
    }

    /// Makes records of what is queued. Returns whether all of it found room.
    pub(crate) fn emit(&mut self, identity: Option<&Identity<'_>>) -> bool {
        loop {
            let (rest, identity) = match &mut self.outgoing {
                Outgoing::Nothing => return true,
                Outgoing::ChangeCipherSpec => {
                    if !self.sender.push(content::CHANGE_CIPHER_SPEC, &[1]) {
                        return false;
                    }
                    self.outgoing = Outgoing::Nothing;
                    return true;
                }
                Outgoing::Staged(rest) => (rest, None),
                Outgoing::Certificate(rest) => (rest, identity),
            };
            let len = self.sender.fragment_len(rest.len());
            let fill = &mut |room: &mut [u8]| match identity {
                Some(identity) => copy_certificate(room, identity, rest.start),
                None => bytes::copy(room, self.messages.get(rest.clone())),
            };
            if !self.sender.push_with(content::HANDSHAKE, len, fill) {
                return false;
            }
            rest.start += len;
            if rest.start == rest.end {
                self.outgoing = Outgoing::Nothing;
            }
        }
    }

    /// Returns whether the peer's key is accepted. If not, a chain has more to check in another call.
    pub(super) fn judge_certificate(
        &mut self,
        trust: &Trust<'a>,
        sender: Side,
        host: Option<&str>,
    ) -> Result<bool, Error> {
        self.peer = trust.judge(&mut self.messages, &mut self.search, sender, host)?;
        Ok(self.peer.is_some())
    }

    #[inline(never)]
    pub(super) fn on_verify(&mut self, trust: &Trust<'a>, signer: Side) -> Result<(), Error> {
        let peer = self.peer.as_ref().ok_or(Error::UnexpectedMessage)?;
        let mut body = self.messages.body();
        let (scheme, signature) = (SchemeId::new(body.u16()?), body.last_vector(2)?);
        let mut buffer = [0; MAX_SIGNED_LEN];
        let signed = signed_content(signer, &self.schedule.transcript(), &mut buffer);
        trust.verify(peer, self.messages.kept(), scheme, signed, signature.0)?;
        self.peer_scheme = Some(scheme);
        self.absorb();
        Ok(())
    }

    #[inline(never)]
    pub(super) fn on_finished(&mut self) -> Result<(), Error> {
        let expected = self.schedule.finished(self.inbound.protection.secret());
        let received = self.messages.body().0;
        require(received.len() == expected.len(), Error::Malformed)?;
        // The peer learns the verdict anyway.
        require(Mask::equal(received, &expected).declassify(), Error::BadFinished)?;
        self.absorb();
        Ok(())
    }

    /// Protects what `sender` sends from now on, on the side that `we` are.
    fn install(&mut self, we: Side, sender: Side, secret: Digest) {
        let protection =
            if we == sender { &mut self.sender.protection } else { &mut self.inbound.protection };
        protection.install(self.schedule.suite(), secret);
    }

    #[inline(never)]
    pub(super) fn after_server_hello(&mut self, we: Side) {
        let Secrets { client, server } = self.schedule.handshake_secrets();
        // A client that refuses the ServerHello has no keys. A server that sent it has them.
        self.inbound.takes_plain_alert = we == Side::Server;
        self.install(we, Side::Client, client);
        self.install(we, Side::Server, server);
    }

    #[inline(never)]
    pub(super) fn after_server_finished(&mut self, we: Side) {
        let Secrets { client, server } = self.schedule.application_secrets();
        self.client_secret = client;
        self.install(we, Side::Server, server);
    }

    #[inline(never)]
    pub(super) fn after_client_finished(&mut self, we: Side, takes_tickets: bool) {
        let secret = core::mem::replace(&mut self.client_secret, Digest::zeros(0));
        self.install(we, Side::Client, secret);
        self.seed.wipe();
        match takes_tickets {
            true => self.schedule.prepare_for_tickets(),
            false => self.schedule.wipe(),
        }
    }
}

/// Fills `out` with the Certificate message from its byte `skip` on.
fn copy_certificate(mut out: &mut [u8], identity: &Identity<'_>, mut skip: usize) {
    identity.write_message(&mut |piece| {
        let wanted = piece.get(skip..).unwrap_or_default();
        skip = skip.saturating_sub(piece.len());
        let len = wanted.len().min(out.len());
        bytes::copy(out.split_off_mut(..len).unwrap_or_default(), wanted);
    });
}

const MAX_SIGNED_LEN: usize = 64 + 34 + 48;

/// What a CertificateVerify signs (section 4.4.3).
fn signed_content<'b>(
    signer: Side,
    transcript: &[u8],
    buffer: &'b mut [u8; MAX_SIGNED_LEN],
) -> &'b [u8] {
    let mut out = Writer::new(buffer, 0);
    out.bytes(&[b' '; 64]);
    out.bytes(match signer {
        Side::Client => b"TLS 1.3, client CertificateVerify\0",
        Side::Server => b"TLS 1.3, server CertificateVerify\0",
    });
    out.bytes(transcript);
    buffer.get(..64 + 34 + transcript.len()).unwrap_or_default()
}
