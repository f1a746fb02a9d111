//! Files in each stored format, built from the tables in `docs/formats.md`. They must always open.

use std::fs;

use pqmote::hash::Sha256;
use pqmote_testkit::lms::{TestKey, params};
use sha2::Digest;

use crate::sandbox::Sandbox;

fn record(magic: &str, version: u16, body: &[&[u8]]) -> Vec<u8> {
    let content = [magic.as_bytes(), b"\0", &version.to_be_bytes(), &body.concat()].concat();
    [&content[..], &sha2::Sha256::digest(&content)].concat()
}

fn share(first: u64, next: u64, end: u64) -> Vec<u8> {
    [first, next, end].map(u64::to_be_bytes).concat()
}

fn library_key() -> TestKey<Sha256> {
    TestKey::from_seed(Sha256, params(&[(5, 4), (5, 2)]), [1; 16], vec![2; 32])
}

fn secret() -> Vec<u8> {
    [&[0, 0, 2, 5, 4, 5, 2][..], &[1; 16], &[2; 32]].concat()
}

fn key_file(version: u16, share: &[u8]) -> Vec<u8> {
    record("pqmote-key", version, &[&[1], &secret(), share, &library_key().public_key()])
}

#[test]
fn version_1_of_the_key_file_and_the_ledger() {
    let s = Sandbox::new();
    let public = library_key().public_key();
    let fingerprint = sha2::Sha256::digest(&public[4..]);
    let ledger = |next| {
        record("pqmote-ledger", 1, &[&fingerprint, &share(0, next, 900), &share(900, 903, 1024)])
    };
    s.write("k.pub", &public);
    s.write("k.key", key_file(1, &share(0, 33, 1024)));
    fs::create_dir_all(s.state().join("ledger")).unwrap();
    fs::write(s.state().join("ledger").join(hex::encode(fingerprint)), ledger(40)).unwrap();

    s.ok("key advance --key k.key");
    assert_eq!(s.sign("k.key"), 40);
    assert_eq!(s.read("fw.sig"), library_key().sign_at(40, &s.read("fw")));
    assert_eq!(s.read("k.key"), key_file(1, &share(0, 41, 900)));
    assert_eq!(fs::read(s.ledger()).unwrap(), ledger(41));
}

#[test]
fn version_1_of_a_stopped_keygen_and_its_cache() {
    let s = Sandbox::new();
    s.write("k.key.partial", record("pqmote-key", 1, &[&[0], &secret()]));
    s.ok("keygen --out k --levels 5/4,5/2");
    assert_eq!(s.read("k.key"), key_file(1, &share(0, 0, 1024)));
    // The MAC covers the rest of its section, so any change to the cache's format shows in it.
    let mac = "6e11ab660b00246636ba97858d11671b66ca6fa34ced9c5e18ff85453bd67c66";
    assert_eq!(hex::encode(&s.read("k.cache")[..40]), format!("{mac}0102050400000004"));
}

#[test]
fn a_newer_version_is_not_called_damaged() {
    let s = Sandbox::with_key("5/1");
    s.write("newer.key", key_file(2, &share(0, 0, 1024)));
    s.refuses("sign --key newer.key fw", "needs a newer pqmote");
    fs::write(s.ledger(), record("pqmote-ledger", 2, &[])).unwrap();
    s.refuses("sign --key k.key fw", "needs a newer pqmote");
}
