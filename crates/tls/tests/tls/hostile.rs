//! Each wrong message ends the connection with the alert that RFC 8446 gives for it.

use pqmote_kex::Error::{LowOrderPoint, Unreduced, WrongLength};
use pqmote_tls::Error::{
    BadFinished, BadRecordTag, BadSignature, Certificate, IllegalParameter, KeyShare, Malformed,
    MessageTooLarge, MissingExtension, NoProgress, RecordOverflow, UnexpectedMessage,
    UnsolicitedExtension, UnsupportedVersion,
};
use pqmote_tls::{Alert, CertificateError, Error, FULL_RECORD_LEN, Status};

use crate::keys;
use crate::meddler::*;
use crate::support::{End, ROOMY, assert_refused};

const VERSIONS: u16 = 43;
const KEY_SHARE: u16 = 51;

/// Places in the server's flight, when it asks for a certificate.
const HELLO: usize = 0;
const EXTENSIONS: usize = 2;
const REQUEST: usize = 3;
const CERTIFICATE: usize = 4;
const VERIFY: usize = 5;
const FINISHED: usize = 6;

type Edit = fn(&mut Vec<Item>);
type Closure<'a> = &'a dyn Fn(&mut Vec<Item>);

fn alert_for(error: Error) -> Alert {
    Alert::new(match error {
        UnexpectedMessage | NoProgress => 10,
        BadRecordTag => 20,
        RecordOverflow => 22,
        Certificate(CertificateError::WrongType) => 43,
        IllegalParameter | KeyShare(_) | MessageTooLarge { .. } => 47,
        Malformed => 50,
        BadSignature | BadFinished => 51,
        UnsupportedVersion => 70,
        MissingExtension => 109,
        UnsolicitedExtension => 110,
        other => panic!("{other:?}"),
    })
}

#[track_caller]
fn check(flight: usize, cases: &[(Error, Edit)]) {
    for (number, &(error, edit)) in cases.iter().enumerate() {
        println!("case {number}");
        let pair = meddle(keys::mutual_pinned(), flight, &edit);
        match flight {
            1 => pair.assert_client_refused(error, alert_for(error)),
            _ => pair.assert_server_refused(error, alert_for(error)),
        }
    }
}

/// The key share, which is the end of a hello, from `len` bytes before that end.
fn tail(hello: &mut Item, len: usize) -> &mut [u8] {
    let start = hello.bytes.len() - len;
    &mut hello.bytes[start..]
}

fn edit_body(item: &mut Item, edit: impl FnOnce(&mut Vec<u8>)) {
    let mut body = item.bytes[4..].to_vec();
    edit(&mut body);
    item.bytes = message(item.bytes[0], &body);
}

#[test]
fn client_hellos() {
    check(
        0,
        &[
            (KeyShare(LowOrderPoint), |f| tail(&mut f[0], 32).fill(0)),
            (KeyShare(Unreduced), |f| tail(&mut f[0], 1_216)[..3].fill(0xFF)),
            (KeyShare(WrongLength { expected: 1_216, actual: 1 }), |f| {
                f[0].set(KEY_SHARE, &[0, 5, 0x11, 0xEC, 0, 1, 9]);
            }),
            (IllegalParameter, |f| {
                f[0].set(KEY_SHARE, &vector(2, &[0x11, 0xEC, 0, 1, 9].repeat(2)))
            }),
            (UnsupportedVersion, |f| f[0].remove(VERSIONS)),
            (UnsupportedVersion, |f| f[0].set(VERSIONS, &[2, 3, 3])),
            (UnsupportedVersion, |f| edit_body(&mut f[0], |body| body.truncate(73))),
            (MissingExtension, |f| f[0].remove(KEY_SHARE)),
            (MissingExtension, |f| f[0].remove(10)),
            (MissingExtension, |f| f[0].remove(13)),
            (IllegalParameter, |f| {
                f[0].remove(28);
                f[0].set(1, &[5]);
            }),
            (IllegalParameter, |f| f[0].set(28, &[0, 63])),
            (IllegalParameter, |f| f[0].edit_extensions(|all| all.push(all[0].clone()))),
            (IllegalParameter, |f| f[0].bytes[76] = 1),
            (Malformed, |f| f[0].set(10, &[0, 1, 9])),
            (Malformed, |f| edit_body(&mut f[0], |body| body.push(0))),
            (Malformed, |f| edit_body(&mut f[0], |body| body.truncate(500))),
            (MessageTooLarge { needed: 32 + 0xFF_FFFF }, |f| f[0].bytes[1..4].fill(0xFF)),
            (UnexpectedMessage, |f| f[0].bytes[0] = 2),
            (UnexpectedMessage, |f| f[0].bytes.push(20)),
            (UnexpectedMessage, |f| f.insert(0, plain(CHANGE_CIPHER_SPEC, &[1]))),
            (UnexpectedMessage, |f| f.insert(0, plain(HANDSHAKE, &[]))),
            (UnexpectedMessage, |f| f.insert(0, protected(DATA, b"early"))),
            (RecordOverflow, |f| f[0].bytes.resize((1 << 14) + 1, 0)),
        ],
    );
}

#[test]
fn server_hellos() {
    check(
        1,
        &[
            (KeyShare(LowOrderPoint), |f| tail(&mut f[HELLO], 32).fill(0)),
            (KeyShare(WrongLength { expected: 1_120, actual: 1 }), |f| {
                f[HELLO].set(KEY_SHARE, &[0x11, 0xEC, 0, 1, 9]);
            }),
            (IllegalParameter, |f| {
                f[HELLO].set(KEY_SHARE, &[&[0, 0x1D, 0, 32], &[9; 32][..]].concat())
            }),
            (MissingExtension, |f| f[HELLO].remove(KEY_SHARE)),
            (UnsupportedVersion, |f| f[HELLO].remove(VERSIONS)),
            (IllegalParameter, |f| f[HELLO].set(VERSIONS, &[3, 3])),
            // The session ID, the suite and the compression.
            (IllegalParameter, |f| f[HELLO].bytes[39] ^= 1),
            (IllegalParameter, |f| f[HELLO].bytes[72] ^= 1),
            (IllegalParameter, |f| f[HELLO].bytes[73] = 1),
            (UnsolicitedExtension, |f| f[HELLO].set(41, &[0, 0])),
            (IllegalParameter, |f| f[HELLO].set(10, &[])),
            (IllegalParameter, |f| f[HELLO].set(44, &[0, 1, 9])),
            (UnexpectedMessage, |f| {
                let next = f.remove(EXTENSIONS);
                f[HELLO].bytes.extend(next.bytes);
            }),
        ],
    );
}

#[test]
fn the_rest_of_a_servers_flight() {
    check(
        1,
        &[
            (UnexpectedMessage, |f| f[EXTENSIONS].is_protected = false),
            (UnsolicitedExtension, |f| f[EXTENSIONS].set(0, &[])),
            (UnsolicitedExtension, |f| {
                f[EXTENSIONS].remove(28);
                f[EXTENSIONS].set(1, &[1]);
            }),
            (IllegalParameter, |f| f[EXTENSIONS].set(1, &[1])),
            (IllegalParameter, |f| f[EXTENSIONS].set(28, &[0, 63])),
            (UnsolicitedExtension, |f| f[EXTENSIONS].set(16, &[0, 2, 1, b'a'])),
            (UnsolicitedExtension, |f| f[EXTENSIONS].set(42, &[])),
            (IllegalParameter, |f| f[EXTENSIONS].set(KEY_SHARE, &[])),
            (Certificate(CertificateError::WrongType), |f| f[EXTENSIONS].remove(20)),
            (IllegalParameter, |f| f[EXTENSIONS].set(19, &[0])),
            (IllegalParameter, |f| f[EXTENSIONS].set(20, &[0])),
            (UnexpectedMessage, |f| f.insert(EXTENSIONS, plain(ALERT, &[2, 48]))),
            (UnexpectedMessage, |f| f.insert(FINISHED, plain(ALERT, &[2, 48]))),
            (NoProgress, |f| _ = f.splice(1..1, vec![plain(CHANGE_CIPHER_SPEC, &[1]); 32])),
            (MissingExtension, |f| f[REQUEST].remove(13)),
            (IllegalParameter, |f| f[REQUEST].edit_extensions(|all| all.push(all[0].clone()))),
            (Malformed, |f| f[REQUEST].set(13, &[0, 0])),
            (Malformed, |f| f[REQUEST].set(13, &[0, 3, 9, 4, 0])),
            (Malformed, |f| f[REQUEST].set(13, &[0, 4, 9, 4])),
            (Malformed, |f| f[REQUEST].bytes = message(13, &[])),
            (Malformed, |f| f[REQUEST].bytes = message(13, &[0, 0, 3, 0, 13, 0])),
            (Malformed, |f| f[REQUEST].bytes = message(13, &[0, 0, 5, 0, 47, 0, 2, 0])),
            (Malformed, |f| edit_body(&mut f[REQUEST], |body| body.push(0))),
            (IllegalParameter, |f| edit_body(&mut f[REQUEST], |body| _ = body.splice(..1, [1, 9]))),
            (Malformed, |f| f[CERTIFICATE].bytes = message(11, &[0; 4])),
            (MessageTooLarge { needed: 40_001 }, |f| {
                f[CERTIFICATE].bytes = vec![11, 0, 0x9C, 0x21]
            }),
            (IllegalParameter, |f| f[VERIFY].bytes[5] = 5),
            (BadSignature, |f| f[VERIFY].bytes[100] ^= 1),
            (BadSignature, |f| f[VERIFY].bytes = message(15, &[9, 4, 0, 0])),
            (BadFinished, |f| f[FINISHED].bytes[35] ^= 1),
            (Malformed, |f| f[FINISHED].bytes = message(20, &[])),
            (UnexpectedMessage, |f| f[FINISHED].bytes.extend(message(4, &[]))),
            (UnexpectedMessage, |f| f.insert(FINISHED, protected(DATA, b"early"))),
            (UnexpectedMessage, |f| f.insert(FINISHED, protected(HANDSHAKE, &message(24, &[0])))),
            (UnexpectedMessage, |f| f.insert(FINISHED, protected(HANDSHAKE, &message(4, &[])))),
            (UnexpectedMessage, |f| f[1].is_protected = true),
            (UnexpectedMessage, |f| f[1].bytes = vec![2]),
            (UnexpectedMessage, |f| {
                let rest = protected(HANDSHAKE, &f[VERIFY].bytes.split_off(9));
                f.splice(FINISHED..FINISHED, [plain(CHANGE_CIPHER_SPEC, &[1]), rest]);
            }),
        ],
    );
}

#[test]
fn a_clients_second_flight() {
    check(
        2,
        &[
            (BadSignature, |f| f[2].bytes[100] ^= 1),
            (BadFinished, |f| f[3].bytes[4] ^= 1),
            (UnexpectedMessage, |f| _ = f.drain(1..3)),
            (UnexpectedMessage, |f| f.insert(2, plain(ALERT, &[2, 48]))),
            (UnexpectedMessage, |f| f.insert(3, protected(DATA, b"early"))),
        ],
    );
}

#[test]
fn no_message_can_be_dropped_repeated_or_moved() {
    let alert = Alert::UNEXPECTED_MESSAGE;
    for at in [EXTENSIONS, CERTIFICATE, VERIFY] {
        let edits: [Closure<'_>; 3] =
            [&|f| _ = f.remove(at), &|f| f.insert(at, f[at].clone()), &|f| f.swap(at, at + 1)];
        for edit in edits {
            meddle(keys::mutual_pinned(), 1, edit).assert_client_refused(UnexpectedMessage, alert);
            if at != EXTENSIONS {
                // Padded, the client's flight has its messages in the same places.
                let padded = |f: &mut Vec<Item>| {
                    f.splice(..0, vec![plain(CHANGE_CIPHER_SPEC, &[1]); 3]);
                    edit(f);
                };
                meddle(keys::mutual_pinned(), 2, &padded)
                    .assert_server_refused(UnexpectedMessage, alert);
            }
        }
    }
}

#[test]
fn retries() {
    let cases: [(usize, Error, Edit); 8] = [
        (1, IllegalParameter, |f| f[0].remove(KEY_SHARE)),
        (1, IllegalParameter, |f| f[0].set(KEY_SHARE, &[0x11, 0xEC])),
        (1, IllegalParameter, |f| f[0].set(KEY_SHARE, &[2, 2])),
        (1, Malformed, |f| f[0].set(44, &[0, 0])),
        (2, IllegalParameter, |f| f[1].set(KEY_SHARE, &[0, 0])),
        (2, IllegalParameter, |f| f[1].set(42, &[])),
        (2, IllegalParameter, |f| f[1].set(28, &[2, 0])),
        (3, UnexpectedMessage, |f| f[0].set(KEY_SHARE, &[2, 0])),
    ];
    for (flight, error, edit) in cases {
        let (mut client, mut retry) = (ClearPair::new(keys::pinned()).client, Vec::new());
        let mut server = retrying_server(keys::pinned());
        intercept(&mut client, &mut server, &mut |number, mut items| {
            match number {
                1 => retry = items.clone(),
                3 if flight == 3 => items = retry.clone(),
                _ => {}
            }
            if number == flight {
                edit(&mut items);
            }
            encode(&items)
        });
        match flight {
            2 => assert_refused(&server, error, &client, alert_for(error)),
            _ => assert_refused(&client, error, &server, alert_for(error)),
        }
    }
}

#[test]
fn records_after_the_handshake() {
    let update = |body: &[u8]| protected(HANDSHAKE, &message(24, body)).record(0);
    let cases = [
        (IllegalParameter, update(&[2])),
        (Malformed, update(&[0, 0])),
        (UnexpectedMessage, protected(HANDSHAKE, &message(24, &[0]).repeat(2)).record(0)),
        (UnexpectedMessage, encode(&[protected(HANDSHAKE, &[24, 0]), protected(DATA, b"x")])),
        (UnexpectedMessage, protected(HANDSHAKE, &message(4, &[0; 13])).record(0)),
        (UnexpectedMessage, protected(HANDSHAKE, &message(1, &[])).record(0)),
        (UnexpectedMessage, protected(HANDSHAKE, &[]).record(0)),
        (UnexpectedMessage, plain(CHANGE_CIPHER_SPEC, &[1]).record(0)),
        (UnexpectedMessage, protected(0, &[]).record(5)),
        (UnexpectedMessage, protected(24, b"heartbeat").record(0)),
        (UnexpectedMessage, plain(ALERT, &[1, 0]).record(0)),
        (UnexpectedMessage, plain(ALERT, &[1, 0, 0]).record(0)),
        (Malformed, protected(ALERT, &[1, 0, 1, 0]).record(0)),
        (BadRecordTag, plain(DATA, &[]).record(0)),
        (BadRecordTag, plain(DATA, &[1; 40]).record(0)),
        (RecordOverflow, protected(DATA, &[1; (1 << 14) + 1]).record(0)),
        (RecordOverflow, protected(DATA, &[1; 1 << 14]).record(1)),
    ];
    for (error, records) in cases {
        let mut pair = ClearPair::new(keys::pinned()).settled();
        assert_eq!(pair.server.feed(&records, usize::MAX), b"");
        pair.settled().assert_server_refused(error, alert_for(error));
    }
}

#[test]
fn a_negotiated_limit_binds_the_peer() {
    for (len, padding) in [(512, 0), (1, 511)] {
        let sizes = [534, FULL_RECORD_LEN, 4_000];
        let mut pair = ClearPair::sized(keys::pinned(), sizes, ROOMY).settled();
        assert_eq!(
            pair.client.feed(&protected(DATA, &vec![1; len]).record(padding), usize::MAX).len(),
            len
        );
        pair.client.feed(&protected(DATA, &vec![1; len + 1]).record(padding), usize::MAX);
        pair.settled()
            .assert_client_refused(Error::RecordTooLarge { needed: 535 }, Alert::RECORD_OVERFLOW);
    }
}

#[test]
fn records_without_data_are_limited() {
    let messages = [message(4, &[0; 13]), message(24, &[0])].map(|it| protected(HANDSHAKE, &it));
    for item in [protected(DATA, &[]), protected(ALERT, &[1, 90])].into_iter().chain(messages) {
        let mut pair = ClearPair::new(keys::pinned()).settled();
        for _ in 0..2 {
            pair.exchange_data(1);
            pair.client.feed(&item.record(0).repeat(32), usize::MAX);
        }
        assert_eq!(pair.client.status(), Ok(Status::Open));
        pair.client.feed(&item.record(0), usize::MAX);
        pair.settled().assert_client_refused(NoProgress, Alert::UNEXPECTED_MESSAGE);
    }
}

#[test]
fn an_alert_is_fatal_whatever_its_level() {
    let mut pair = ClearPair::new(keys::pinned()).settled();
    pair.client.feed(&protected(ALERT, &[1, 200]).record(0), 1);
    assert_eq!(
        (pair.client.status(), pair.client.drain()),
        (Err(Error::Alert(Alert::new(200))), vec![])
    );
}
