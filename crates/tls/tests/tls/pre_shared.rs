//! External pre-shared keys. xtask runs them against OpenSSL.

use pqmote_testkit::SeededRng;
use pqmote_testkit::x509::NOW;
use pqmote_tls::group::{X25519, X25519MlKem768};
use pqmote_tls::suite::{Aes128Gcm, Aes256Gcm};
use pqmote_tls::*;

use crate::keys::{self, CA, CLIENT, Configs};
use crate::meddler::{Item, meddle};
use crate::support::{AllSuites, End, Pair, ROOMY, buffers, connect, exchange_data, leak, settle};

const KEYS: &[Psk<'_>] = &[
    Psk::new(b"first", &[1; 32]),
    Psk::new(b"second", &[2; 16]),
    Psk::new(b"third", &[3; 99]).for_sha384(),
];

fn configs(psk: Psk<'static>) -> Configs {
    (ClientConfig::pre_shared(leak(psk)), ServerConfig::pre_shared(&KEYS[..2]))
}

#[test]
fn a_key_picks_its_suite_and_names_its_client_also_after_a_retry() {
    for (index, suite) in [(1, SuiteId::AES_128_GCM), (2, SuiteId::AES_256_GCM)] {
        let rng = &mut SeededRng::new(0);
        let config = ClientConfig::pre_shared(&KEYS[index]);
        let mut client = Client::<(X25519, X25519MlKem768), AllSuites>::new(
            config,
            buffers([1_500, 96, 0]),
            rng,
        );
        let config = ServerConfig::pre_shared(KEYS);
        let mut server = Server::<X25519MlKem768, (Aes256Gcm, Aes128Gcm)>::new(
            config,
            buffers([3_000, 96, 0]),
            rng,
        );
        settle(&mut client, &mut server, 7);
        exchange_data(&mut client, &mut server, 5_000);
        assert_eq!(server.client(), Some(Peer::Psk(index)));
        for agreed in [client.negotiated().unwrap(), server.negotiated().unwrap()] {
            assert_eq!((agreed.suite, agreed.group), (suite, GroupId::X25519_ML_KEM_768));
            assert_eq!((agreed.peer_scheme, agreed.is_resumed), (None, false));
        }
    }
}

#[test]
fn a_server_refuses_whoever_lacks_a_key_with_one_alert() {
    let server = || configs(KEYS[0]).1;
    for (configs, error) in [
        (configs(Psk::new(b"first", &[2; 16])), Error::WrongPsk),
        (configs(Psk::new(b"fifth", &[1; 32])), Error::UnknownPsk),
        ((keys::mutual_x509().0, server()), Error::UnknownPsk),
    ] {
        let pair = connect(configs);
        pair.assert_server_refused(error, Alert::DECRYPT_ERROR);
        assert_eq!(pair.server.client(), None);
    }
}

#[test]
fn a_client_takes_no_certificate_in_place_of_its_key() {
    let with_schemes = |hello: &mut Vec<Item>| {
        hello[0].edit_extensions(|all| all.insert(0, (13, vec![0, 2, 9, 4])))
    };
    meddle((configs(KEYS[0]).0, keys::x509().1), 0, &with_schemes)
        .assert_client_refused(Error::UnknownPsk, Alert::DECRYPT_ERROR);
}

#[test]
fn a_hello_is_held_to_the_rules() {
    type Edit = fn(&mut Item);
    let cases: [(usize, Error, Edit); 9] = [
        (0, Error::WrongPsk, |hello| hello.bytes[10] ^= 1),
        (0, Error::WrongPsk, |hello| *hello.bytes.last_mut().unwrap() ^= 1),
        (0, Error::IllegalParameter, |hello| hello.set(0x7A7A, &[])),
        (0, Error::MissingExtension, |hello| hello.remove(45)),
        // Without a key exchange.
        (0, Error::UnknownPsk, |hello| hello.set(45, &[1, 0])),
        (0, Error::Malformed, |hello| hello.set(41, b"\0\x0B\0\x05first\0\0\0\0\0\0")),
        (1, Error::MissingExtension, |hello| hello.remove(51)),
        (1, Error::IllegalParameter, |hello| hello.set(41, &[0, 1])),
        (1, Error::UnknownPsk, |hello| hello.remove(41)),
    ];
    for (flight, error, edit) in cases {
        let pair = meddle(configs(KEYS[0]), flight, &|items| edit(&mut items[0]));
        assert_eq!([pair.server.status(), pair.client.status()][flight], Err(error));
    }
    let pair = meddle(keys::x509(), 1, &|items| items[0].set(41, &[0, 0]));
    assert_eq!(pair.client.status(), Err(Error::UnsolicitedExtension));
}

#[test]
fn a_weak_or_muddled_set_up_sends_nothing() {
    let good = || configs(KEYS[0]);
    for (client, cause) in [
        (configs(Psk::new(b"short", &[1; 15])).0, ConfigError::InvalidPsk),
        (configs(Psk::new(b"", &[1; 32])).0, ConfigError::InvalidPsk),
        (configs(KEYS[2]).0, ConfigError::InvalidPsk),
        (good().0.with_identity(CLIENT.x509()), ConfigError::PskStandsAlone),
        (good().0.with_ticket(&mut []), ConfigError::PskStandsAlone),
    ] {
        let mut client = <Pair>::new((client, good().1)).client;
        assert_eq!((client.status(), client.drain()), (Err(cause.into()), vec![]));
    }
    for (config, cause) in [
        (ServerConfig::pre_shared(&[]), ConfigError::NothingTrusted),
        (good().1.require_x509(CA.anchors(), NOW), ConfigError::InvalidIdentity),
    ] {
        assert_eq!(
            <Server>::new(config, buffers(ROOMY), &mut SeededRng::new(0)).status(),
            Err(cause.into())
        );
    }
}
