//! The server's state machine (RFC 8446, appendix A.2).

use core::marker::PhantomData;

use pqmote_core::stack::Marks;
use rand_core::TryCryptoRng;

use super::client_hello::ClientHello;
use super::extensions::*;
use super::pre_shared_key::{Choice, Key};
use super::sealed::Machine;
use super::{Role, ServerConfig, Session, Side, Turn, kind, protocols, server_hello};
use crate::auth::{PeerKey, certificate_type};
use crate::error::require;
use crate::group::{GroupList, Groups, X25519MlKem768};
use crate::record::Limit;
use crate::seed::Purpose;
use crate::suite::{Aes128Gcm, SuiteList, Suites};
use crate::wire::Reader;
use crate::{Buffers, CertificateError, Connection, Error, GroupId, Identity, Peer};

/// How much early data is dropped, from a client with a ticket of some other server.
const EARLY_DATA_LIMIT: usize = 1 << 15;

/// The server's end of a connection, with the [groups](crate::group) `G` and the
/// [suites](crate::suite) `C`.
pub type Server<'a, G = X25519MlKem768, C = Aes128Gcm> = Connection<'a, ServerRole<'a, G>, C>;

impl<'a, G: Groups, C: Suites> Server<'a, G, C> {
    /// Prepares a handshake, for which it draws 32 bytes from `rng`.
    ///
    /// An error here is kept for the first call that can fail, such as [`status`](Self::status):
    /// returning a `Result` would cost a second copy of the connection on the stack.
    #[inline(always)]
    pub fn new<R: TryCryptoRng + ?Sized>(
        config: ServerConfig<'a>,
        buffers: Buffers<'a>,
        rng: &mut R,
    ) -> Self {
        let checked = config.check::<C::List>();
        let role = ServerRole {
            config,
            step: Step::AwaitHello,
            group: G::List::FIRST.id,
            was_retried: false,
            owes_change_cipher_spec: false,
            echoes_client_type: false,
            echoes_server_type: false,
            groups: PhantomData,
        };
        Self::start(role, checked, buffers, rng)
    }

    /// Who the client is, once the handshake is done, if the configuration made it say.
    pub fn client(&self) -> Option<Peer<'_>> {
        let session = self.established()?;
        Some(session.peer.as_ref()?.client(session.messages.kept()))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Step {
    AwaitHello,
    AfterRetry,
    AfterHello,
    SendExtensions,
    SendCertificate,
    SendVerify,
    SendFinished,
    SwitchKeys,
    AwaitCertificate,
    CheckChain,
    AwaitVerify,
    AwaitFinished,
    Done,
}

/// What makes a [`Connection`] a [`Server`].
pub struct ServerRole<'a, G> {
    config: ServerConfig<'a>,
    step: Step,
    group: GroupId,
    was_retried: bool,
    owes_change_cipher_spec: bool,
    echoes_client_type: bool,
    echoes_server_type: bool,
    groups: PhantomData<G>,
}

impl<'a, G: Groups> Role<'a> for ServerRole<'a, G> {}

impl<'a, G: Groups> Machine<'a> for ServerRole<'a, G> {
    const SIDE: Side = Side::Server;

    fn turn(&self) -> Turn {
        Turn::Theirs(match self.step {
            Step::AwaitHello => &[kind::CLIENT_HELLO],
            Step::AwaitCertificate => &[kind::CERTIFICATE],
            Step::AwaitVerify => &[kind::CERTIFICATE_VERIFY],
            Step::AwaitFinished => &[kind::FINISHED],
            Step::CheckChain => return Turn::Busy,
            Step::Done => return Turn::Done,
            _ => return Turn::Ours,
        })
    }

    fn send<L: SuiteList>(&mut self, session: &mut Session<'a, L>, _: &Marks) -> Result<(), Error> {
        if core::mem::take(&mut self.owes_change_cipher_spec) {
            session.stage_change_cipher_spec();
        }
        self.step = match (self.step, &mut self.config.identity) {
            (Step::AfterRetry, _) => Step::AwaitHello,
            (Step::AfterHello, _) => {
                session.after_server_hello(Side::Server);
                Step::SendExtensions
            }
            (Step::SendExtensions, _) => {
                self.stage_extensions(session)?;
                if session.has_psk { Step::SendFinished } else { Step::SendCertificate }
            }
            (Step::SendCertificate, Some(identity)) => {
                session.stage_certificate(identity);
                Step::SendVerify
            }
            (Step::SendVerify, Some(identity)) => {
                session.stage_verify(identity, Side::Server)?;
                Step::SendFinished
            }
            (Step::SendFinished, _) => {
                session.stage_finished()?;
                Step::SwitchKeys
            }
            (Step::SwitchKeys, _) => {
                session.after_server_finished(Side::Server);
                if session.client_was_asked { Step::AwaitCertificate } else { Step::AwaitFinished }
            }
            _ => return Err(Error::UnexpectedMessage),
        };
        Ok(())
    }

    fn receive<L: SuiteList>(
        &mut self,
        session: &mut Session<'a, L>,
        _: &Marks,
    ) -> Result<(), Error> {
        self.step = match (session.messages.kind(), &self.config.trust) {
            (kind::CLIENT_HELLO, _) => self.on_hello(session)?,
            (kind::CERTIFICATE, Some(trust)) => {
                if self.step != Step::CheckChain {
                    session.absorb();
                }
                let is_accepted = session.judge_certificate(trust, Side::Client, None)?;
                session.messages.check_room_behind_kept()?;
                if is_accepted { Step::AwaitVerify } else { Step::CheckChain }
            }
            (kind::CERTIFICATE_VERIFY, Some(trust)) => {
                session.on_verify(trust, Side::Client)?;
                Step::AwaitFinished
            }
            (kind::FINISHED, _) => {
                session.on_finished()?;
                session.after_client_finished(Side::Server, false);
                Step::Done
            }
            _ => return Err(Error::UnexpectedMessage),
        };
        Ok(())
    }

    fn has_begun(&self) -> bool {
        self.step != Step::AwaitHello || self.was_retried
    }

    fn identity(&self) -> Option<&Identity<'a>> {
        self.config.identity.as_ref()
    }

    fn group(&self) -> GroupId {
        self.group
    }
}

impl<'a, G: Groups> ServerRole<'a, G> {
    #[inline(never)]
    fn on_hello<L: SuiteList>(&mut self, session: &mut Session<'a, L>) -> Result<Step, Error> {
        let header = session.messages.header();
        let (body, mut out) = session.messages.body_and_writer();
        let hello = ClientHello::parse(Reader(body))?;
        let (choice, psk) = match self.config.psks() {
            [] => (None, None),
            psks => {
                let choice = Choice::among(hello.psks.ok_or(Error::UnknownPsk)?, psks)?;
                let psk = psks.get(choice.ours);
                (Some(choice), psk)
            }
        };
        let mut suites = L::all().filter(|suite| psk.is_none_or(|psk| psk.serves(suite)));
        let suite = suites.find(|suite| hello.suites.contains(suite.id.code()));
        let suite = suite.ok_or(Error::NoCommonSuite)?;
        let group = G::List::all().find(|group| hello.groups.contains(group.id.code()));
        let group = group.ok_or(Error::NoCommonGroup)?;
        self.agree_on_credentials(&hello)?;
        let offered = hello.protocols.filter(|_| !self.config.protocols.is_empty());
        session.protocol =
            offered.map(|it| protocols::choose(self.config.protocols, it)).transpose()?;
        let share = hello.share(group.id)?;

        require(session.schedule.choose(suite), Error::IllegalParameter)?;
        if self.was_retried {
            let follows = group.id == self.group && share.is_some() && !hello.has_early_data;
            require(follows && hello.limit == session.limit, Error::IllegalParameter)?;
        }
        let key = psk.map(|psk| Key::external(psk, suite));
        let binders_len = choice.as_ref().map_or(0, |choice| choice.binders_len);
        let (bound, binders) = body.split_at_checked(body.len() - binders_len).unwrap_or_default();
        session.schedule.absorb(&header);
        session.schedule.absorb(bound);
        if let (Some(choice), Some(key)) = (&choice, &key) {
            choice.check(key, &session.schedule.transcript())?;
            (session.has_psk, session.peer) = (true, Some(PeerKey::PreShared(choice.ours)));
        }
        session.schedule.absorb(binders);
        self.group = group.id;
        self.owes_change_cipher_spec = !self.was_retried && !hello.session_id.is_empty();
        session.inbound.early_data_left = if hello.has_early_data { EARLY_DATA_LIMIT } else { 0 };

        let random = share.map_or(server_hello::RETRY, |_| session.seed.bytes(Purpose::Random));
        let index = share.and(choice).map(|choice| choice.theirs);
        let opened =
            server_hello::open(&mut out, &random, hello.session_id, suite.id, group.id, index);
        let next = if let Some(offer) = share {
            let vector = out.open(2);
            let mut rng = session.seed.stream(Purpose::KeyShare(group.id));
            let shared = G::List::reply(group.id, offer, &mut rng, out.peek(group.reply_len)?);
            session
                .schedule
                .mix_in(key.map(|key| key.secret), shared.map_err(Error::KeyShare)?.expose());
            out.skip(group.reply_len);
            out.close(vector);
            Step::AfterHello
        } else {
            session.schedule.restart_transcript();
            self.was_retried = true;
            Step::AfterRetry
        };
        opened.into_iter().for_each(|vector| out.close(vector));

        let (written, limit) = (out.finish()?, hello.limit);
        session.stage(written);
        session.limit_records(limit);
        Ok(next)
    }

    fn agree_on_credentials(&mut self, hello: &ClientHello<'_>) -> Result<(), Error> {
        let ServerConfig { identity: Some(identity), trust, .. } = &self.config else {
            return Ok(());
        };
        // A client that lists no types has only X.509 (RFC 7250, section 4.1).
        let offers = |types: Option<&[u8]>, wanted| {
            let types = types.unwrap_or(&[certificate_type::X509]);
            require(types.contains(&wanted), CertificateError::WrongType)
        };
        offers(hello.server_types, identity.certificate_type())?;
        if let Some(trust) = trust {
            offers(hello.client_types, trust.certificate_type())?;
        }
        self.echoes_server_type = hello.server_types.is_some();
        self.echoes_client_type = hello.client_types.is_some();
        let schemes = hello.schemes.ok_or(Error::MissingExtension)?;
        require(schemes.contains(identity.scheme().code()), Error::NoCommonScheme)
    }

    /// EncryptedExtensions, and any CertificateRequest.
    fn stage_extensions<L: SuiteList>(&self, session: &mut Session<'a, L>) -> Result<(), Error> {
        let (trust, receive_len) = (self.config.client_trust(), session.messages.receive_len());
        let (_, mut out) = session.messages.writer();
        let (message, list) = (out.open_message(kind::ENCRYPTED_EXTENSIONS), out.open(2));
        match session.limit {
            Some(Limit::Fragment(limit)) => out.extension(MAX_FRAGMENT_LENGTH, &[limit.code()]),
            Some(Limit::Size(_)) => out.extension(RECORD_SIZE_LIMIT, &Limit::announce(receive_len)),
            None => {}
        }
        protocols::write(&mut out, session.protocol.as_slice());
        if let Some(trust) = trust.filter(|_| self.echoes_client_type) {
            out.extension(CLIENT_CERTIFICATE_TYPE, &[trust.certificate_type()]);
        }
        if let Some(identity) = self.identity().filter(|_| self.echoes_server_type) {
            out.extension(SERVER_CERTIFICATE_TYPE, &[identity.certificate_type()]);
        }
        out.close(list);
        out.close(message);

        if let Some(trust) = trust {
            let message = out.open_message(kind::CERTIFICATE_REQUEST);
            out.vector(1, &[]);
            let list = out.open(2);
            write_schemes(&mut out, trust);
            out.close(list);
            out.close(message);
        }
        let written = out.finish()?;
        session.stage(written);
        session.client_was_asked = trust.is_some();
        Ok(())
    }
}
