//! The client's state machine (RFC 8446, appendix A.1).

use pqmote_core::stack::{GLUE, Marks, Slot};
use pqmote_kex::SharedSecret;
use rand_core::TryCryptoRng;

use super::certificate_request::RequestReader;
use super::client_hello::Offer;
use super::config::Settings;
use super::pre_shared_key::Key;
use super::sealed::Machine;
use super::server_hello::{Answer, ServerHello};
use super::ticket::{Binding, NoTicket, Origin};
use super::{ClientConfig, Piece, Role, Session, Side, Turn, encrypted_extensions, kind};
use crate::auth::PeerKey;
use crate::error::require;
use crate::group::{GroupInfo, GroupList, Groups, X25519MlKem768};
use crate::record::FragmentLimit;
use crate::seed::Purpose;
use crate::suite::{Aes128Gcm, SuiteInfo, SuiteList, Suites};
use crate::{Buffers, Connection, Error, GroupId, Identity};

/// The client's end of a connection, with the [groups](crate::group) `G` and the
/// [suites](crate::suite) `C`.
pub type Client<'a, G = X25519MlKem768, C = Aes128Gcm> = Connection<'a, ClientRole<'a, G>, C>;

impl<'a, G: Groups, C: Suites> Client<'a, G, C> {
    /// Prepares a handshake, for which it draws 32 bytes from `rng`.
    ///
    /// An error here is kept for the first call that can fail, such as [`status`](Self::status):
    /// returning a `Result` would cost a second copy of the connection on the stack.
    #[inline(always)]
    pub fn new<R: TryCryptoRng + ?Sized>(
        config: ClientConfig<'a>,
        buffers: Buffers<'a>,
        rng: &mut R,
    ) -> Self {
        let checked = config.check::<C::List>();
        let role = ClientRole {
            config,
            step: Step::SendHello,
            group: G::List::FIRST,
            secret: Slot::empty(),
            request: RequestReader::default(),
            offers_ticket: false,
            was_retried: false,
            type_is_agreed: false,
            reply: Reply::NotAsked,
        };
        Self::start(role, checked, buffers, rng)
    }

    /// The ticket that this connection has stored, at the front of the buffer that was given to
    /// [`with_ticket`](ClientConfig::with_ticket). Only these bytes need to survive a sleep.
    pub fn ticket(&self) -> Result<&[u8], NoTicket> {
        self.role.config.tickets.as_ref().ok_or(NoTicket::NotWanted)?.stored()
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Step {
    SendHello,
    AwaitHello,
    AwaitExtensions,
    AwaitRequestOrCertificate,
    AwaitCertificate,
    CheckChain,
    AwaitVerify,
    AwaitFinished,
    SendCertificate,
    SendVerify,
    SendFinished,
    SwitchKeys,
    Done,
}

/// What we say to a CertificateRequest.
#[derive(Clone, Copy, PartialEq)]
enum Reply {
    NotAsked,
    NoIdentity,
    Identity,
}

/// What makes a [`Connection`] a [`Client`].
pub struct ClientRole<'a, G: Groups> {
    config: ClientConfig<'a>,
    step: Step,
    group: GroupInfo,
    secret: Slot<<G::List as GroupList>::Secret>,
    request: RequestReader,
    offers_ticket: bool,
    was_retried: bool,
    /// The server takes our identity's type of certificate.
    type_is_agreed: bool,
    reply: Reply,
}

impl<G: Groups> Drop for ClientRole<'_, G> {
    fn drop(&mut self) {
        self.retire_ticket(false);
    }
}

impl<'a, G: Groups> Role<'a> for ClientRole<'a, G> {}

impl<'a, G: Groups> Machine<'a> for ClientRole<'a, G> {
    const SIDE: Side = Side::Client;

    fn turn(&self) -> Turn {
        Turn::Theirs(match self.step {
            Step::AwaitHello => &[kind::SERVER_HELLO],
            Step::AwaitExtensions => &[kind::ENCRYPTED_EXTENSIONS],
            Step::AwaitRequestOrCertificate => &[kind::CERTIFICATE_REQUEST, kind::CERTIFICATE],
            Step::AwaitCertificate => &[kind::CERTIFICATE],
            Step::AwaitVerify => &[kind::CERTIFICATE_VERIFY],
            Step::AwaitFinished => &[kind::FINISHED],
            Step::CheckChain => return Turn::Busy,
            Step::Done => return Turn::Done,
            _ => return Turn::Ours,
        })
    }

    fn send<L: SuiteList>(
        &mut self,
        session: &mut Session<'a, L>,
        marks: &Marks,
    ) -> Result<(), Error> {
        self.step = match (self.step, self.reply, &mut self.config.settings.identity) {
            (Step::SendHello, ..) => {
                while let Err(error) = self.stage_hello(session, marks) {
                    // A hello that is too long may fit without its ticket.
                    require(self.offers_ticket, error)?;
                    self.retire_ticket(false);
                }
                Step::AwaitHello
            }
            (Step::SendCertificate, Reply::Identity, Some(identity)) => {
                session.stage_certificate(identity);
                Step::SendVerify
            }
            (Step::SendCertificate, Reply::NotAsked, _) => Step::SendFinished,
            (Step::SendCertificate, ..) => {
                session.stage_bytes(kind::CERTIFICATE, &[0; 4])?;
                Step::SendFinished
            }
            (Step::SendVerify, _, Some(identity)) => {
                session.stage_verify(identity, Side::Client)?;
                Step::SendFinished
            }
            (Step::SendFinished, ..) => {
                session.stage_finished()?;
                Step::SwitchKeys
            }
            (Step::SwitchKeys, ..) => {
                session.after_client_finished(Side::Client, self.config.tickets.is_some());
                Step::Done
            }
            _ => return Err(Error::UnexpectedMessage),
        };
        Ok(())
    }

    fn receive<L: SuiteList>(
        &mut self,
        session: &mut Session<'a, L>,
        marks: &Marks,
    ) -> Result<(), Error> {
        self.step = match session.messages.kind() {
            kind::SERVER_HELLO => self.on_hello(session, marks)?,
            kind::ENCRYPTED_EXTENSIONS => {
                self.type_is_agreed = encrypted_extensions::receive(&self.config, session)?;
                if session.has_psk { Step::AwaitFinished } else { Step::AwaitRequestOrCertificate }
            }
            kind::CERTIFICATE_REQUEST => {
                let suits = self.request.finish()? && self.type_is_agreed;
                self.reply = if suits { Reply::Identity } else { Reply::NoIdentity };
                session.client_was_asked = true;
                Step::AwaitCertificate
            }
            kind::CERTIFICATE => self.on_certificate(session)?,
            kind::CERTIFICATE_VERIFY => {
                session.on_verify(&self.config.settings.trust, Side::Server)?;
                session.messages.keep(0..0);
                Step::AwaitFinished
            }
            kind::FINISHED => {
                session.on_finished()?;
                session.after_server_finished(Side::Client);
                if !self.was_retried {
                    session.stage_change_cipher_spec();
                }
                Step::SendCertificate
            }
            _ => return Err(Error::UnexpectedMessage),
        };
        Ok(())
    }

    fn receive_piece<L: SuiteList>(
        &mut self,
        session: &mut Session<'a, L>,
        piece: &Piece,
    ) -> Result<(), Error> {
        let Session { messages, schedule, search, .. } = session;
        let (bytes, len) = (messages.record(piece.range.clone()), messages.body_len());
        if messages.kind() == kind::CERTIFICATE_REQUEST {
            if piece.is_first {
                schedule.absorb(&messages.header());
            }
            schedule.absorb(bytes);
            return self.request.read(bytes, len, self.identity().map(Identity::scheme));
        }
        let ClientConfig { tickets: Some(tickets), settings, .. } = &mut self.config else {
            return Ok(());
        };
        let origin = Origin {
            suite: schedule.suite(),
            resumption_secret: schedule.secret(),
            expiry: search.expiry,
        };
        tickets.receive(&binding::<G, L>(settings), &origin, (piece, bytes), len)
    }

    fn has_begun(&self) -> bool {
        true
    }

    fn identity(&self) -> Option<&Identity<'a>> {
        self.config.settings.identity.as_ref()
    }

    fn group(&self) -> GroupId {
        self.group.id
    }

    fn wipe(&mut self) {
        self.secret.clear();
        self.retire_ticket(false);
    }
}

impl<'a, G: Groups> ClientRole<'a, G> {
    #[inline(never)]
    fn stage_hello<L: SuiteList>(
        &mut self,
        session: &mut Session<'a, L>,
        marks: &Marks,
    ) -> Result<(), Error> {
        // This frame may hold the key share, with the hashing beneath it.
        marks.cover(L::KEY_STACK);
        if let (false, Some(tickets)) = (self.was_retried, &mut self.config.tickets) {
            self.offers_ticket = tickets.claim(&binding::<G, L>(&self.config.settings));
        }
        let (key, receive_len) =
            (key::<G, L>(&self.config, self.offers_ticket), session.messages.receive_len());
        let (cookie, mut out) = session.messages.writer();
        let offer = Offer {
            config: &self.config,
            seed: &session.seed,
            group: self.group,
            receive_len,
            key,
            cookie,
        };
        let keep = |secret| {
            marks.cover(GLUE);
            self.secret.put(secret);
        };
        offer.write::<G::List, L>(&mut out, keep)?;
        let written = out.finish()?;
        match key {
            Some(key) => session.stage_with_binder(written, &key),
            None => session.stage(written),
        }
        session.messages.keep(0..0);
        // The server may hold us to the limit before it has told us that it agrees.
        if let Some(limit) = FragmentLimit::for_buffer(receive_len) {
            session.sender.limit = limit.len();
        }
        Ok(())
    }

    #[inline(never)]
    fn on_hello<L: SuiteList>(
        &mut self,
        session: &mut Session<'a, L>,
        marks: &Marks,
    ) -> Result<Step, Error> {
        let hello = ServerHello::parse(session.messages.body())?;
        let is_second_retry = self.was_retried && matches!(hello.answer, Answer::Retry { .. });
        require(!is_second_retry, Error::UnexpectedMessage)?;
        let echoes = hello.session_id == session.seed.bytes(Purpose::SessionId);
        let suite = L::all().find(|suite| suite.id == hello.suite);
        let is_chosen = suite.is_some_and(|suite| session.schedule.choose(suite));
        require(echoes && is_chosen, Error::IllegalParameter)?;

        match hello.answer {
            Answer::Share { group, share, psk } => {
                require(group == self.group.id, Error::IllegalParameter)?;
                let shared = self.finish_exchange(share, marks)?;
                let key = self.accepted_key::<L>(psk, session.schedule.suite())?;
                session.schedule.mix_in(key.map(|key| key.secret), shared.expose());
                session.has_psk = key.is_some();
                session.peer = key.filter(|key| key.age.is_none()).map(|_| PeerKey::PreShared(0));
                self.retire_ticket(session.has_psk);
                session.absorb();
                session.after_server_hello(Side::Client);
                Ok(Step::AwaitExtensions)
            }
            Answer::Retry { group, cookie } => {
                // A retry must change something.
                require(group.is_some() || cookie.is_some(), Error::IllegalParameter)?;
                if let Some(id) = group {
                    let other = G::List::all().find(|it| it.id == id && id != self.group.id);
                    self.group = other.ok_or(Error::IllegalParameter)?;
                }
                let cookie = cookie.map_or(0..0, |cookie| session.messages.range_of(cookie));
                session.schedule.restart_transcript();
                session.absorb();
                session.messages.keep(cookie);
                session.stage_change_cipher_spec();
                self.was_retried = true;
                // A key for another hash is of no use any more (section 4.1.4).
                let key = key::<G, L>(&self.config, self.offers_ticket);
                if key.is_some_and(|key| !key.fits(session.schedule.suite())) {
                    require(self.offers_ticket, Error::IllegalParameter)?;
                    self.retire_ticket(false);
                }
                Ok(Step::SendHello)
            }
        }
    }

    #[inline(never)]
    fn finish_exchange(&mut self, share: &[u8], marks: &Marks) -> Result<SharedSecret, Error> {
        let finished = self.secret.take(|secret| G::List::finish(secret, share, marks));
        finished.ok_or(Error::UnexpectedMessage)?.map_err(Error::KeyShare)
    }

    /// The key that the server has chosen by its `index` (section 4.2.11).
    fn accepted_key<L: SuiteList>(
        &self,
        index: Option<u16>,
        suite: &SuiteInfo,
    ) -> Result<Option<Key<'_>>, Error> {
        let Some(index) = index else {
            return require(self.config.settings.trust.psks().is_empty(), Error::UnknownPsk)
                .map(|()| None);
        };
        let key =
            key::<G, L>(&self.config, self.offers_ticket).ok_or(Error::UnsolicitedExtension)?;
        require(index == 0 && key.fits(suite), Error::IllegalParameter)?;
        Ok(Some(key))
    }

    #[inline(never)]
    fn retire_ticket(&mut self, was_resumed: bool) {
        if let (true, Some(tickets)) =
            (core::mem::take(&mut self.offers_ticket), &mut self.config.tickets)
        {
            tickets.retire(was_resumed);
        }
    }

    fn on_certificate<L: SuiteList>(
        &mut self,
        session: &mut Session<'a, L>,
    ) -> Result<Step, Error> {
        if self.step != Step::CheckChain {
            session.absorb();
            #[cfg(feature = "hazmat")]
            if let Some(watcher) = &mut self.config.watcher {
                let mut entries = crate::auth::Entries::of(session.messages.body())?;
                while let Some(entry) = entries.next()? {
                    watcher(entry);
                }
            }
        }
        let Settings { trust, host, .. } = &self.config.settings;
        let is_accepted = session.judge_certificate(trust, Side::Server, *host)?;
        Ok(if is_accepted { Step::AwaitVerify } else { Step::CheckChain })
    }
}

fn binding<'b, 'a, G: Groups, L: SuiteList>(settings: &'b Settings<'a>) -> Binding<'b, 'a> {
    Binding { settings, groups: G::List::nth, suites: L::nth }
}

/// The key that our hello offers.
#[inline(never)]
fn key<'c, G: Groups, L: SuiteList>(
    config: &'c ClientConfig<'_>,
    offers_ticket: bool,
) -> Option<Key<'c>> {
    match (config.settings.trust.psks(), &config.tickets) {
        ([psk, ..], _) => Some(Key::external(psk, L::all().find(|suite| psk.serves(suite))?)),
        (_, Some(tickets)) if offers_ticket => tickets.key(&binding::<G, L>(&config.settings)),
        _ => None,
    }
}
