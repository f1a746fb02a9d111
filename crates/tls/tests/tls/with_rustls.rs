//! Both roles against rustls, over TCP on loopback.

use std::io::{Read as _, Write as _};
use std::net::TcpStream;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use embedded_io::{ErrorKind, Read as _, Write as _};
use pqmote_testkit::x509::NOW;
use pqmote_testkit::{SeededRng, loopback};
use pqmote_tls::group::X25519;
use pqmote_tls::io::{Stream, StreamError};
use pqmote_tls::suite::{Aes128Gcm, CipherError, Sha256, Suite, Suites};
use pqmote_tls::*;
use rustls::client::ClientSessionStore;
use rustls::crypto::SupportedKxGroup;
use rustls::pki_types::UnixTime;
use rustls::server::WebPkiClientVerifier;
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::{AlertDescription, HandshakeKind, RootCertStore};

use crate::keys::{self, CA, CLIENT, HOST, OTHER_CA, Party, SERVER};
use crate::provider::{self, HYBRID};
use crate::support::{AllGroups, AllSuites, ROOMY, buffers};

const MEGABYTE: usize = 1 << 20;

pub type Groups<'a> = &'a [&'static dyn SupportedKxGroup];

#[derive(Debug)]
struct Clock;

impl rustls::time_provider::TimeProvider for Clock {
    fn current_time(&self) -> Option<UnixTime> {
        Some(UnixTime::since_unix_epoch(NOW))
    }
}

fn roots(ca: &Party) -> RootCertStore {
    let mut roots = RootCertStore::empty();
    roots.add(ca.certificate.into()).unwrap();
    roots
}

fn credentials(party: &Party) -> Arc<SingleCertAndKey> {
    let key = Arc::new(provider::Seed(*party.key.expose_seed()));
    Arc::new(CertifiedKey::new(vec![party.certificate.into()], key).into())
}

pub fn server_config(groups: Groups<'_>, is_mutual: bool) -> rustls::ServerConfig {
    let provider = provider::with_groups(groups);
    let mut clients = WebPkiClientVerifier::no_client_auth();
    if is_mutual {
        let builder =
            WebPkiClientVerifier::builder_with_provider(roots(&CA).into(), provider.clone());
        clients = builder.build().unwrap();
    }
    let builder = rustls::ServerConfig::builder_with_details(provider, Arc::new(Clock));
    let builder = builder.with_safe_default_protocol_versions().unwrap();
    builder.with_client_cert_verifier(clients).with_cert_resolver(credentials(&SERVER))
}

pub fn client_config(groups: Groups<'_>, ca: &Party) -> rustls::ClientConfig {
    let provider = provider::with_groups(groups);
    let builder = rustls::ClientConfig::builder_with_details(provider, Arc::new(Clock));
    let builder = builder.with_safe_default_protocol_versions().unwrap();
    builder.with_root_certificates(roots(ca)).with_client_cert_resolver(credentials(&CLIENT))
}

pub fn their_server(config: rustls::ServerConfig) -> rustls::Connection {
    rustls::ServerConnection::new(config.into()).unwrap().into()
}

pub fn their_client(config: rustls::ClientConfig) -> rustls::ClientConnection {
    rustls::ClientConnection::new(config.into(), HOST.try_into().unwrap()).unwrap()
}

pub type Outcome = Result<HandshakeKind, rustls::Error>;

/// Reads up to close_notify, sends it all back, and closes.
fn spawn_echo(connection: rustls::Connection, mut socket: TcpStream) -> JoinHandle<Outcome> {
    fn echo<S: rustls::SideData>(
        connection: &mut rustls::ConnectionCommon<S>,
        socket: &mut TcpStream,
    ) -> std::io::Result<HandshakeKind> {
        let (mut inner, mut data) = (connection, Vec::new());
        let mut stream = rustls::Stream::new(&mut inner, socket);
        stream.read_to_end(&mut data)?;
        stream.write_all(&data)?;
        stream.conn.send_close_notify();
        stream.flush()?;
        Ok(stream.conn.handshake_kind().unwrap())
    }
    thread::spawn(move || {
        let outcome = match connection {
            rustls::Connection::Client(mut client) => echo(&mut client, &mut socket),
            rustls::Connection::Server(mut server) => echo(&mut server, &mut socket),
        };
        outcome.map_err(|error| error.downcast().unwrap())
    })
}

/// Has rustls echo `len` bytes. Returns how each side ended.
pub fn talk<R: Role<'static>, C: Suites>(
    ours: &mut Connection<'static, R, C>,
    theirs: impl Into<rustls::Connection>,
    len: usize,
) -> (Result<(), StreamError<ErrorKind>>, Outcome) {
    let (mut near, far) = loopback::pair().unwrap();
    let echo = spawn_echo(theirs.into(), far);
    let (data, mut stream) = (SeededRng::new(5).bytes(len), Stream::new(ours, &mut near));
    let mut converse = || {
        stream.write_all(&data[..len / 2])?;
        stream.connection().update_keys()?;
        stream.write_all(&data[len / 2..])?;
        stream.close()?;
        let (mut echoed, mut buffer) = (Vec::<u8>::new(), [0; 5_000]);
        while let len @ 1.. = stream.read(&mut buffer)? {
            echoed.extend(&buffer[..len]);
        }
        assert!(echoed == data);
        Ok(())
    };
    (converse(), echo.join().unwrap())
}

pub fn our_client(config: ClientConfig<'static>) -> Client<'static, AllGroups, AllSuites> {
    Client::new(config, buffers(ROOMY), &mut SeededRng::new(1))
}

pub fn our_server(config: ServerConfig<'static>) -> Server<'static> {
    Server::new(config, buffers(ROOMY), &mut SeededRng::new(2))
}

#[test]
fn our_client_moves_a_megabyte_each_way() {
    let client = &mut our_client(keys::mutual_x509().0);
    let outcomes = talk(client, their_server(server_config(&[HYBRID], true)), MEGABYTE);
    assert_eq!(outcomes, (Ok(()), Ok(HandshakeKind::Full)));
    let agreed = client.negotiated().unwrap();
    assert_eq!(agreed.group, GroupId::X25519_ML_KEM_768);
    assert_eq!(agreed.peer_scheme, Some(SchemeId::ML_DSA_44));
}

#[test]
fn our_server_moves_a_megabyte_each_way() {
    let server = &mut our_server(keys::mutual_x509().1);
    let outcomes = talk(server, their_client(client_config(&[HYBRID], &CA)), MEGABYTE);
    assert_eq!(outcomes, (Ok(()), Ok(HandshakeKind::Full)));
    assert_eq!(server.client(), Some(Peer::Certificate(CLIENT.certificate)));
}

#[test]
fn retries_work_both_ways_in_tiny_records() {
    let retried = (Ok(()), Ok(HandshakeKind::FullWithHelloRetryRequest));
    let (mut config, tiny) =
        (server_config(&[provider::X25519], false), [FULL_RECORD_LEN, 64, 6_000]);
    config.max_fragment_size = Some(32);
    let rng = &mut SeededRng::new(0);
    let client = &mut Client::<AllGroups, AllSuites>::new(keys::x509().0, buffers(tiny), rng);
    assert_eq!(talk(client, their_server(config), 100), retried);

    let mut config = client_config(&[provider::X25519, HYBRID], &CA);
    let memory = rustls::client::ClientSessionMemoryCache::new(32);
    memory.set_kx_hint(HOST.try_into().unwrap(), rustls::NamedGroup::X25519);
    config.resumption = rustls::client::Resumption::store(Arc::new(memory));
    config.max_fragment_size = Some(32);
    let server = &mut <Server>::new(keys::x509().1, buffers(tiny), rng);
    assert_eq!(talk(server, their_client(config), 100), retried);
}

#[test]
fn bad_servers_are_refused_with_the_right_alert() {
    let year = Duration::from_secs(365 * 86_400);
    let cases = [
        (CA.anchors(), HOST, CertificateError::Expired, AlertDescription::CertificateExpired),
        (CA.anchors(), "b.example", CertificateError::WrongName, AlertDescription::BadCertificate),
        (OTHER_CA.anchors(), HOST, CertificateError::UnknownCa, AlertDescription::UnknownCA),
    ];
    for (anchors, host, cause, alert) in cases {
        let now = if cause == CertificateError::Expired { NOW + year } else { NOW };
        let client = &mut our_client(ClientConfig::x509(anchors, host, now));
        assert_eq!(
            talk(client, their_server(server_config(&[HYBRID], false)), 2),
            (Err(StreamError::Tls(cause.into())), Err(rustls::Error::AlertReceived(alert)))
        );
    }
}

#[test]
fn raw_keys_are_pinned() {
    let spki = pqmote_testkit::x509::spki(SERVER.template.algorithm, SERVER.template.key);
    let key = Arc::new(provider::Seed(*SERVER.key.expose_seed()));
    let mut config = server_config(&[HYBRID], false);
    let raw = CertifiedKey::new(vec![spki.into()], key);
    config.cert_resolver =
        Arc::new(rustls::server::AlwaysResolvesServerRawPublicKeys::new(raw.into()));
    let with =
        |pins| talk(&mut our_client(ClientConfig::pinned(pins)), their_server(config.clone()), 2);
    assert_eq!(with(SERVER.pins()), (Ok(()), Ok(HandshakeKind::Full)));
    let alert = rustls::Error::AlertReceived(AlertDescription::BadCertificate);
    let refusal = StreamError::Tls(CertificateError::NotPinned.into());
    assert_eq!(with(CLIENT.pins()), (Err(refusal), Err(alert)));
}

#[test]
fn a_server_that_ignores_our_record_limit_works_until_a_record_is_too_large() {
    let with = |len| {
        let (sizes, rng) = ([9_000, 64, 6_000], &mut SeededRng::new(0));
        let client = &mut Client::<AllGroups, AllSuites>::new(keys::x509().0, buffers(sizes), rng);
        talk(client, their_server(server_config(&[HYBRID], false)), len).0
    };
    assert_eq!(with(8_000), Ok(()));
    let needed = 10_000 + RECORD_OVERHEAD;
    assert_eq!(with(10_000), Err(StreamError::Tls(Error::RecordTooLarge { needed })));
}

#[test]
fn early_data_for_another_server_is_dropped() {
    let retried = HandshakeKind::FullWithHelloRetryRequest;
    for (groups, kind) in
        [(&[HYBRID][..], HandshakeKind::Full), (&[provider::X25519, HYBRID], retried)]
    {
        let (mut config, mut other) =
            (client_config(groups, &CA), server_config(&groups[..1], false));
        (config.enable_early_data, other.max_early_data_size) = (true, 1_000);
        let (mut client, mut other) = (their_client(config.clone()), their_server(other));
        for _ in 0..2 {
            let mut bytes = Vec::new();
            while client.write_tls(&mut bytes).unwrap() > 0 {}
            let mut rest = &bytes[..];
            while !rest.is_empty() && other.read_tls(&mut rest).is_ok() {
                other.process_new_packets().unwrap();
            }
            bytes.clear();
            while other.write_tls(&mut bytes).unwrap() > 0 {}
            let mut rest = &bytes[..];
            while !rest.is_empty() && client.read_tls(&mut rest).is_ok() {
                client.process_new_packets().unwrap();
            }
        }

        let mut client = their_client(config);
        client.early_data().expect("it has a ticket").write_all(b"too early").unwrap();
        assert_eq!(talk(&mut our_server(keys::x509().1), client, 2), (Ok(()), Ok(kind)));
    }
}

static MOST_RECORDS_OF_A_KEY: AtomicU64 = AtomicU64::new(0);

/// AES-128-GCM with a low limit. It counts the records that it seals.
struct Brief(Aes128Gcm, AtomicU64);

impl Suite for Brief {
    const ID: SuiteId = Aes128Gcm::ID;
    const KEY_LEN: usize = 16;
    const RECORD_LIMIT: u64 = 5;
    type Hash = Sha256;

    fn new(key: &[u8]) -> Self {
        Self(Aes128Gcm::new(key), 0.into())
    }

    fn seal(
        &self,
        nonce: &[u8; 12],
        header: &[u8; 5],
        data: &mut [u8],
    ) -> Result<[u8; 16], CipherError> {
        let count = self.1.fetch_add(1, Ordering::Relaxed) + 1;
        MOST_RECORDS_OF_A_KEY.fetch_max(count, Ordering::Relaxed);
        self.0.seal(nonce, header, data)
    }

    fn open(&self, nonce: &[u8; 12], header: &[u8; 5], data: &mut [u8], tag: &[u8; 16]) -> bool {
        self.0.open(nonce, header, data, tag)
    }
}

#[test]
fn keys_are_updated_at_the_record_limit() {
    let (sizes, rng) = ([FULL_RECORD_LEN, 64, 6_000], &mut SeededRng::new(0));
    let client = &mut Client::<X25519, Brief>::new(keys::x509().0, buffers(sizes), rng);
    let server = their_server(server_config(&[provider::X25519], false));
    assert_eq!(talk(client, server, 1_500), (Ok(()), Ok(HandshakeKind::Full)));
    assert_eq!(MOST_RECORDS_OF_A_KEY.load(Ordering::Relaxed), Brief::RECORD_LIMIT);
}
