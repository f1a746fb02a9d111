//! Chains as they are in the field: self-signed, with odd issuers, and seen by a device with no clock.

use std::time::Duration;

use pqmote_testkit::x509::{NOW, Template, Usage, algorithm};
use pqmote_tls::CertificateError::*;
use pqmote_tls::*;

use crate::certificates::{certificate_message, show};
use crate::keys::{self, CA, CLIENT, HOST, OTHER_CA, Party, SERVER};
use crate::meddler::{ClearPair, decode, meddle};
use crate::support::{End, connect, leak};

const YEAR: Duration = Duration::from_secs(365 * 86_400);
const DIGITAL_SIGNATURE: u8 = 0x80;
const KEY_CERT_SIGN: u8 = 0x04;

#[test]
fn an_issuer_needs_key_cert_sign() {
    for (bits, is_allowed) in [(KEY_CERT_SIGN, true), (!KEY_CERT_SIGN, false)] {
        let issuer = CA.issue(40, "Issuer", Usage::CaWithKeyUsage(bits));
        let leaf = issuer.certify(&SERVER.template);
        let as_anchor =
            Anchors::new(leak([OTHER_CA.certificate, issuer.certificate]), &[Scheme::ML_DSA_44]);
        for (anchors, place) in [(CA.anchors(), Place::Peer(1)), (as_anchor, Place::Anchor(1))] {
            let mut pair = show(&[leaf, issuer.certificate], anchors, HOST);
            match is_allowed {
                true => pair.exchange_data(1),
                false => pair.assert_client_refused(MayNotIssue(place), Alert::BAD_CERTIFICATE),
            }
        }
    }
}

#[test]
fn an_anchor_is_held_to_its_own_limits() {
    let not_a_ca = Some(MayNotIssue(Place::Anchor(0)));
    for (usage, depth, refusal) in [
        (Usage::Server, 0, not_a_ca),
        (Usage::Any, 0, not_a_ca),
        (Usage::KeyUsage(KEY_CERT_SIGN), 1, None),
        (Usage::CaWithDepth(0), 0, None),
        (Usage::CaWithDepth(0), 1, Some(Unauthorized)),
        (Usage::CaWithDepth(1), 1, None),
        (Usage::CaOfClients, 0, Some(Unauthorized)),
    ] {
        let root = Party::new(49, "Root", usage, None);
        let issuer = root.issue(40, "Issuer", Usage::Ca);
        let chain = [[&root, &issuer][depth].certify(&SERVER.template), issuer.certificate];
        assert_eq!(
            show(&chain, root.anchors(), HOST).client.status().err(),
            refusal.map(Error::from)
        );
    }
}

#[test]
fn many_anchors_of_one_name_do_not_use_up_the_checks() {
    let namesakes = (60..66).map(|seed| Party::new(seed, "CA", Usage::Ca, None).certificate);
    let anchors = Anchors::new(
        Vec::from_iter(namesakes.chain([CA.certificate])).leak(),
        &[Scheme::ML_DSA_44],
    );
    show(&[SERVER.certificate, CA.certificate], anchors, HOST).exchange_data(1);
}

#[test]
fn the_path_is_found_in_any_order_and_past_a_namesake() {
    let (upper, namesake) = (CA.issue(41, "Upper", Usage::Ca), CA.issue(42, "Lower", Usage::Ca));
    let lower = upper.issue(43, "Lower", Usage::Ca);
    let leaf = lower.certify(&SERVER.template);
    let anchors = CA.anchors().with_max_intermediates(4);
    let [upper, namesake, lower] = [upper, namesake, lower].map(|it| it.certificate);
    show(&[leaf, CA.certificate, upper, namesake, lower], anchors, HOST).exchange_data(1);
    show(&[leaf, upper, namesake], anchors, HOST)
        .assert_client_refused(BadSignature, Alert::BAD_CERTIFICATE);
    for position in 0..3 {
        let mut chain = [leaf, lower, upper];
        let altered = chain[position].to_vec().leak();
        *altered.last_mut().unwrap() ^= 1;
        chain[position] = altered;
        show(&chain, anchors, HOST).assert_client_refused(BadSignature, Alert::BAD_CERTIFICATE);
    }
}

#[test]
fn a_signature_by_one_anchor_does_not_count_for_its_namesake() {
    let twin = Party::new(44, "CA", Usage::CaWithKeyUsage(DIGITAL_SIGNATURE), None);
    let issuer = CA.issue(45, "Issuer", Usage::Ca);
    let forged = OTHER_CA.certify(&SERVER.template);
    let anchors = Anchors::new(leak([CA.certificate, twin.certificate]), &[Scheme::ML_DSA_44]);
    show(&[forged, issuer.certificate], anchors, HOST)
        .assert_client_refused(UnknownCa, Alert::UNKNOWN_CA);
    show(&[twin.certify(&SERVER.template)], anchors, HOST)
        .assert_client_refused(MayNotIssue(Place::Anchor(1)), Alert::BAD_CERTIFICATE);
}

#[test]
fn a_certificate_may_be_its_own_anchor() {
    let with = |usage, host, now| {
        let party = Party::new(46, HOST, usage, None);
        connect((ClientConfig::x509(party.anchors(), host, now), ServerConfig::new(party.x509())))
    };
    for usage in [Usage::Ca, Usage::Any, Usage::Server, Usage::KeyUsage(DIGITAL_SIGNATURE)] {
        with(usage, "Device.Example.", NOW).exchange_data(1);
        with(usage, "other.example", NOW).assert_client_refused(WrongName, Alert::BAD_CERTIFICATE);
        with(usage, HOST, NOW + YEAR).assert_client_refused(Expired, Alert::CERTIFICATE_EXPIRED);
        with(usage, HOST, NOW - YEAR)
            .assert_client_refused(NotYetValid, Alert::CERTIFICATE_EXPIRED);
    }
    for usage in [Usage::Client, Usage::CaWithKeyUsage(KEY_CERT_SIGN)] {
        with(usage, HOST, NOW).assert_client_refused(Unauthorized, Alert::BAD_CERTIFICATE);
    }
    let (party, twin) =
        (Party::new(46, HOST, Usage::Server, None), Party::new(47, HOST, Usage::Server, None));
    connect((ClientConfig::x509(party.anchors(), HOST, NOW), ServerConfig::new(twin.x509())))
        .assert_client_refused(BadSignature, Alert::BAD_CERTIFICATE);
}

#[test]
fn a_name_only_in_the_cn_is_named() {
    let leaf = CA.certify(&Template { usage: Usage::Any, ..SERVER.template });
    show(&[leaf], CA.anchors(), HOST)
        .assert_client_refused(NameOnlyInCommonName, Alert::BAD_CERTIFICATE);
}

#[test]
fn a_missing_algorithm_is_named_with_its_certificate() {
    let classical = Template {
        subject: "Root",
        usage: Usage::Ca,
        algorithm: algorithm::ED25519,
        key: &[9; 32],
    };
    let issuer = CA.template.sign(&classical, |_| vec![0; 64]).leak();
    let anchors = Anchors::new(
        leak([&*classical.sign(&classical, |_| vec![0; 64]).leak()]),
        &[Scheme::ML_DSA_44],
    );
    let cause = MissingAlgorithm(Place::Peer(1), Algorithm::Ed25519);
    show(&[SERVER.certificate, issuer], anchors, HOST)
        .assert_client_refused(cause, Alert::UNSUPPORTED_CERTIFICATE);
    assert_eq!(
        cause.to_string(),
        "certificate 1 of the peer's chain needs `Scheme::ED25519` (feature `ed25519`)"
    );

    for (algorithm, named) in
        [(algorithm::ED25519, Algorithm::Ed25519), (&[6, 1, 0], Algorithm::Other)]
    {
        let leaf = CA.certify(&Template { algorithm, ..SERVER.template });
        meddle(keys::x509(), 1, &|flight| flight[3].bytes = certificate_message(leaf))
            .assert_client_refused(
                MissingAlgorithm(Place::Peer(0), named),
                Alert::UNSUPPORTED_CERTIFICATE,
            );
    }
}

#[test]
fn without_a_clock_only_what_had_expired_is_refused() {
    let issuer = CA.issue(48, "Issuer", Usage::Ca);
    let with = |issuers_years, leafs_years| {
        let certificate = CA.certify_for_years(issuers_years, &issuer.template);
        let chain = [issuer.certify_for_years(leafs_years, &SERVER.template), certificate];
        let client = ClientConfig::x509_ignoring_expiry_after(CA.anchors(), HOST, NOW);
        connect((client, ServerConfig::new(SERVER.with_chain(&chain))))
    };
    for (issuers, leafs) in
        [(20..=40, 30..=30), (20..=40, 35..=35), (33..=40, 35..=45), (36..=40, 31..=36)]
    {
        with(issuers, leafs).exchange_data(1);
    }
    for (issuers, leafs) in [(20..=40, 29..=29), (20..=29, 35..=35), (20..=33, 35..=35)] {
        with(issuers, leafs).assert_client_refused(Expired, Alert::CERTIFICATE_EXPIRED);
    }
    let [old, renewed] =
        [20..=29, 33..=40].map(|years| CA.certify_for_years(years, &issuer.template));
    let chain = [issuer.certify_for_years(25..=40, &SERVER.template), old, renewed];
    let client = ClientConfig::x509_ignoring_expiry_after(CA.anchors(), HOST, NOW);
    connect((client, ServerConfig::new(SERVER.with_chain(&chain)))).exchange_data(1);
    let (client, server) = keys::mutual_x509();
    connect((client, server.require_x509_ignoring_expiry_after(CA.anchors(), NOW - YEAR)))
        .exchange_data(1);
}

#[test]
fn a_key_is_pinned_inside_a_certificate() {
    let with = |pins, identity| {
        connect((
            ClientConfig::pinned_in_certificate(pins, "any.example"),
            ServerConfig::new(identity),
        ))
    };
    let chain = [SERVER.certificate, CA.certificate];
    with(SERVER.pins(), SERVER.with_chain(&chain)).exchange_data(1);
    with(CA.pins(), SERVER.with_chain(&chain))
        .assert_client_refused(NotPinned, Alert::BAD_CERTIFICATE);
    with(SERVER.pins(), CLIENT.posing_as(&chain))
        .assert_client_refused(Error::BadSignature, Alert::DECRYPT_ERROR);
}

#[test]
fn issuers_get_a_list_of_their_own_when_it_differs() {
    let lists = |schemes: &'static [Scheme]| {
        let anchors = Anchors::new(leak([CA.certificate]), schemes);
        let (client, server) = (ClientConfig::x509(anchors, HOST, NOW), keys::x509().1);
        let mut pair = ClearPair::new((client, server.require_x509(anchors, NOW)));
        let hello = pair.client.drain();
        pair.server.feed(&hello, usize::MAX);
        let [ours, theirs] = [decode(&hello).remove(0), decode(&pair.server.drain()).remove(3)]
            .map(|mut item| {
                let mut found = Vec::new();
                item.edit_extensions(|all| {
                    found.extend(all.drain(..).filter(|it| [13, 50].contains(&it.0)))
                });
                found
            });
        assert_eq!(ours, theirs);
        ours
    };
    let handshake = (13, vec![0, 2, 9, 4]);
    assert_eq!(lists(&[Scheme::ML_DSA_44]), std::slice::from_ref(&handshake));
    const MIXED: &[Scheme] = &[Scheme::ML_DSA_44, Scheme::P384.for_ca_only(), Scheme::P256_SHA384];
    assert_eq!(lists(MIXED), [handshake.clone(), (50, vec![0, 4, 9, 4, 5, 3])]);
    // LMS has no code point, so a list would rule it out.
    assert_eq!(lists(&[Scheme::ML_DSA_44, Scheme::P256_SHA384, Scheme::LMS]), [handshake]);
}
