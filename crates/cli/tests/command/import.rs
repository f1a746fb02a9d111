//! `key import`.

use pqmote::hash::Sha256;
use pqmote_testkit::lms::{TestKey, params};

use crate::sandbox::Sandbox;

fn library_key() -> TestKey<Sha256> {
    TestKey::from_seed(Sha256, params(&[(5, 4), (5, 2)]), [0x1D; 16], vec![0x5E; 32])
}

pub fn prv(index: u64) -> Vec<u8> {
    let levels = [0x53, 0x52, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF];
    [&index.to_be_bytes()[..], &levels, &[0x5E; 32], &[0x1D; 16]].concat()
}

/// Holds `k.prv`, at index 70, and `k.pub`.
pub fn with_cisco_key() -> Sandbox {
    let s = Sandbox::new();
    s.write("k.prv", prv(70));
    s.write("k.pub", library_key().public_key());
    s
}

#[test]
fn an_imported_key_goes_on_where_it_stood_and_the_old_file_is_dead() {
    let s = with_cisco_key();
    s.refuses("sign --key k.prv fw", "pqmote key import");
    s.ok("key import k.prv");
    assert_eq!(s.listing(), ["fw", "k.cache", "k.key", "k.prv", "k.pub"]);
    assert_eq!((s.read("k.prv"), s.is_private("k.key")), (vec![0xFF; 64], true));
    assert_eq!(s.read("k.pub"), library_key().public_key());
    assert_eq!(s.sign("k.key"), 70);
    assert_eq!(s.read("fw.sig"), library_key().sign_at(70, &s.read("fw")));
    s.refuses("key import k.prv --out again", "imported already");

    s.write("backup.prv", prv(65));
    s.says(0, "key import backup.prv --pub k.pub --out again", "old copy");
    s.refuses("sign --key again.key fw", "ledger is at 71");
}

#[test]
fn a_file_that_is_not_the_key_is_left_alone() {
    let s = with_cisco_key();
    let changed = |at: usize, byte| {
        let mut file = prv(70);
        file[at] = byte;
        file
    };
    for (file, cause) in [
        (prv(70)[..48].into(), "before June 2019"),
        (prv(70)[..63].into(), "it has 63 bytes"),
        (prv(1024), "past the key's last signature"),
        (changed(8, 0x45), "no SHA-256 parameter set"),
        (changed(11, 0x52), "no SHA-256 parameter set"),
        (changed(8, 0x54), "their parameters differ"),
        (changed(10, 0x52), "their parameters differ"),
        (changed(20, 0), "its seed gives another key"),
        (changed(60, 0), "their identifiers differ"),
        (s.read("k.pub"), "is a public key"),
    ] {
        s.write("k.prv", &file);
        s.refuses("key import k.prv", cause);
        assert_eq!(s.read("k.prv"), file);
    }
    s.write("k.prv", prv(70));
    s.refuses("key import k.prv --pub missing", "needs its public key");
    s.write("k.key", "something else");
    s.refuses("key import k.prv", "k.key exists");
    assert_eq!(s.read("k.prv"), prv(70));
}

#[test]
fn a_stopped_import_does_not_undo_what_the_old_file_signed_since() {
    let s = with_cisco_key();
    s.ok("key import k.prv --out first");
    s.forget();
    s.copy("first.key", "k.key.import");
    s.refuses("key import k.prv", "used up");
    s.write("k.prv", prv(90));
    s.ok("key import k.prv");
    assert_eq!(s.sign("k.key"), 90);
}
