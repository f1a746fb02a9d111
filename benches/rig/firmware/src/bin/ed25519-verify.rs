//! Benchmark: Ed25519 verification, from the encoded key.

#![no_std]
#![no_main]

use pqmote::sig::Verifier;
use pqmote::sig::ed25519::VerifyingKey;

pqmote_firmware::program!(|[key, message, signature]| {
    VerifyingKey::new(key)?.verify(message, signature)
});
