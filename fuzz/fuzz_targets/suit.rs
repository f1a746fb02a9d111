//! SUIT envelopes, past authentication too: nothing panics, nothing is written for another device,
//! and no image is invoked unless the envelope holds its digest.
//!
//! | First byte | The rest |
//! | --- | --- |
//! | even | a whole envelope |
//! | odd | a manifest, which is put in an envelope with its digest, a signature and a payload |
//!
//! The trusted key accepts every signature.

#![no_main]

use libfuzzer_sys::fuzz_target;
use pqmote_core::hash::{Digest, Hash, Hasher, Sha256};
use pqmote_sig::{Context, StreamingVerifier, Verification, Verifier, VerifyError};
use pqmote_suit::{
    Algorithm, Component, Identity, Payload, Policy, RamSlot, Sign1, Storage, TrustStore,
    TrustedKey,
};

const DEVICE: Identity = Identity::named("arm.com", "suit");
const KEYS: [TrustedKey<'_>; 1] = [TrustedKey::from_verifier(Algorithm::MlDsa44, b"key1", &Anyone)];
/// The seeds describe this image.
const IMAGE: [u8; 300] = [7; 300];

struct Anyone;

impl Verifier for Anyone {
    fn verify_with_context(&self, _: &[u8], _: &[u8], _: Context<'_>) -> Result<(), VerifyError> {
        Ok(())
    }
}

impl StreamingVerifier for Anyone {
    type Verification<'a> = Self;

    fn begin_with_context(&self, _: &[u8], _: Context<'_>) -> Result<Self, VerifyError> {
        Ok(Self)
    }
}

impl Verification for Anyone {
    type Error = VerifyError;

    fn update(&mut self, _: &[u8]) {}

    fn finish(&mut self) -> Result<(), VerifyError> {
        Ok(())
    }
}

fuzz_target!(|input: &[u8]| match input {
    [mode, manifest @ ..] if mode % 2 == 1 => check(&seal(manifest)),
    [_, envelope @ ..] => {
        _ = Sign1::parse(envelope).map(|it| (it.key_id(), it.verify(&KEYS[0])));
        check(envelope);
    }
    [] => {}
});

fn sha256(bytes: &[u8]) -> Digest {
    let (mut hasher, mut digest) = (Sha256.hasher(), Digest::default());
    hasher.update(bytes).and_then(|()| hasher.finish(&mut digest)).unwrap();
    digest
}

fn wrap(bytes: &[u8]) -> Vec<u8> {
    let head = match (bytes.len() as u16).to_be_bytes() {
        [0, len @ ..24] => vec![0x40 + len],
        [0, len] => vec![0x58, len],
        [high, low] => vec![0x59, high, low],
    };
    [&head, bytes].concat()
}

fn seal(manifest: &[u8]) -> Vec<u8> {
    let manifest = wrap(manifest);
    let digest = wrap(&[&b"\x82\x2F"[..], &wrap(&sha256(&manifest))].concat());
    let signature = wrap(b"\xD2\x84\x44\xA1\x01\x38\x2F\xA0\xF6\x40");
    let authentication = wrap(&[&b"\x82"[..], &digest, &signature].concat());
    [&b"\xD8\x6B\xA3\x02"[..], &authentication, b"\x03", &manifest, b"\x61#", &wrap(&IMAGE)]
        .concat()
}

fn storage([a, b]: &mut [[u8; 512]; 2]) -> impl Storage {
    (Component::main(RamSlot(a)), Component::new(&[&[1]], RamSlot(b)).with_slot_index(1))
}

fn check(envelope: &[u8]) {
    let Ok(manifest) = TrustStore::new(&KEYS, Policy::ANY).authenticate(envelope) else { return };
    let contains = |part: &[u8]| envelope.windows(part.len()).any(|window| window == part);
    assert!(contains(manifest.digest()) && (1..=8).contains(&manifest.components().count()));

    let mut memory = [[0; 512]; 2];
    let updated = manifest.update(&DEVICE, &mut storage(&mut memory), &mut Payload::new(&IMAGE));
    if updated.is_ok() || memory != [[0; 512]; 2] {
        assert!(contains(DEVICE.vendor()) && contains(DEVICE.class()));
    }
    let before = memory;
    _ = manifest.validate(&DEVICE, &mut storage(&mut memory));
    assert!(memory == before);

    let booted = manifest.boot(&DEVICE, &mut storage(&mut memory));
    if let Ok(invocation) = booted {
        let slot = &memory[usize::from(invocation.component.is(&[&[1]]))];
        assert!(contains(&sha256(&slot[..invocation.len as usize])));
    }
}
