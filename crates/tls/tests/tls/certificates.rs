//! Who is accepted, and who is not.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use pqmote_core::hash::{Bits192, Hash, Sha256, Shake256};
use pqmote_testkit::lms::{TestKey, params};
use pqmote_testkit::x509::{NOW, Template, Usage, algorithm};
use pqmote_tls::CertificateError::*;
use pqmote_tls::*;

use crate::keys::{self, CA, CLIENT, HOST, OTHER_CA, Party, SERVER};
use crate::meddler::{ClearPair, decode, encode, meddle, message, vector};
use crate::support::{End, Pair, connect, leak};

const YEAR: Duration = Duration::from_secs(365 * 86_400);

pub fn show(chain: &[&'static [u8]], anchors: Anchors<'static>, host: &'static str) -> Pair {
    connect((ClientConfig::x509(anchors, host, NOW), ServerConfig::new(SERVER.posing_as(chain))))
}

pub fn certificate_message(leaf: &[u8]) -> Vec<u8> {
    message(11, &[vec![0], vector(3, &[vector(3, leaf), vec![0, 0]].concat())].concat())
}

#[test]
fn dates_names_and_issuers_are_checked() {
    let anchors = CA.anchors();
    for (now, cause) in [(NOW + YEAR, Expired), (NOW - YEAR, NotYetValid)] {
        connect((ClientConfig::x509(anchors, HOST, now), keys::x509().1))
            .assert_client_refused(cause, Alert::CERTIFICATE_EXPIRED);
        let (client, server) = keys::mutual_x509();
        connect((client, server.require_x509(anchors, now)))
            .assert_server_refused(cause, Alert::CERTIFICATE_EXPIRED);
    }
    let namesake = Party::new(9, "CA", Usage::Ca, None);
    let cases = [
        (anchors, "other.example", WrongName, Alert::BAD_CERTIFICATE),
        (anchors, "192.0.2.1", WrongName, Alert::BAD_CERTIFICATE),
        (OTHER_CA.anchors(), HOST, UnknownCa, Alert::UNKNOWN_CA),
        (namesake.anchors(), HOST, BadSignature, Alert::BAD_CERTIFICATE),
    ];
    for (anchors, host, cause, alert) in cases {
        show(&[SERVER.certificate], anchors, host).assert_client_refused(cause, alert);
    }

    let several = leak([&namesake, &namesake, &namesake, &OTHER_CA, &CA].map(|ca| ca.certificate));
    let several = Anchors::new(several, &[Scheme::P256, Scheme::ML_DSA_44]);
    show(&[SERVER.certificate], several, "DEVICE.example.").exchange_data(1);
    let by_address = CA.certify(&Template { subject: "192.0.2.1", ..SERVER.template });
    show(&[by_address], anchors, "192.0.2.1").exchange_data(1);
}

#[test]
fn a_certificate_serves_only_its_purpose() {
    let for_a_client = CA.certify(&Template { usage: Usage::Client, ..SERVER.template });
    let for_a_ca = CA.certify(&Template { usage: Usage::Ca, ..SERVER.template });
    let by_a_leaf = CLIENT.certify(&SERVER.template);
    for chain in [&[for_a_client][..], &[by_a_leaf, CLIENT.certificate], &[for_a_ca]] {
        show(chain, CA.anchors(), HOST).assert_client_refused(Unauthorized, Alert::BAD_CERTIFICATE);
    }
    let (client, server) = keys::mutual_x509();
    connect((client.with_identity(SERVER.x509()), server))
        .assert_server_refused(Unauthorized, Alert::BAD_CERTIFICATE);
    meddle(keys::x509(), 1, &|flight| {
        flight[3].bytes = certificate_message(&SERVER.certificate[..900])
    })
    .assert_client_refused(Malformed, Alert::BAD_CERTIFICATE);
}

#[test]
fn a_chain_may_outgrow_a_record() {
    let mut issuers = vec![CA.issue(10, "1", Usage::Ca)];
    for (seed, name) in (11..).zip(["2", "3", "4", "5", "6", "7"]) {
        issuers.push(issuers.last().unwrap().issue(seed, name, Usage::Ca));
    }
    let chain = |depth: usize| {
        let above = issuers[..depth].iter().rev().map(|issuer| issuer.certificate);
        [issuers[depth - 1].certify(&SERVER.template)].into_iter().chain(above).collect::<Vec<_>>()
    };
    assert!(chain(6).concat().len() > 1 << 14);
    let at_most = |count| CA.anchors().with_max_intermediates(count);
    for (anchors, most) in [(at_most(1), 1), (CA.anchors(), 3), (at_most(6), 6)] {
        show(&chain(most), anchors, HOST).exchange_data(1);
        show(&chain(most + 1), anchors, HOST)
            .assert_client_refused(ChainTooLong, Alert::BAD_CERTIFICATE);
    }
    show(&chain(3)[..3], CA.anchors(), HOST).assert_client_refused(UnknownCa, Alert::UNKNOWN_CA);
}

/// The certificates of an HSS CA, of the server, and of a server with the CA's own key.
fn under_hss(hash: impl Hash) -> [&'static [u8]; 3] {
    let mut key = TestKey::new(hash, params(&[(5, 2), (5, 2)]), 0);
    let public = key.public_key();
    let ca = Template { subject: "HSS", usage: Usage::Ca, algorithm: algorithm::HSS, key: &public };
    let stateful = Template { subject: HOST, usage: Usage::Server, ..ca };
    [(0, ca), (1, SERVER.template), (2, stateful)]
        .map(|(leaf, subject)| &*subject.sign(&ca, |bytes| key.sign_at(leaf, bytes)).leak())
}

#[test]
fn hss_signs_certificates_and_no_handshake() {
    let trust = |ca, hss| Anchors::new(leak([ca]), leak([hss, Scheme::ML_DSA_44]));
    let [ca, leaf, stateful] = under_hss(Sha256);
    show(&[leaf], trust(ca, Scheme::LMS), HOST).exchange_data(1);
    show(&[leaf], trust(ca, Scheme::P256), HOST).assert_client_refused(
        MissingAlgorithm(Place::Peer(0), Algorithm::Lms),
        Alert::UNSUPPORTED_CERTIFICATE,
    );
    meddle((ClientConfig::x509(trust(ca, Scheme::LMS), HOST, NOW), keys::x509().1), 1, &|flight| {
        flight[3].bytes = certificate_message(stateful);
    })
    .assert_client_refused(UnsupportedScheme, Alert::UNSUPPORTED_CERTIFICATE);
    let others = [under_hss(Bits192(Sha256)), under_hss(Shake256), under_hss(Bits192(Shake256))];
    for [ca, leaf, _] in others.into_iter().chain([[ca, leaf, stateful]]) {
        show(&[leaf], trust(ca, Scheme::LMS_ANY_HASH), HOST).exchange_data(1);
        let altered = leaf.to_vec().leak();
        *altered.last_mut().unwrap() ^= 1;
        show(&[altered], trust(ca, Scheme::LMS_ANY_HASH), HOST)
            .assert_client_refused(BadSignature, Alert::BAD_CERTIFICATE);
    }
}

#[test]
fn a_wrong_pin_is_refused_by_either_side() {
    let key = SERVER.template.key;
    let near = [Pin::new(Scheme::ML_DSA_65, key), Pin::new(Scheme::ML_DSA_44, &key[..1_311])];
    for pins in [CLIENT.pins(), leak(near)] {
        connect((ClientConfig::pinned(pins), keys::pinned().1))
            .assert_client_refused(NotPinned, Alert::BAD_CERTIFICATE);
    }
    let (client, server) = keys::mutual_pinned();
    connect((client, server.require_pinned(CA.pins())))
        .assert_server_refused(NotPinned, Alert::BAD_CERTIFICATE);
}

#[test]
fn showing_a_key_is_not_having_it() {
    let server = ServerConfig::new(CLIENT.posing_as(&[SERVER.certificate]));
    connect((keys::x509().0, server))
        .assert_client_refused(Error::BadSignature, Alert::DECRYPT_ERROR);

    let (client, server) = keys::mutual_pinned();
    let impostor = Identity::raw_key(SERVER.unchecked_signer(), CLIENT.template.key);
    let pair = connect((client.with_identity(impostor), server));
    pair.assert_server_refused(Error::BadSignature, Alert::DECRYPT_ERROR);
    assert_eq!(pair.server.client(), None);
}

#[test]
fn a_client_without_a_fitting_identity_is_refused() {
    connect((keys::x509().0, keys::mutual_x509().1))
        .assert_server_refused(Missing, Alert::CERTIFICATE_REQUIRED);
    let (client, server) = keys::mutual_x509();
    let other_scheme = Anchors::new(leak([CA.certificate]), &[Scheme::ML_DSA_87]);
    connect((client, server.require_x509(other_scheme, NOW)))
        .assert_server_refused(Missing, Alert::CERTIFICATE_REQUIRED);
    let (client, server) = keys::mutual_x509();
    connect((client, server.require_x509(OTHER_CA.anchors(), NOW)))
        .assert_server_refused(UnknownCa, Alert::UNKNOWN_CA);
}

#[test]
fn a_maze_of_namesakes_gets_few_signature_checks() {
    static CHECKS: AtomicUsize = AtomicUsize::new(0);
    let counting = Scheme::new(SchemeId::ML_DSA_44, algorithm::ML_DSA_44, |_, _, _| {
        CHECKS.fetch_add(1, Relaxed);
        Err(pqmote_sig::FormatError::NotCanonical.into())
    });
    let namesakes = (20..26).map(|seed| Party::new(seed, "CA", Usage::Ca, None).certificate);
    let chain: Vec<_> = [SERVER.certificate].into_iter().chain(namesakes).collect();
    let anchors = Anchors::new(leak([CA.certificate; 3]), leak([counting]));
    show(&chain, anchors.with_max_intermediates(6), HOST)
        .assert_client_refused(ChainTooLong, Alert::BAD_CERTIFICATE);
    // None is made twice.
    assert_eq!(CHECKS.load(Relaxed), chain.len());
}

#[test]
fn key_usage_must_allow_signing_in_either_role() {
    let (digital_signature, key_encipherment) = (0x80, 0x20);
    let with = |bits| CA.issue(30, HOST, Usage::KeyUsage(bits));
    let (signer, other) = (with(digital_signature | key_encipherment), with(key_encipherment));
    let between = |client: &Party, server: &Party| {
        let server = ServerConfig::new(server.x509()).require_x509(CA.anchors(), NOW);
        connect((keys::x509().0.with_identity(client.x509()), server))
    };
    between(&signer, &signer).exchange_data(1);
    between(&signer, &other).assert_client_refused(Unauthorized, Alert::BAD_CERTIFICATE);
    between(&other, &signer).assert_server_refused(Unauthorized, Alert::BAD_CERTIFICATE);
}

#[test]
fn a_scheme_for_cas_signs_no_handshake() {
    let schemes = leak([Scheme::ML_DSA_44.for_ca_only(), Scheme::ML_DSA_65]);
    let anchors = Anchors::new(leak([CA.certificate]), schemes);
    show(&[SERVER.certificate], anchors, HOST)
        .assert_server_refused(Error::NoCommonScheme, Alert::HANDSHAKE_FAILURE);

    // A server that signs with it all the same. The name is checked after the CA's signature.
    for (host, cause) in [("other.example", WrongName), (HOST, UnsupportedScheme)] {
        let configs = (ClientConfig::x509(anchors, host, NOW), keys::x509().1);
        let mut pair = ClearPair::new(configs);
        let mut hello = decode(&pair.client.drain());
        hello[0].set(13, &[0, 2, 9, 4]);
        pair.server.feed(&encode(&hello), usize::MAX);
        assert_eq!(pair.settled().client.status(), Err(cause.into()));
    }
}
