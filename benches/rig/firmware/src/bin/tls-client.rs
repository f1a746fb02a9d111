//! Benchmark: a TLS client with X25519MLKEM768, AES-128-GCM and ML-DSA-44 certificates.

#![no_std]
#![no_main]

use pqmote::tls::Scheme;
use pqmote::tls::group::X25519MlKem768;
use pqmote_firmware::tls::{ML_DSA_44_HANDSHAKE_LEN, Refusal, replay};

fn connect(fields: &[&[u8]; 7]) -> Result<(), Refusal> {
    replay::<X25519MlKem768, ML_DSA_44_HANDSHAKE_LEN>(fields, &[Scheme::ML_DSA_44])
}

pqmote_firmware::program!(connect);
