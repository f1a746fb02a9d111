//! Our client and our server, given any bytes as the peer's. [`Setup`] describes the input, and
//! has the algorithms that let it past every tag, signature and Finished.

mod drive;
mod seeds;
mod streams;

use pqmote_testkit::tls::{OTHER_TRUST, Setup, ToyKey, X509, carry};
use pqmote_testkit::x509::NOW;
use pqmote_tls::{Negotiated, Status};
use x509_cert::Certificate;
use x509_cert::der::Decode;
use x509_cert::ext::pkix::KeyUsage;

/// A setting: the blocking and the async stream get the bytes too, and must deliver the same data.
const STREAMS: u8 = 8;
/// A setting for the client: the peer's bytes are only a certificate, which our server shows.
const ONLY_A_LEAF: u8 = 16;

const TICKET_LEN: usize = 300;

macro_rules! check {
    ($input:ident, $role:ident $(, $ticket:expr)?) => {{
        let Some((setup, step, bytes)) = Setup::split($input) else { return Default::default() };
        let (key, memory, chain, mut rest) = (&mut ToyKey, &mut setup.memory(), [&seeds::OWN_CERTIFICATE[..]], bytes);
        if setup.has(STREAMS) {
            let data = drive::drive(&mut setup.$role(key, &chain, $(&mut $ticket.clone(),)? memory), &mut { bytes }, step);
            assert_eq!(streams::blocking(&mut setup.$role(key, &chain, $(&mut $ticket.clone(),)? memory), bytes), data);
            assert_eq!(streams::asynch(&mut setup.$role(key, &chain, $(&mut $ticket.clone(),)? memory), bytes), data);
        }
        // What follows a clean end is a second connection, for which a client may have a ticket.
        [(); 2].map(|()| {
            let mut connection = setup.$role(key, &chain, $(&mut $ticket,)? memory);
            drive::drive(&mut connection, &mut rest, step);
            connection.negotiated()
        })
    }};
}

pub fn check_client(input: &[u8]) {
    match input {
        [settings, ..] if settings & ONLY_A_LEAF != 0 => _ = accepts_leaf(input),
        _ => _ = run_client(input),
    }
}

fn run_client(input: &[u8]) -> [Option<Negotiated>; 2] {
    let mut ticket = vec![0; TICKET_LEN];
    check!(input, client, ticket)
}

pub fn check_server(input: &[u8]) {
    run_server(input);
}

fn run_server(input: &[u8]) -> [Option<Negotiated>; 2] {
    check!(input, server)
}

/// Where `x509-cert` reads an accepted certificate, it finds it current and fit for signing.
fn accepts_leaf(input: &[u8]) -> bool {
    let Some((setup, _, leaf)) = Setup::split(input) else { return false };
    let ([client_key, server_key], [ours, theirs]) =
        (&mut [ToyKey, ToyKey], &mut [setup.memory(), setup.memory()]);
    let (chain, log) = ([leaf], &mut Vec::new());
    let client = &mut setup.client(client_key, &chain, &mut [], ours);
    let server = &mut setup.server(server_key, &chain, theirs);
    for _ in 0..2 {
        _ = carry(client, server, log).and_then(|()| carry(server, client, log));
    }

    let is_accepted =
        setup.has(X509) && !setup.has(OTHER_TRUST) && client.status() == Ok(Status::Open);
    if is_accepted && let Ok(certificate) = Certificate::from_der(leaf) {
        let content = certificate.tbs_certificate();
        let validity = content.validity();
        assert!(
            (validity.not_before.to_unix_duration()..=validity.not_after.to_unix_duration())
                .contains(&NOW)
        );
        if let Ok(Some((_, usage))) = content.get_extension::<KeyUsage>() {
            assert!(usage.digital_signature());
        }
    }
    is_accepted
}

pub fn client_seeds() -> Vec<Vec<u8>> {
    let leaves = seeds::leaves();
    assert_eq!(
        leaves.iter().map(|leaf| accepts_leaf(leaf)).collect::<Vec<_>>(),
        [true, true, false]
    );
    let (exchanges, resumption) = (seeds::exchanges(1), seeds::resumption());
    assert!(exchanges.iter().all(|seed| run_client(seed)[0].is_some()));
    assert!(run_client(&resumption)[1].is_some_and(|agreed| agreed.is_resumed));
    [exchanges, leaves, vec![resumption]].concat()
}

pub fn server_seeds() -> Vec<Vec<u8>> {
    let exchanges = seeds::exchanges(0);
    assert!(exchanges.iter().all(|seed| run_server(seed)[0].is_some()));
    exchanges
}
