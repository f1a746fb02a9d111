//! Negotiation, and the buffers that it needs.

use pqmote_sig::{Signer, StatelessSigner, Verifier, ed25519, p256};
use pqmote_testkit::{FailingRng, ReplayRng, SeededRng};
use pqmote_tls::group::{Group, MlKem1024, X25519, X25519MlKem768};
use pqmote_tls::suite::Aes256Gcm;
use pqmote_tls::*;

use crate::keys::{self, CA, CLIENT, HOST, SERVER};
use crate::support::*;

#[test]
fn the_defaults_are_post_quantum() {
    let mut pair = connect(keys::x509());
    pair.exchange_data(40_000);
    let Negotiated { suite, group, peer_scheme, max_fragment_len, .. } =
        pair.client.negotiated().unwrap();
    assert_eq!((suite, group), (SuiteId::AES_128_GCM, GroupId::X25519_ML_KEM_768));
    assert_eq!((peer_scheme, max_fragment_len), (Some(SchemeId::ML_DSA_44), None));
    assert_eq!((pair.server.client(), pair.server.negotiated().unwrap().peer_scheme), (None, None));
}

#[test]
fn a_server_learns_who_its_client_is() {
    let pair = connect(keys::mutual_x509());
    assert_eq!(pair.server.client(), Some(Peer::Certificate(CLIENT.certificate)));

    let (client, server) = keys::mutual_pinned();
    let mut pair = connect((client, server.require_pinned(leak([CA.pin(), CLIENT.pin()]))));
    pair.exchange_data(1);
    assert_eq!(pair.server.client(), Some(Peer::Pin(1)));
}

#[test]
fn classical_raw_keys_work_and_each_side_has_its_own_scheme() {
    let ed = leak(ed25519::SigningKey::from_bytes(&[5; 32]).unwrap());
    let ec = leak(p256::SigningKey::from_bytes(&[6; 32]).unwrap());
    let (ed_public, ec_public) = (&*leak(ed.public_key()), &*leak(ec.public_key()));
    let client = ClientConfig::pinned(leak([SERVER.pin(), Pin::new(Scheme::P256, ec_public)]));
    let server = ServerConfig::new(Identity::raw_key(ec, ec_public));
    let pair = connect((
        client.with_identity(Identity::raw_key(ed, ed_public)),
        server.require_pinned(leak([Pin::new(Scheme::ED25519, ed_public)])),
    ));
    assert_eq!(pair.client.negotiated().unwrap().peer_scheme, Some(SchemeId::P256));
    assert_eq!(pair.server.negotiated().unwrap().peer_scheme, Some(SchemeId::ED25519));
}

/// Its key is an Ed25519 key and padding.
struct Bulky(ed25519::SigningKey);

impl HandshakeKey for Bulky {
    const SCHEME: Scheme = Scheme::new(SchemeId::new(0xFE01), &[6, 1, 0], |key, message, sig| {
        ed25519::VerifyingKey::new(&key[..32])?.verify(message, sig)
    });

    fn signer(&mut self) -> &mut impl StatelessSigner {
        &mut self.0
    }
}

struct PrivateGroup;

impl Group for PrivateGroup {
    const ID: GroupId = GroupId::new(0xFE00);
    type Exchange = pqmote_kex::Hybrid<MlKem1024, X25519>;
}

#[test]
fn a_user_can_bind_a_group_and_a_scheme_with_a_key_of_many_records() {
    let key = leak(Bulky(ed25519::SigningKey::from_bytes(&[7; 32]).unwrap()));
    let public = &*[&key.0.public_key()[..], &[0xAB; 70_000]].concat().leak();
    let client = ClientConfig::pinned(leak([Pin::new(Bulky::SCHEME, public)]));
    let configs = (client, ServerConfig::new(Identity::raw_key(key, public)));
    let sizes = |handshake| [FULL_RECORD_LEN, FULL_RECORD_LEN, handshake];
    let mut pair = Pair::<PrivateGroup>::sized(configs, sizes(70_100), sizes(4_000)).settled();
    pair.exchange_data(1);
    assert_eq!(pair.client.negotiated().unwrap().group.to_string(), "0xfe00");
}

#[test]
fn a_retry_reaches_the_servers_group_under_the_servers_hash() {
    let (client, server) = keys::mutual_x509();
    let rng = &mut SeededRng::new(0);
    let mut client = Client::<AllGroups, AllSuites>::new(client, buffers([600, 64, 6_000]), rng);
    let mut server = Server::<MlKem1024, Aes256Gcm>::new(server, buffers(ROOMY), rng);
    settle(&mut client, &mut server, 1);
    exchange_data(&mut client, &mut server, 2_000);
    let agreed = client.negotiated().unwrap();
    assert_eq!((agreed.suite, agreed.group), (SuiteId::AES_256_GCM, GroupId::ML_KEM_1024));
}

#[test]
fn sides_with_nothing_in_common_say_so() {
    let rng = &mut SeededRng::new(0);
    let (client, server) = keys::x509();
    let mut client = Client::<PrivateGroup>::new(client, buffers(ROOMY), rng);
    let mut server = Server::<X25519MlKem768>::new(server, buffers(ROOMY), rng);
    settle(&mut client, &mut server, usize::MAX);
    assert_refused(&server, Error::NoCommonGroup, &client, Alert::HANDSHAKE_FAILURE);

    let (client, server) = keys::x509();
    let mut client = Client::<X25519MlKem768>::new(client, buffers(ROOMY), rng);
    let mut server = Server::<MlKem1024, Aes256Gcm>::new(server, buffers(ROOMY), rng);
    settle(&mut client, &mut server, usize::MAX);
    assert_refused(&server, Error::NoCommonSuite, &client, Alert::HANDSHAKE_FAILURE);

    let client = ClientConfig::pinned(leak([Pin::new(Scheme::ED25519, &[1; 32])]));
    connect((client, keys::pinned().1))
        .assert_server_refused(Error::NoCommonScheme, Alert::HANDSHAKE_FAILURE);
    for configs in [(keys::pinned().0, keys::x509().1), (keys::x509().0, keys::pinned().1)] {
        connect(configs)
            .assert_server_refused(CertificateError::WrongType, Alert::UNSUPPORTED_CERTIFICATE);
    }
}

#[test]
fn the_length_that_an_error_names_is_enough_and_no_more() {
    for side in 0..2 {
        let (mut len, mut causes) = (32, Vec::new());
        loop {
            let with = |len| {
                let mut sizes = [ROOMY; 2];
                sizes[side][2] = len;
                let pair = <Pair>::sized(keys::mutual_x509(), sizes[0], sizes[1]).settled();
                let mut states = [pair.client.status(), pair.server.status()];
                states.rotate_left(side);
                states
            };
            let (needed, alert) = match with(len) {
                [Ok(Status::Open), Ok(Status::Open)] => break,
                [Err(Error::MessageTooLarge { needed }), Err(Error::Alert(alert))] => {
                    assert_eq!(alert, Alert::ILLEGAL_PARAMETER);
                    (needed, alert)
                }
                [Err(Error::HandshakeBufferTooSmall { needed }), Err(Error::Alert(alert))] => {
                    assert_eq!(alert, Alert::INTERNAL_ERROR);
                    (needed, alert)
                }
                other => panic!("{other:?}"),
            };
            assert!(needed > len && with(needed - 1) == with(len));
            len = needed;
            causes.push(alert);
        }
        assert!(causes.contains(&Alert::ILLEGAL_PARAMETER), "{causes:?}");
        assert!(causes.contains(&Alert::INTERNAL_ERROR), "{causes:?}");
    }
}

#[test]
fn a_wrong_set_up_fails_at_once_and_sends_nothing() {
    let (anchors, now) = (Anchors::new, Default::default());
    let x509 = |anchors| ClientConfig::x509(anchors, HOST, now);
    let ca = &*leak([CA.certificate]);
    const PEM: &[u8] = b"\xEF\xBB\xBFsubject=CN=a\r\n-----BEGIN CERTIFICATE-----\r\n";
    let showing = |chain: &[&'static [u8]]| keys::x509().0.with_identity(CLIENT.with_chain(chain));
    let raw = |key| keys::x509().0.with_identity(Identity::raw_key(CLIENT.signer(), key));
    let cases = [
        (keys::x509().0, [533, 64, 5_000], ConfigError::ReceiveBufferTooSmall),
        (keys::x509().0, [534, 63, 5_000], ConfigError::SendBufferTooSmall),
        (ClientConfig::x509(CA.anchors(), "", now), ROOMY, ConfigError::InvalidHost),
        (ClientConfig::x509(CA.anchors(), "a..b", now), ROOMY, ConfigError::InvalidHost),
        (ClientConfig::pinned_with_host(CA.pins(), "a:443"), ROOMY, ConfigError::InvalidHost),
        (x509(CA.anchors().with_max_intermediates(7)), ROOMY, ConfigError::TooManyIntermediates),
        (ClientConfig::pinned(&[]), ROOMY, ConfigError::NothingTrusted),
        (x509(anchors(&[], &[Scheme::ML_DSA_44])), ROOMY, ConfigError::NothingTrusted),
        (x509(anchors(ca, &[Scheme::LMS_ANY_HASH])), ROOMY, ConfigError::NothingTrusted),
        (
            x509(anchors(&[b"-----BEGIN"], &[Scheme::P256])),
            ROOMY,
            ConfigError::Pem(Place::Anchor(0)),
        ),
        (x509(anchors(&[b"\x30\x00"], &[Scheme::P256])), ROOMY, ConfigError::InvalidAnchor),
        (x509(anchors(ca, &[Scheme::P256; 18])), ROOMY, ConfigError::TooManySchemes),
        (keys::x509().0.with_identity(CLIENT.with_chain(&[])), ROOMY, ConfigError::InvalidIdentity),
        (showing(&[CLIENT.certificate, b"other"]), ROOMY, ConfigError::InvalidIdentity),
        (showing(&[CLIENT.certificate, PEM]), ROOMY, ConfigError::Pem(Place::Own(1))),
        (showing(&[CA.certificate, CLIENT.certificate]), ROOMY, ConfigError::KeyMismatch),
        (raw(SERVER.template.key), ROOMY, ConfigError::KeyMismatch),
        (raw(PEM), ROOMY, ConfigError::Pem(Place::Own(0))),
        (
            ClientConfig::pinned(leak([CA.pin(), Pin::new(Scheme::P256, PEM)])),
            ROOMY,
            ConfigError::Pem(Place::Pin(1)),
        ),
        (keys::x509().0.with_alpn(&["mqtt", ""]), ROOMY, ConfigError::InvalidProtocol),
        (keys::x509().0, [534, 95, 0], ConfigError::SendBufferTooSmall),
    ];
    for (config, sizes, cause) in cases {
        let mut client: Client = Client::new(config, buffers(sizes), &mut SeededRng::new(0));
        assert_eq!((client.status(), client.drain()), (Err(cause.into()), vec![]));
    }
    let mut server: Server =
        Server::new(keys::x509().1, buffers(ROOMY), &mut FailingRng::at_draw(0));
    assert_eq!((server.status(), server.drain()), (Err(Error::RngFailed), vec![]));
}

#[test]
fn only_a_name_is_sent_as_one() {
    for (host, is_sent) in [
        ("a.example", true),
        ("1.2.3.example", true),
        ("cafe", true),
        ("192.0.2.1", false),
        ("::1", false),
        ("2001:DB8::192.0.2.1", false),
    ] {
        let mut client = <Client>::new(
            ClientConfig::x509(CA.anchors(), host, Default::default()),
            buffers(ROOMY),
            &mut SeededRng::new(0),
        );
        let hello = client.drain();
        assert_eq!(client.status(), Ok(Status::Handshaking));
        assert_eq!(
            hello.windows(host.len()).any(|bytes| bytes == host.as_bytes()),
            is_sent,
            "{host}"
        );
    }
}

#[test]
fn every_secret_of_a_hello_follows_the_generator() {
    let hello =
        |seed| <Client>::new(keys::x509().0, buffers(ROOMY), &mut SeededRng::new(seed)).drain();
    let (first, second) = (hello(1), hello(2));
    let (random, session_id, x25519) = (11, 44, first.len() - 32);
    let fields = [&first, &second]
        .map(|hello| [random, session_id, x25519 - 32, x25519].map(|at| &hello[at..at + 32]));
    let distinct: std::collections::HashSet<_> = fields.as_flattened().iter().collect();
    assert_eq!(distinct.len(), 8);
}

#[test]
fn the_seed_goes_with_the_handshake_or_the_connection() {
    let [receive, send, handshake] = &mut [[0; 3_000]; 3];
    for (finishes, drops) in [(false, false), (false, true), (true, false)] {
        let (config, mut server) =
            (ClientConfig::pinned(SERVER.pins()), <Pair>::new(keys::pinned()).server);
        let buffers = Buffers { receive, send, handshake };
        let mut client = <Client>::new(config, buffers, &mut ReplayRng(&[0x5E; 32]));
        while finishes && client.status() == Ok(Status::Handshaking) {
            let taken = server.receive(client.outgoing()).unwrap();
            client.sent(taken);
            let taken = client.receive(server.outgoing()).unwrap();
            server.sent(taken);
        }
        if drops {
            drop(client)
        } else {
            std::mem::forget(client)
        }
        let is_there = handshake.windows(32).any(|bytes| bytes == [0x5E; 32]);
        assert_eq!(is_there, !finishes && !drops);
    }
}

/// A secure element that has stopped answering.
struct Broken;

impl Signer for Broken {
    type Error = std::fmt::Error;

    fn max_signature_len(&self) -> usize {
        64
    }

    fn sign_with_context<'o, R: pqmote_sig::TryCryptoRng + ?Sized>(
        &mut self,
        _: &[u8],
        _: pqmote_sig::Context<'_>,
        _: &mut R,
        _: &'o mut [u8],
    ) -> Result<&'o [u8], Self::Error> {
        Err(std::fmt::Error)
    }
}

impl StatelessSigner for Broken {}

impl HandshakeKey for Broken {
    const SCHEME: Scheme = Scheme::ML_DSA_44;

    fn signer(&mut self) -> &mut impl StatelessSigner {
        self
    }
}

#[test]
fn a_key_that_fails_ends_the_handshake() {
    let server = ServerConfig::new(Identity::raw_key(leak(Broken), SERVER.template.key));
    connect((keys::pinned().0, server))
        .assert_server_refused(Error::SigningFailed, Alert::INTERNAL_ERROR);
}
