//! Requests, as `x509-cert` reads them. xtask has OpenSSL verify them and issue certificates.

use pqmote_sig::{KeyPair, Verifier, ed25519, p256};
use pqmote_testkit::{FailingRng, SeededRng, seeded};
use pqmote_tls::{RequestError, SigningRequest};
use proptest::prelude::*;
use x509_cert::der::{Decode, Encode};
use x509_cert::request::CertReq;

use crate::keys::{CLIENT, SERVER};

proptest! {
    #![proptest_config(seeded(48))]

    // These lengths straddle the points where a header of DER grows.
    #[test]
    fn any_request_is_der_and_signed(name in "[a-zé]{1,64}", host in proptest::option::of("[a-z]{1,60}(\\.[a-z]{1,60}){0,2}"), seed: u64) {
        let (rng, mut request) = (&mut SeededRng::new(seed), SigningRequest::new(&name));
        if let Some(host) = &host {
            request = request.with_dns_name(host);
        }
        let (mut key, out) = (ed25519::SigningKey::generate(rng).unwrap(), &mut [0; 600]);
        let public = key.public_key();
        let der = request.write(&mut key, &public, rng, out).unwrap();
        let parsed = CertReq::from_der(der).unwrap();
        prop_assert_eq!(parsed.to_der().unwrap(), der);
        prop_assert_eq!(parsed.info.subject.to_string(), format!("CN={name}"));
        prop_assert_eq!(parsed.info.attributes.len(), usize::from(host.is_some()));
        let verifier = ed25519::SigningKey::verifying_key(parsed.info.public_key.subject_public_key.raw_bytes()).unwrap();
        prop_assert_eq!(verifier.verify(&parsed.info.to_der().unwrap(), parsed.signature.raw_bytes()), Ok(()));

        let mut key = p256::SigningKey::generate(rng).unwrap();
        let public = key.public_key();
        let room = public.len() + 72 + name.len() + host.as_ref().map_or(0, String::len) + 120;
        let der = request.write(&mut key, &public, rng, &mut out[..room.min(600)]).unwrap();
        prop_assert_eq!(CertReq::from_der(der).unwrap().to_der().unwrap(), der);
    }
}

#[test]
fn each_refusal_names_its_cause() {
    let write = |request: SigningRequest<'_>, public, len| {
        request
            .write(CLIENT.signer(), public, &mut SeededRng::new(0), &mut vec![0; len])
            .map(<[u8]>::len)
    };
    let (good, public) = (SigningRequest::new("sensor"), CLIENT.template.key);
    let Err(RequestError::BufferTooSmall { needed }) = write(good, public, 0) else { panic!() };
    assert_eq!(write(good, public, needed), Ok(needed));
    assert_eq!(write(good, public, needed - 1), Err(RequestError::BufferTooSmall { needed }));
    assert_eq!(write(good, SERVER.template.key, needed), Err(RequestError::KeyMismatch));
    for name in ["", "a\0b", "serial\n", &"a".repeat(65)] {
        assert_eq!(
            write(SigningRequest::new(name), public, 5_000),
            Err(RequestError::InvalidCommonName)
        );
    }
    for name in ["", "a..b", "a b", "a."] {
        assert_eq!(
            write(good.with_dns_name(name), public, 5_000),
            Err(RequestError::InvalidDnsName)
        );
    }
    let failed =
        good.write(CLIENT.signer(), public, &mut FailingRng::at_draw(0), &mut [0; 5_000]).map(drop);
    assert_eq!(failed, Err(RequestError::SigningFailed));
}
