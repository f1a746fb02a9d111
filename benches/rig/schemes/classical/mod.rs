//! Ed25519, P-256 and X25519, which the hybrids use and the other schemes are compared with.

pub mod cases;
mod safety;

use pqmote::kex::X25519;
use pqmote::sig::{ed25519, p256};
use pqmote_checks::Scheme;
use pqmote_checks::digests::{exchange, key_pair, set};
use pqmote_checks::sizes::{CLASSICAL, ExchangeSizes, SignatureSizes};

pub const SCHEME: Scheme = Scheme {
    signatures: &[
        SignatureSizes::new(
            "Ed25519",
            CLASSICAL,
            [ed25519::PUBLIC_KEY_LEN, ed25519::SIGNATURE_LEN],
        )
        .for_updates("ed25519-verify", "--alg ed25519"),
        SignatureSizes::new("P-256", CLASSICAL, [p256::PUBLIC_KEY_LEN, p256::SIGNATURE_LEN])
            .for_updates("p256-verify", "--alg p256"),
    ],
    exchanges: &[ExchangeSizes::of::<X25519>("X25519", CLASSICAL)],
    cases: cases::CASES,
    digests: || {
        vec![
            set("ed25519", key_pair::<ed25519::SigningKey>()),
            set("p256", key_pair::<p256::SigningKey>()),
            set("x25519", exchange::<X25519>()),
        ]
    },
    dsp_self_test: Some("pqmote_bignum"),
    timing: safety::TIMING,
    memcheck: Some(safety::MEMCHECK),
    residue: safety::RESIDUE,
    no_panic: Some(safety::NO_PANIC),
    ..Scheme::EMPTY
};
