//! Messages and records in every shape that is allowed.

use pqmote_tls::{Alert, Error, FULL_RECORD_LEN, Status};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::keys;
use crate::meddler::*;
use crate::support::{End, ROOMY, settle};

/// Joins neighbouring messages, and cuts them again at `lengths`, over and over.
pub fn reframe(items: Vec<Item>, lengths: &[usize], padding: usize) -> Vec<u8> {
    let (mut lengths, mut records) = (lengths.iter().cycle(), Vec::new());
    for run in items.chunk_by(|a, b| (a.kind, a.is_protected) == (b.kind, b.is_protected)) {
        let joined: Vec<u8> = run.iter().flat_map(|item| item.bytes.clone()).collect();
        let mut rest = &joined[..];
        while !rest.is_empty() {
            let piece = rest.split_off(..rest.len().min(*lengths.next().unwrap())).unwrap();
            records.extend(Item { bytes: piece.into(), ..run[0].clone() }.record(padding));
        }
    }
    records
}

fn survives(lengths: &[usize], padding: usize) {
    let mut pair = ClearPair::new(keys::mutual_x509());
    intercept(&mut pair.client, &mut pair.server, &mut |_, items| reframe(items, lengths, padding));
    pair.exchange_data(1);
}

#[test]
fn messages_may_be_cut_at_every_offset_or_joined() {
    for len in [1, 2, 3, 5, 1 << 14] {
        survives(&[len], 0);
    }
}

#[test]
fn input_may_come_a_byte_at_a_time() {
    let mut pair = <crate::support::Pair>::new(keys::mutual_x509());
    settle(&mut pair.client, &mut pair.server, 1);
    assert_eq!(pair.server.feed(&pair.client.seal(&[7; 20_000]), 1), [7; 20_000]);
}

proptest! {
    #![proptest_config(pqmote_testkit::seeded(12))]

    #[test]
    fn messages_may_be_cut_anywhere(lengths in vec(1..3_000_usize, 1..8), padding in 0..40_usize) {
        survives(&lengths, padding);
    }

    /// Every byte of every message is covered by a signature or a Finished.
    #[test]
    fn no_altered_handshake_completes(
        flight in 0..3_usize,
        item: prop::sample::Index,
        byte: prop::sample::Index,
        flip in 1..=255_u8,
    ) {
        let pair = meddle(keys::mutual_pinned(), flight, &|items| {
            *byte.get_mut(&mut item.get_mut(items).bytes) ^= flip;
        });
        prop_assert_ne!(pair.server.status(), Ok(Status::Open));
    }
}

#[test]
fn change_cipher_spec_is_sent_once_and_never_needed() {
    let count = |items: &[Item]| items.iter().filter(|it| it.kind == CHANGE_CIPHER_SPEC).count();
    let (mut pair, mut counts) = (ClearPair::new(keys::pinned()), Vec::new());
    intercept(&mut pair.client, &mut pair.server, &mut |_, mut items| {
        counts.push(count(&items));
        items.retain(|item| item.kind != CHANGE_CIPHER_SPEC);
        encode(&items)
    });
    pair.exchange_data(1);
    assert_eq!(counts, [0, 1, 1, 0, 0, 0]);

    let (mut pair, mut counts) = (ClearPair::new(keys::pinned()), Vec::new());
    let mut server = retrying_server(keys::pinned());
    intercept(&mut pair.client, &mut server, &mut |_, items| {
        counts.push(count(&items));
        encode(&items)
    });
    assert_eq!((server.status(), &counts[..]), (Ok(Status::Open), &[0, 1, 1, 0, 0, 0][..]));

    meddle(keys::pinned(), 1, &|items| items.insert(4, plain(CHANGE_CIPHER_SPEC, &[1])))
        .exchange_data(1);
}

#[test]
fn tickets_of_any_size_and_empty_records_are_ignored() {
    let mut pair = ClearPair::sized(keys::pinned(), [FULL_RECORD_LEN, 64, 2_500], ROOMY).settled();
    let tickets = [9, 30_000].map(|len| protected(HANDSHAKE, &message(4, &vec![1; len])));
    let rest = encode(&[protected(DATA, &[]), protected(ALERT, &[1, 90]), protected(DATA, b"x")]);
    assert_eq!(pair.client.feed(&[reframe(tickets.into(), &[7_000], 0), rest].concat(), 100), b"x");
    assert_eq!(pair.client.status(), Ok(Status::Open));
}

#[test]
fn unknown_extensions_in_a_request_are_ignored() {
    let mut pair = ClearPair::new(keys::mutual_pinned());
    let mut hello = decode(&pair.client.drain());
    hello[0].edit_extensions(|all| all.insert(0, (0x7A7A, vec![1; 300])));
    pair.server.feed(&encode(&hello), usize::MAX);
    let mut flight = decode(&pair.server.drain());
    flight[3].set(0x7A7A, &[1]);
    pair.client.feed(&encode(&flight), usize::MAX);
    // Both sides have gone on, as far as the signature that covers the edits.
    pair.settled().assert_client_refused(Error::BadSignature, Alert::DECRYPT_ERROR);
}

#[test]
fn a_retry_for_a_cookie_changes_nothing_else() {
    let mut pair = ClearPair::new(keys::pinned());
    let (first, mut server) = (pair.client.drain(), retrying_server(keys::pinned()));
    server.feed(&first, usize::MAX);
    let (mut retry, cookie) = (decode(&server.drain()), vector(2, &[0xC0; 700]));
    retry[0].remove(51);
    retry[0].set(44, &cookie);
    pair.client.feed(&encode(&retry), usize::MAX);

    let mut second = decode(&pair.client.drain()).remove(1);
    second.edit_extensions(|all| assert!(all.contains(&(44, cookie))));
    second.remove(44);
    assert_eq!([second], &decode(&first)[..]);
}
