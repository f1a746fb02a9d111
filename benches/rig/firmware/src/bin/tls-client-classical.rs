//! Benchmark: a TLS client with X25519, AES-128-GCM and Ed25519 certificates.

#![no_std]
#![no_main]

use pqmote::tls::Scheme;
use pqmote::tls::group::X25519;
use pqmote_firmware::tls::{Refusal, replay};

/// One certificate, with the same room for names and extensions as the post-quantum client has.
const HANDSHAKE_LEN: usize = 716;

fn connect(fields: &[&[u8]; 7]) -> Result<(), Refusal> {
    replay::<X25519, HANDSHAKE_LEN>(fields, &[Scheme::ED25519])
}

pqmote_firmware::program!(connect);
