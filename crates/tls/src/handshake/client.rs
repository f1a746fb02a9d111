//! The client's state machine (RFC 8446, appendix A.1).

use pqmote_core::stack::{GLUE, Marks, Slot};
use pqmote_kex::SharedSecret;
use rand_core::TryCryptoRng;

use super::client_hello::Offer;
use super::extensions::{self, *};
use super::sealed::Machine;
use super::server_hello::{Answer, ServerHello};
use super::{ClientConfig, Role, Session, Side, Turn, kind};
use crate::auth::certificate_type;
use crate::error::require;
use crate::group::{GroupInfo, GroupList, Groups, X25519MlKem768};
use crate::record::FragmentLimit;
use crate::seed::Purpose;
use crate::suite::{Aes128Gcm, SuiteList, Suites};
use crate::wire::Reader;
use crate::{Buffers, CertificateError, Connection, Error, GroupId, Identity};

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
        let checked = config.check();
        let role = ClientRole {
            config,
            step: Step::SendHello,
            group: G::List::FIRST,
            secret: Slot::empty(),
            asked_limit: FragmentLimit::for_buffer(buffers.receive.len()),
            was_retried: false,
            type_is_agreed: false,
            reply: Reply::NotAsked,
        };
        Self::start(role, checked, buffers, rng)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Step {
    SendHello,
    AwaitHello,
    AwaitExtensions,
    AwaitRequestOrCertificate,
    AwaitCertificate,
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
    asked_limit: Option<FragmentLimit>,
    was_retried: bool,
    /// The server takes our identity's type of certificate.
    type_is_agreed: bool,
    reply: Reply,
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
            Step::Done => return Turn::Done,
            _ => return Turn::Ours,
        })
    }

    fn send<L: SuiteList>(
        &mut self,
        session: &mut Session<'a, L>,
        marks: &Marks,
    ) -> Result<(), Error> {
        self.step = match (self.step, self.reply, &mut self.config.identity) {
            (Step::SendHello, ..) => {
                self.stage_hello(session, marks)?;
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
                session.after_client_finished(Side::Client);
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
                self.on_extensions(session)?;
                Step::AwaitRequestOrCertificate
            }
            kind::CERTIFICATE_REQUEST => {
                self.reply = self.reply_to(session.messages.body())?;
                session.absorb();
                Step::AwaitCertificate
            }
            kind::CERTIFICATE => {
                session.on_certificate(&self.config.trust, Side::Server, self.config.host)?;
                Step::AwaitVerify
            }
            kind::CERTIFICATE_VERIFY => {
                session.on_verify(Side::Server)?;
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

    fn has_begun(&self) -> bool {
        true
    }

    fn identity(&self) -> Option<&Identity<'a>> {
        self.config.identity.as_ref()
    }

    fn group(&self) -> GroupId {
        self.group.id
    }

    fn wipe(&mut self) {
        self.secret.clear();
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
        let (cookie, mut out) = session.messages.writer();
        let (seed, fragment_limit) = (&session.seed, self.asked_limit);
        let offer = Offer { config: &self.config, seed, group: self.group, fragment_limit, cookie };
        let keep = |secret| {
            marks.cover(GLUE);
            self.secret.put(secret);
        };
        offer.write::<G::List, L>(&mut out, keep)?;
        let written = out.finish()?;
        session.stage(written);
        session.messages.keep(0..0);
        // The server may hold us to the limit before it has told us that it agrees.
        if let Some(limit) = fragment_limit {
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
            Answer::Share { group, share } => {
                require(group == self.group.id, Error::IllegalParameter)?;
                session.schedule.mix_in(self.finish_exchange(share, marks)?.expose());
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
                Ok(Step::SendHello)
            }
        }
    }

    #[inline(never)]
    fn finish_exchange(&mut self, share: &[u8], marks: &Marks) -> Result<SharedSecret, Error> {
        let finished = self.secret.take(|secret| G::List::finish(secret, share, marks));
        finished.ok_or(Error::UnexpectedMessage)?.map_err(Error::KeyShare)
    }

    #[inline(never)]
    fn on_extensions<L: SuiteList>(&mut self, session: &mut Session<'a, L>) -> Result<(), Error> {
        let kinds = [
            SERVER_NAME,
            MAX_FRAGMENT_LENGTH,
            CLIENT_CERTIFICATE_TYPE,
            SERVER_CERTIFICATE_TYPE,
            SUPPORTED_GROUPS,
        ];
        let found = extensions::find(session.messages.body().last_vector(2)?, kinds)?;
        found.refuse_others()?;
        let [name, limit, client_type, server_type, _] = found.wanted;
        if let Some(name) = name {
            require(self.config.server_name().is_some(), Error::UnsolicitedExtension)?;
            name.end()?;
        }

        let ours = self.identity().map_or(certificate_type::X509, Identity::certificate_type);
        self.type_is_agreed = agrees_on_type(ours, client_type)?;
        let is_trusted_type = agrees_on_type(self.config.trust.certificate_type(), server_type)?;
        require(is_trusted_type, CertificateError::WrongType)?;

        if let Some(code) = limit.map(Reader::last_u8).transpose()? {
            let asked = self.asked_limit.ok_or(Error::UnsolicitedExtension)?;
            require(code == asked.code(), Error::IllegalParameter)?;
            session.limit_fragments(asked);
        }
        session.absorb();
        Ok(())
    }

    fn reply_to(&self, mut request: Reader<'_>) -> Result<Reply, Error> {
        require(request.vector(1)?.is_empty(), Error::IllegalParameter)?;
        let [schemes] = extensions::find(request.last_vector(2)?, [SIGNATURE_ALGORITHMS])?.wanted;
        let schemes = schemes.ok_or(Error::MissingExtension)?.last_vector(2)?.codes()?;
        let suits = self.identity().is_some_and(|ours| schemes.contains(ours.scheme().code()));
        Ok(if suits && self.type_is_agreed { Reply::Identity } else { Reply::NoIdentity })
    }
}

/// Whether the server's answer is the type of certificate that we `want`. X.509 goes unasked.
fn agrees_on_type(want: u8, answer: Option<Reader<'_>>) -> Result<bool, Error> {
    let Some(answer) = answer else { return Ok(want == certificate_type::X509) };
    require(want != certificate_type::X509, Error::UnsolicitedExtension)?;
    // We offered no other (RFC 7250, section 4.2).
    require(answer.last_u8()? == want, Error::IllegalParameter)?;
    Ok(true)
}
