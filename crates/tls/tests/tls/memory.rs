//! Short records, shared buffers, and messages that need no room.

use pqmote_testkit::seeded;
use pqmote_testkit::x509::{NOW, Usage};
use pqmote_tls::*;
use proptest::collection::vec;
use proptest::prelude::*;
use rustls::HandshakeKind;

use crate::framing::reframe;
use crate::keys::{self, CA, CLIENT, HOST, SERVER};
use crate::meddler::{ClearPair, DATA, HANDSHAKE, intercept, protected};
use crate::provider::HYBRID;
use crate::support::{End, Pair, ROOMY, buffers, leak};
use crate::with_rustls::{server_config, talk, their_server};

#[test]
fn each_side_gets_records_that_fit_it() {
    for (ours, theirs) in
        [(534, FULL_RECORD_LEN), (FULL_RECORD_LEN, 1_045), (2_070, 700), (16_405, 20_000)]
    {
        let sizes = [ours, theirs].map(|len| [len, FULL_RECORD_LEN, 7_000]);
        let mut pair = <Pair>::sized(keys::mutual_x509(), sizes[0], sizes[1]).settled();
        pair.exchange_data(20_000);
        let first_len =
            |records: Vec<u8>| 5 + usize::from(u16::from_be_bytes([records[3], records[4]]));
        assert_eq!(first_len(pair.server.seal(&[0; 20_000])), ours);
        assert_eq!(first_len(pair.client.seal(&[0; 20_000])), theirs.min(FULL_RECORD_LEN));
        assert_eq!(
            pair.client.negotiated().unwrap().max_fragment_len,
            Some(ours.min(theirs) - RECORD_OVERHEAD)
        );
    }
}

#[test]
fn a_record_that_outgrows_the_buffer_is_named() {
    let mut pair = ClearPair::sized(keys::x509(), ROOMY, [1_000, 64, 4_000]).settled();
    pair.server.feed(&protected(DATA, &[0; 1_001 - RECORD_OVERHEAD]).record(0), usize::MAX);
    pair.settled()
        .assert_server_refused(Error::RecordTooLarge { needed: 1_001 }, Alert::RECORD_OVERFLOW);
}

#[test]
fn a_shared_buffer_of_one_record_takes_full_records() {
    // A server keeps its client's certificate too.
    let needed = FULL_RECORD_LEN + CLIENT.certificate.len();
    let with = |len| {
        <Pair>::sized(
            keys::mutual_x509(),
            [FULL_RECORD_LEN, FULL_RECORD_LEN + 32, 0],
            [len, FULL_RECORD_LEN + 32, 0],
        )
        .settled()
    };
    with(needed - 1)
        .assert_server_refused(Error::RecordTooLarge { needed }, Alert::RECORD_OVERFLOW);
    let mut pair = with(needed);
    pair.client.update_keys().unwrap();
    pair.exchange_data(40_000);
    assert_eq!(pair.client.negotiated().unwrap().max_fragment_len, None);
    assert_eq!(pair.server.client(), Some(Peer::Certificate(CLIENT.certificate)));
}

fn in_full_records(mut records: &[u8]) -> Vec<u8> {
    let (mut plain, mut messages) = (Vec::new(), Vec::new());
    while let &[kind, _, _, high, low, ..] = records {
        let record = records.split_off(..5 + usize::from(u16::from_be_bytes([high, low]))).unwrap();
        match kind {
            DATA => messages.extend(&record[5..record.len() - 17]),
            _ => plain.extend(record),
        }
    }
    plain.extend(messages.chunks(1 << 14).flat_map(|chunk| protected(HANDSHAKE, chunk).record(0)));
    plain
}

#[test]
fn a_shared_buffer_grows_by_its_errors_until_a_long_chain_fits() {
    let mut issuers = vec![CA.issue(10, "1", Usage::Ca)];
    for (seed, name) in (11..).zip(["2", "3", "4"]) {
        issuers.push(issuers.last().unwrap().issue(seed, name, Usage::Ca));
    }
    let leaf = issuers[3].certify(&SERVER.template);
    let chain: Vec<_> = [leaf].into_iter().chain(issuers.iter().map(|it| it.certificate)).collect();
    let mut len = FULL_RECORD_LEN;
    loop {
        let client = ClientConfig::x509(CA.anchors().with_max_intermediates(4), HOST, NOW);
        let mut pair = ClearPair::sized(
            (client, ServerConfig::new(SERVER.with_chain(&chain))),
            [len, 2_000, 0],
            ROOMY,
        );
        // As rustls does, the server fills each record.
        pair.server.feed(&pair.client.drain(), usize::MAX);
        pair.client.feed(&in_full_records(&pair.server.drain()), usize::MAX);
        let mut pair = pair.settled();
        match pair.client.status() {
            Err(Error::RecordTooLarge { needed } | Error::MessageTooLarge { needed })
                if needed > len =>
            {
                len = needed
            }
            _ => break pair.exchange_data(1),
        }
    }
    let flight = chain.concat().len() + 2_420;
    assert!((flight..flight + 200).contains(&len), "{len}");
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn shared_buffers_take_messages_cut_anywhere(lengths in vec(1..6_000_usize, 1..8), padding in 0..40_usize) {
        let mut pair = ClearPair::sized(keys::mutual_x509(), [FULL_RECORD_LEN, 5_000, 0], [21_000, 5_000, 0]);
        intercept(&mut pair.client, &mut pair.server, &mut |_, items| reframe(items, &lengths, padding));
        pair.exchange_data(100);
        prop_assert_eq!(pair.server.client(), Some(Peer::Certificate(CLIENT.certificate)));
    }
}

#[test]
fn a_request_that_lists_every_ca_takes_no_room() {
    let mut config = server_config(&[HYBRID], false);
    let provider = crate::provider::with_groups(&[HYBRID]);
    let mut roots = rustls::RootCertStore::empty();
    roots.add(CA.certificate.into()).unwrap();
    let names = (0..300).map(|_| vec![0x30; 150].into());
    let verifier =
        rustls::server::WebPkiClientVerifier::builder_with_provider(roots.into(), provider.clone());
    let verifier = verifier.add_root_hint_subjects(names).build().unwrap();
    let builder =
        rustls::ServerConfig::builder_with_details(provider, config.time_provider.clone());
    let builder =
        builder.with_safe_default_protocol_versions().unwrap().with_client_cert_verifier(verifier);
    config = builder.with_cert_resolver(config.cert_resolver);

    for sizes in [[FULL_RECORD_LEN, 64, 4_352], [FULL_RECORD_LEN + 4_096, 96, 0]] {
        let rng = &mut pqmote_testkit::SeededRng::new(0);
        let client = leak(<Client>::new(keys::mutual_x509().0, buffers(sizes), rng));
        assert_eq!(
            talk(client, their_server(config.clone()), 2),
            (Ok(()), Ok(HandshakeKind::Full))
        );
        assert!(client.negotiated().unwrap().client_was_asked);
    }
}
