//! Tickets, from rustls. xtask also takes them from OpenSSL and Go.

use std::time::Duration;

use hmac::{Hmac, KeyInit, Mac};
use pqmote_testkit::x509::NOW;
use pqmote_testkit::{SeededRng, fixture};
use pqmote_tls::group::X25519MlKem768;
use pqmote_tls::*;
use rustls::HandshakeKind::{self, Full, Resumed};
use sha2::{Digest, Sha256};

use crate::framing::reframe;
use crate::keys::{self, CA, CLIENT, HOST, OTHER_CA, SERVER};
use crate::meddler::{ClearPair, HANDSHAKE, decode, message, protected, vector};
use crate::provider::{self, HYBRID};
use crate::support::{End, ROOMY, buffers, leak};
use crate::with_rustls::*;

const HOUR: Duration = Duration::from_secs(3_600);
const SECRET: std::ops::Range<usize> = 35..83;

/// The ticket, as a device finds it after a sleep.
fn restored(ticket: &[u8]) -> &'static mut [u8] {
    [ticket, &[0xA5; 200]].concat().leak()
}

fn at(now: Duration) -> ClientConfig<'static> {
    ClientConfig::x509(CA.anchors(), HOST, now).with_identity(CLIENT.x509())
}

/// Returns how rustls saw it, and the next ticket.
fn visit(
    config: ClientConfig<'static>,
    ticket: &[u8],
    server: &rustls::ServerConfig,
) -> (HandshakeKind, Vec<u8>) {
    let client = &mut our_client(config.with_ticket(restored(ticket)));
    let (ours, theirs) = talk(client, their_server(server.clone()), 100);
    assert_eq!(ours, Ok(()));
    let (kind, agreed) = (theirs.unwrap(), client.negotiated().unwrap());
    assert_eq!(agreed.is_resumed, kind == Resumed);
    assert_eq!(agreed.is_resumed, agreed.peer_scheme.is_none());
    (kind, client.ticket().unwrap().into())
}

#[test]
fn each_connection_resumes_the_last() {
    // The second takes a HelloRetryRequest.
    for groups in [HYBRID, provider::X25519] {
        let server = server_config(&[groups], true);
        let (_, mut ticket) = visit(at(NOW), &[], &server);
        for hours in 1..3 {
            let kind;
            (kind, ticket) = visit(at(NOW + hours * HOUR), &ticket, &server);
            assert_eq!(kind, Resumed);
        }
    }
}

#[test]
fn a_server_that_has_forgotten_shows_its_certificate_again() {
    let (_, ticket) = visit(at(NOW), &[], &server_config(&[HYBRID], true));
    let restarted = server_config(&[HYBRID], true);
    let (kind, ticket) = visit(at(NOW), &ticket, &restarted);
    assert_eq!([kind, visit(at(NOW), &ticket, &restarted).0], [Full, Resumed]);
}

fn offers(config: ClientConfig<'static>, ticket: &[u8]) -> bool {
    let (mut hello, mut is_offered) =
        (decode(&our_client(config.with_ticket(restored(ticket))).drain()), false);
    hello[0].edit_extensions(|all| is_offered = all.iter().any(|it| it.0 == 41));
    is_offered
}

#[test]
fn a_ticket_is_for_its_own_settings() {
    let (_, ticket) = visit(at(NOW), &[], &server_config(&[HYBRID], true));
    assert!(offers(at(NOW).with_alpn(&["mqtt"]), &ticket));
    let under = |anchors| ClientConfig::x509(anchors, HOST, NOW).with_identity(CLIENT.x509());
    let ca = &*leak([CA.certificate]);
    for other in [
        ClientConfig::x509(CA.anchors(), "other.example", NOW).with_identity(CLIENT.x509()),
        ClientConfig::x509_ignoring_expiry_after(CA.anchors(), HOST, NOW)
            .with_identity(CLIENT.x509()),
        ClientConfig::pinned_in_certificate(SERVER.pins(), HOST).with_identity(CLIENT.x509()),
        under(OTHER_CA.anchors()),
        under(CA.anchors().with_max_intermediates(0)),
        under(Anchors::new(ca, &[Scheme::ML_DSA_65])),
        at(NOW).with_identity(SERVER.x509()),
        keys::x509().0,
    ] {
        assert!(!offers(other, &ticket));
    }
    let (stored, rng) = (restored(&ticket), &mut SeededRng::new(0));
    let mut fewer_groups =
        Client::<X25519MlKem768>::new(at(NOW).with_ticket(stored), buffers(ROOMY), rng);
    decode(&fewer_groups.drain())[0]
        .edit_extensions(|all| assert!(all.iter().all(|it| it.0 != 41)));
}

#[test]
fn a_damaged_ticket_is_never_offered() {
    let (_, ticket) = visit(at(NOW), &[], &server_config(&[HYBRID], true));
    for index in 0..ticket.len() {
        assert!(
            !offers(at(NOW), &pqmote_testkit::flipped(&ticket, 8 * index + index % 8)),
            "{index}"
        );
    }
    assert!(!offers(at(NOW), &ticket[..ticket.len() - 3]));
}

#[test]
fn neither_a_ticket_nor_its_successors_outlive_a_week_or_the_certificate() {
    // rustls gives a ticket one day. The certificates end with the year.
    let end_of_year = Duration::from_secs(1_924_992_000);
    let server = server_config(&[HYBRID], true);
    for (start, resumptions) in [(NOW, 7), (end_of_year - 50 * HOUR, 2)] {
        let (_, mut ticket) = visit(at(start), &[], &server);
        assert!(!offers(at(start + 24 * HOUR), &ticket) && !offers(at(start - HOUR), &ticket));
        for day in 1..=resumptions {
            let kind;
            (kind, ticket) = visit(at(start + day * 23 * HOUR), &ticket, &server);
            assert_eq!(kind, Resumed);
        }
        assert!(!offers(at(start + (resumptions + 1) * 23 * HOUR), &ticket));
    }
}

fn new_ticket(lifetime: u32, ticket: &[u8]) -> Vec<u8> {
    message(
        4,
        &[&lifetime.to_be_bytes()[..], &[7; 4], &vector(1, b"nonce"), &vector(2, ticket), &[0, 0]]
            .concat(),
    )
}

#[test]
fn a_ticket_streams_into_its_buffer_or_says_why_not() {
    let give = |pair: &mut ClearPair, bytes: &[u8]| {
        pair.client.feed(&reframe(vec![protected(HANDSHAKE, bytes)], &[3, 900], 0), 100);
        pair.client.ticket().map(<[u8]>::len)
    };
    let (client, server) = keys::pinned();
    let configs = (client.with_ticket(vec![0; 9_105].leak()), server);
    let pair = &mut ClearPair::sized(configs, [4_000, 96, 0], ROOMY).settled();
    assert_eq!(give(pair, &new_ticket(0, b"no life")), Err(NoTicket::NotSent));
    assert_eq!(give(pair, &new_ticket(9, &[1; 9_001])), Err(NoTicket::TooLarge { needed: 9_106 }));
    assert_eq!(give(pair, &new_ticket(9, &[1; 9_000])), Ok(9_105));
    assert_eq!(give(pair, &new_ticket(9, &[1; 9_001])), Ok(9_105));
    assert_eq!(pair.client.status(), Ok(Status::Open));
    assert_eq!(give(pair, &new_ticket(9, b"")), Err(NoTicket::NotSent));
    assert_eq!(pair.client.status(), Err(Error::Malformed));
    assert_eq!(ClearPair::new(keys::pinned()).client.ticket(), Err(NoTicket::NotWanted));
}

#[test]
fn a_ticket_that_does_not_fit_the_hello_is_left_out() {
    let (client, server) = keys::pinned();
    let mut pair = ClearPair::new((client.with_ticket(restored(&[0; 5_000])), server)).settled();
    pair.client.feed(&protected(HANDSHAKE, &new_ticket(9, &[1; 4_500])).record(0), usize::MAX);
    for (len, hello_len) in [(7_000, 5_900..7_000), (4_352, 1_300..1_500)] {
        let (client, server) = keys::pinned();
        let configs = (client.with_ticket(restored(pair.client.ticket().unwrap())), server);
        let mut next = ClearPair::sized(configs, [FULL_RECORD_LEN, 9_000, len], ROOMY);
        assert!(hello_len.contains(&next.client.outgoing().len()));
        next.settled().exchange_data(1);
    }
}

/// Gives a client the buffer, and returns its hello. It is then dropped.
fn hello_with(buffer: &mut [u8]) -> Vec<u8> {
    let [receive, send] = &mut [[0; 3_000]; 2];
    let (mut key, chain) = (CLIENT.key.expanded_key(), [CLIENT.certificate]);
    let config = ClientConfig::x509(CA.anchors(), HOST, NOW + HOUR)
        .with_identity(Identity::x509(&mut key, &chain));
    let rng = &mut SeededRng::new(0);
    let mut client = <Client>::new(config.with_ticket(buffer), Buffers::shared(receive, send), rng);
    client.outgoing()[5..].to_vec()
}

#[test]
fn the_stored_ticket_is_offered_once_with_a_binder_under_its_secret() {
    let stored = fixture::read("v1/tls.ticket");
    let mut buffer = stored.clone();
    let hello = hello_with(&mut buffer);
    assert_eq!(buffer[SECRET], [0; 48]);
    assert!(hello_with(&mut buffer).len() < hello.len());

    // RFC 8446, sections 4.2.11.2 and 7.1.
    let hmac = |key: &[u8], data: &[u8]| {
        Hmac::<Sha256>::new_from_slice(key).unwrap().chain_update(data).finalize().into_bytes()
    };
    let expand = |secret: &[u8], label: &str, context: &[u8]| {
        hmac(
            secret,
            &[
                &[0, 32][..],
                &vector(1, format!("tls13 {label}").as_bytes()),
                &vector(1, context),
                &[1],
            ]
            .concat(),
        )
    };
    let binder_key =
        expand(&hmac(&[0; 32], &stored[SECRET][..32]), "res binder", &Sha256::digest([]));
    let (bound, binders) = hello.split_at(hello.len() - 35);
    assert_eq!(binders[3..], *hmac(&expand(&binder_key, "finished", &[]), &Sha256::digest(bound)));
    let age_add = u32::from_be_bytes(stored[91..95].try_into().unwrap());
    assert_eq!(bound[bound.len() - 4..], age_add.wrapping_add(3_600_000).to_be_bytes());
}
