//! A device's own request for a certificate.

use std::fs;

use anyhow::{Result, ensure};
use pqmote::mldsa::{MlDsa44, MlDsa65, MlDsa87, SeedKey};
use pqmote::sig::{KeyPair, ed25519, p256};
use pqmote_testkit::SeededRng;
use pqmote_tls::*;

use super::super::inputs::HOST;
use super::super::memory::Memory;
use super::authority::{AS_CA, issue};
use super::clients::serve;
use super::servers::Peers;

pub fn requests_get_certificates(peers: &Peers) -> Result<()> {
    issue(&peers.openssl, "root", "ML-DSA-65", None, AS_CA)?;
    enrol::<SeedKey<MlDsa44>>(peers)?;
    enrol::<SeedKey<MlDsa65>>(peers)?;
    enrol::<SeedKey<MlDsa87>>(peers)?;
    enrol::<ed25519::SigningKey>(peers)?;
    enrol::<p256::SigningKey>(peers)
}

/// The device then serves with the certificate, under the name that it asked for.
fn enrol<K: KeyPair + HandshakeKey + Send>(peers: &Peers) -> Result<()> {
    let (openssl, rng, out) = (&peers.openssl, &mut SeededRng::new(0), &mut [0; 8_000]);
    let mut key = K::generate(rng)?;
    let public = key.public_key().as_ref().to_vec();
    let mut request = SigningRequest::new("Capteur n° 17")
        .with_dns_name(HOST)
        .write(&mut key, &public, rng, out)?
        .to_vec();
    let issue = |request: &[u8]| {
        fs::write(openssl.path("device.csr"), request)?;
        openssl.run("x509 -req -inform der -in device.csr -CA root.crt -CAkey root.key -copy_extensions copy -outform der")
    };
    let chain = [&issue(&request)?[..]];
    // A letter of the name.
    request[24] ^= 1;
    ensure!(issue(&request).is_err(), "OpenSSL does not verify requests");

    let verifies = format!("-CAfile root.crt -verify_return_error -verify_hostname {HOST}");
    let client =
        |address| openssl.command(&format!("s_client -quiet -connect {address} {verifies}"));
    serve(
        ServerConfig::new(Identity::x509(&mut key, &chain)),
        &mut Memory::manual(),
        &client,
        |_| Ok(()),
    )
}
