//! One connection to the broker. This is all of the sensor's use of TLS.

use embedded_io_async::{Read, Write};
use minimq::{ConfigBuilder, Publication, QoS, Session};
use pqmote::tls::io::AsyncStream;
use pqmote::tls::{
    Anchors, Buffers, Client, ClientConfig, FULL_RECORD_LEN, Identity, Negotiated, Scheme,
};

use crate::factory::Device;
use crate::host;

const BROKER_NAME: &str = "server.example";

/// It panics on any error. Your firmware would wait, and try again.
pub async fn publish(
    socket: impl Read + Write,
    device: &Device,
    ticket: &mut [u8],
    reading: &str,
) -> Negotiated {
    let (cas, chain, mut key) = ([device.ca.bytes()], [device.certificate.bytes()], device.key());
    let (receive, send) = (&mut [0; FULL_RECORD_LEN], &mut [0; 1024]);
    let config =
        ClientConfig::x509(Anchors::new(&cas, &[Scheme::ML_DSA_44]), BROKER_NAME, host::now())
            .with_identity(Identity::x509(&mut key, &chain))
            .with_alpn(&["mqtt"])
            .with_ticket(ticket);
    let mut client: Client = Client::new(config, Buffers::shared(receive, send), &mut host::Rng);
    let mut stream = AsyncStream::new(&mut client, socket);
    stream.handshake().await.expect("a handshake");
    let agreed = stream.connection().negotiated().expect("it is done");

    // The broker's ticket comes in with its first answer.
    let [incoming, outgoing] = &mut [[0; 256]; 2];
    let mqtt = ConfigBuilder::new(minimq::Buffers::new(incoming, outgoing)).client_id("sensor-17");
    let mut session = Session::new(mqtt.expect("a valid id"));
    let mut broker = session.connect(&mut stream).await.expect("the broker accepts us");
    let publication = Publication::text("sensors/17/celsius", reading).qos(QoS::AtLeastOnce);
    broker.publish(publication).await.expect("it is sent");
    while !broker.session().is_publish_quiescent() {
        broker.poll().await.expect("the broker acknowledges it");
    }
    broker.disconnect().await.expect("it is sent");
    // The reading has arrived, even if the broker has already hung up.
    _ = stream.close().await;
    agreed
}
