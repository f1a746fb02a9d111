//! The command reads and writes what the tables in `docs/formats.md` say, and knows a newer version.

use std::fs;

use pqmote::hash::Sha256;
use pqmote_testkit::lms::{TestKey, params};
use sha2::Digest;

use crate::sandbox::Sandbox;

pub fn record(magic: &str, version: u16, body: &[&[u8]]) -> Vec<u8> {
    let content = [magic.as_bytes(), b"\0", &version.to_be_bytes(), &body.concat()].concat();
    [&content[..], &sha2::Sha256::digest(&content)].concat()
}

pub fn share(first: u64, next: u64, end: u64) -> Vec<u8> {
    [first, next, end].map(u64::to_be_bytes).concat()
}

pub fn library_key() -> TestKey<Sha256> {
    TestKey::from_seed(Sha256, params(&[(5, 4), (5, 2)]), [1; 16], vec![2; 32])
}

pub fn secret() -> Vec<u8> {
    [&[0, 0, 2, 5, 4, 5, 2][..], &[1; 16], &[2; 32]].concat()
}

pub fn key_file(version: u16, share: &[u8]) -> Vec<u8> {
    record("pqmote-key", version, &[&[1], &secret(), share, &library_key().public_key()])
}

fn fingerprint() -> Vec<u8> {
    sha2::Sha256::digest(&library_key().public_key()[4..]).to_vec()
}

/// A machine with `k.key`, which holds `held`, and a ledger of version 1 with these shares.
fn with_version_1_ledger(held: &[u8], shares: &[u8]) -> Sandbox {
    let (s, ledger) = (Sandbox::new(), record("pqmote-ledger", 1, &[&fingerprint(), shares]));
    s.write("k.pub", library_key().public_key());
    s.write("k.key", key_file(1, held));
    fs::create_dir_all(s.state().join("ledger")).unwrap();
    fs::write(s.state().join("ledger").join(hex::encode(fingerprint())), ledger).unwrap();
    s
}

#[test]
fn version_1_of_the_key_file_and_both_versions_of_the_ledger() {
    let shares = [share(0, 40, 900), share(900, 903, 1000), share(1000, 1000, 1024)].concat();
    let s = with_version_1_ledger(&share(0, 33, 1024), &shares);
    s.ok("key advance --key k.key");
    assert_eq!(s.sign("k.key"), 40);
    assert_eq!(s.read("fw.sig"), library_key().sign_at(40, &s.read("fw")));
    assert_eq!(s.read("k.key"), key_file(1, &share(0, 41, 900)));

    let (ledger, entry) = (fs::read(s.ledger()).unwrap(), |share, given_end: u64, is_adopted| {
        [share, given_end.to_be_bytes().into(), vec![is_adopted]].concat()
    });
    let identity = &ledger[48..72];
    #[cfg(unix)]
    {
        let number = std::os::unix::fs::MetadataExt::ino(&s.ledger().metadata().unwrap());
        assert_eq!(identity[..8], number.to_be_bytes());
    }
    let entries = [
        entry(share(0, 41, 900), 900, 1),
        entry(share(900, 903, 1000), 1024, 1),
        entry(share(1000, 1000, 1024), 1024, 0),
    ];
    let body = [&fingerprint(), identity, &[0; 4], &entries.concat()];
    assert_eq!(ledger, record("pqmote-ledger", 2, &body));

    s.write("used.key", key_file(1, &share(900, 903, 1000)));
    assert_eq!(s.sign("used.key"), 903);
    s.write("left.key", key_file(1, &share(1000, 1000, 1024)));
    s.refuses("sign --key left.key fw", "was split off on this machine");
}

#[test]
fn a_ledger_of_version_1_that_outgrew_its_reader_goes_on_and_shrinks() {
    let s = Sandbox::with_key("5/1,5/1,5/1,5/1");
    let (end, ledger) = ((1 << 20) - 50_000, fs::read(s.ledger()).unwrap());
    let parts = (end..1 << 20).flat_map(|first| share(first, first, first + 1));
    let shares: Vec<u8> = share(0, 0, end).into_iter().chain(parts).collect();
    fs::write(s.ledger(), record("pqmote-ledger", 1, &[&ledger[16..48], &shares])).unwrap();
    assert!(s.ledger().metadata().unwrap().len() > 1 << 20);

    s.refuses("sign --key k.key fw", &format!("from {end} on, which were split off"));
    s.ok("key advance --key k.key");
    s.says(0, "key split --key k.key --count 1 --out part", &format!("to {}", end - 1));
    assert_eq!(s.sign("k.key"), 0);
    assert_eq!(fs::read(s.ledger()).unwrap().len(), ledger.len());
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
fn a_newer_key_file_is_not_called_damaged_and_stays_as_it_is() {
    let s = Sandbox::new();
    s.write("k.pub", library_key().public_key());
    let unknown_hash = [&[1, 99][..], &secret()[1..], &share(0, 0, 1024)].concat();
    for newer in [
        key_file(3, &share(0, 0, 1024)),
        record("pqmote-key", 2, &[&[99], &[0; 200]]),
        record("pqmote-key", 1, &[&[99], &[0; 64]]),
        record("pqmote-key", 1, &[&unknown_hash]),
    ] {
        s.write("k.key", &newer);
        for command in ["sign --key k.key fw", "key advance --key k.key", "info k.key"] {
            s.refuses(command, "needs a newer pqmote");
        }
        s.refuses("keygen --out k", "never overwritten");
        s.write("p.key.partial", &newer);
        s.refuses("keygen --out p --levels 5/4,5/2", "needs a newer pqmote");
        assert_eq!(s.read("p.key.partial"), newer);
    }
}

#[test]
fn a_newer_ledger_stops_the_key_and_stays_as_it_is() {
    let (s, newer) = (Sandbox::with_key("5/1"), record("pqmote-ledger", 3, &[]));
    fs::write(s.ledger(), &newer).unwrap();
    for command in ["sign fw", "key advance", "key split --count 1 --out part"] {
        s.refuses(&format!("{command} --key k.key"), "needs a newer pqmote");
    }
    assert_eq!(fs::read(s.ledger()).unwrap(), newer);
}

#[test]
fn a_cache_of_another_version_is_named_and_rebuilt() {
    let s = Sandbox::with_key("5/1");
    let cache = s.read("k.cache");
    for other_len in [&[][..], &[0; 9]] {
        s.write("k.cache", [&cache[..32], &[2], &cache[33..], other_len].concat());
        s.says(0, "sign --key k.key fw", "in a newer format");
        assert_eq!(s.read("k.cache"), cache);
    }
}

#[test]
fn a_devices_files_of_a_newer_version_are_named() {
    let s = Sandbox::with_key("5/1");
    s.ok("key export --key k.key --all --out d");
    for (name, version_at) in [("d.record", 3), ("d.tree", 0)] {
        let mut newer = s.read(name);
        newer[version_at] = 2;
        s.write(name, newer);
        s.refuses(&format!("info {name}"), "unknown format version");
    }
}
