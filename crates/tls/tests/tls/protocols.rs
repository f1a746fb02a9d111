//! ALPN.

use pqmote_tls::io::StreamError;
use pqmote_tls::*;

use crate::keys::{self, CA};
use crate::meddler::meddle;
use crate::provider::HYBRID;
use crate::support::connect;
use crate::with_rustls::*;

fn configs(clients: &'static [&str], servers: &'static [&str]) -> keys::Configs {
    let (client, server) = keys::x509();
    (client.with_alpn(clients), server.with_alpn(servers))
}

#[test]
fn the_servers_order_wins_and_either_side_may_have_none() {
    for (clients, servers, agreed) in [
        (&["h2", "mqtt", "coap"][..], &["x", "mqtt", "h2", "coap"][..], Some("mqtt")),
        (&[], &["mqtt"], None),
        (&["mqtt"], &[], None),
    ] {
        let pair = connect(configs(clients, servers));
        assert_eq!(
            (pair.client.status(), pair.client.alpn(), pair.server.alpn()),
            (Ok(Status::Open), agreed, agreed)
        );
    }
    connect(configs(&["h2"], &["h2c"]))
        .assert_server_refused(Error::NoCommonProtocol, Alert::NO_APPLICATION_PROTOCOL);
}

#[test]
fn an_answer_is_one_name_that_was_offered() {
    for (answer, error) in
        [(&b"\0\x02\x01c"[..], Error::IllegalParameter), (b"\0\x04\x01a\x01b", Error::Malformed)]
    {
        let pair = meddle(configs(&["a", "b"], &["a"]), 1, &|flight| flight[2].set(16, answer));
        assert_eq!((pair.client.status(), pair.client.alpn()), (Err(error), None));
    }
    for offer in [&b"\0\0"[..], b"\0\x03\0\x01a"] {
        let pair = meddle(configs(&["a"], &["a"]), 0, &|flight| flight[0].set(16, offer));
        assert_eq!(pair.server.status(), Err(Error::Malformed));
    }
}

#[test]
fn rustls_agrees_in_both_roles() {
    let mut config = server_config(&[HYBRID], false);
    config.alpn_protocols = vec![b"mqtt".into()];
    let client = &mut our_client(configs(&["h2", "mqtt"], &[]).0);
    assert_eq!(
        (talk(client, their_server(config.clone()), 2).0, client.alpn()),
        (Ok(()), Some("mqtt"))
    );
    let refusal = StreamError::Tls(Error::Alert(Alert::NO_APPLICATION_PROTOCOL));
    assert_eq!(
        talk(&mut our_client(configs(&["h2"], &[]).0), their_server(config), 2).0,
        Err(refusal)
    );

    let mut config = client_config(&[HYBRID], &CA);
    config.alpn_protocols = vec![b"h2".into(), b"mqtt".into()];
    let server = &mut our_server(configs(&[], &["mqtt"]).1);
    assert_eq!((talk(server, their_client(config), 2).0, server.alpn()), (Ok(()), Some("mqtt")));
}
