//! The command works on the files that earlier releases stored. `stored` pins what it writes.

use std::fs;
use std::path::Path;

use pqmote_testkit::fixture;

use crate::export::sign_on_device;
use crate::sandbox::Sandbox;

fn copy_files(from: &str, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(fixture::path(from)).unwrap().map(Result::unwrap) {
        fs::write(to.join(entry.file_name()), fs::read(entry.path()).unwrap()).unwrap();
    }
}

/// The machine that made the fixtures.
fn version_1() -> Sandbox {
    let s = Sandbox::new();
    copy_files("v1/command", &s.path(""));
    copy_files("v1/ledger", &s.state().join("ledger"));
    s
}

/// `NAME.sig` is the signature that `NAME.key` makes next.
#[track_caller]
fn signs_as_recorded(s: &Sandbox, name: &str, public: &str) {
    let said = s.ok(&format!("sign --key {name}.key fw"));
    assert!(!said.contains("cache") && !said.contains("ledger"), "{name}: {said}");
    assert!(s.read("fw.sig") == s.read(&format!("{name}.sig")), "{name}");
    s.ok(&format!("verify --pub {public}.pub fw"));
}

#[test]
fn an_lms_key_and_its_split_part_sign_on_with_their_caches() {
    let s = version_1();
    for (name, next, end) in [("lms", 34, 800), ("lms-part", 801, 900)] {
        let share = ["next_index", "end_index"].map(|it| s.number(&format!("{name}.key"), it));
        assert_eq!(share, [next, end]);
        signs_as_recorded(&s, name, "lms");
    }
}

#[test]
fn the_ledger_still_knows_an_old_copy_and_what_was_given_away() {
    let s = version_1();
    s.refuses("sign --key lms-backup.key fw", "old copy");
    s.ok("key advance --key lms-backup.key");
    assert_eq!(s.read("lms-backup.key"), s.read("lms.key"));
}

/// A fixture is a copy wherever it lies, so its keys need adopting. It keeps all that it knew.
#[test]
fn a_ledger_of_version_2_still_knows_what_was_used_and_given_away() {
    let s = version_1();
    copy_files("v2/ledger", &s.state().join("ledger"));
    s.refuses("sign --key lms.key fw", "ledger is a copy");
    s.refuses("key advance --key lms-backup.key --to 33", "every one below 34 is used");
    s.refuses("key advance --key lms-backup.key --to 801", "split off");
    s.refuses("key adopt --key lms-part.key --unused", "has reached 801");
    s.ok("key advance --key lms-backup.key --to 34");
    assert_eq!(s.read("lms-backup.key"), s.read("lms.key"));
    signs_as_recorded(&s, "lms", "lms");
}

#[test]
fn a_key_of_each_hash_and_form_signs_as_recorded() {
    let s = version_1();
    let mut hashes = vec!["sha256-192", "shake256", "shake256-192"];
    if cfg!(feature = "lms-non-standard") {
        hashes.extend(["sha3-256", "ascon-hash256"]);
    }
    for (name, hash) in hashes.into_iter().map(|hash| (hash, hash)).chain([("bare", "sha256")]) {
        assert_eq!(s.info(&format!("{name}.key"))["hash"], hash);
        signs_as_recorded(&s, name, name);
    }
}

#[test]
fn a_stopped_keygen_resumes_from_its_checkpoint() {
    let s = version_1();
    let said = s.ok("keygen --out stopped --levels 10/4");
    assert!(said.contains("building what the cache") && !said.contains("rebuilt"), "{said}");
    assert_eq!(s.read("stopped.pub"), s.read("finished.pub"));
}

#[test]
fn a_devices_files_are_read() {
    let s = version_1();
    let indices = ["first_index", "end_index"].map(|it| s.number("device.record", it));
    assert_eq!((indices, s.number("device.tree", "uncached_height")), ([900, 1024], 0));
    s.copy("lms.pub", "k.pub");
    // The top tree is there. Left are the lower one, and five leaves of its successor.
    assert_eq!(sign_on_device(&s, "device", 0), (900, 124, 32 + 5));
}

#[test]
fn each_stateless_key_signs_for_its_public_key() {
    let s = version_1();
    let mut names = vec!["ml-dsa-44", "ml-dsa-65", "ml-dsa-87", "falcon-512", "falcon-1024"];
    names.extend(["ed25519", "p256"]);
    if cfg!(feature = "research") {
        names.extend(["walnut-single-braid", "walnut-nist1-128", "walnut-nist1-256"]);
    }
    for name in names {
        assert_eq!(s.info(&format!("{name}.key"))["algorithm"], name);
        s.ok(&format!("verify --pub {name}.pub fw --sig {name}.sig --alg {name}"));
        s.ok(&format!("sign --key {name}.key fw --force"));
        s.ok(&format!("verify --pub {name}.pub fw --alg {name}"));
    }
}

#[test]
fn an_envelope_verifies_under_each_of_its_keys() {
    let s = version_1();
    for key in ["lms", "ml-dsa-44", "falcon-512", "ed25519", "p256"] {
        s.ok(&format!("suit verify fw.suit --pub {key}.pub --image fw"));
    }
}

#[test]
fn encrypted_keys_of_version_2_sign_and_resume() {
    let s = Sandbox::new().with("PQMOTE_PASSPHRASE", "fixture \u{e9}");
    copy_files("v2/command", &s.path(""));
    s.ok("key adopt --key lms.key --unused");
    signs_as_recorded(&s, "lms", "lms");
    for name in ["falcon-512", "ml-dsa-44"] {
        s.ok(&format!("sign --key {name}.key fw --force"));
        s.ok(&format!("verify --pub {name}.pub fw"));
    }
    s.says(0, "keygen --out stopped --levels 10/4", "resuming");
    assert_eq!(s.read("stopped.pub"), s.read("finished.pub"));
    assert_eq!(s.info("stopped.key")["encrypted"], true);
}

#[test]
fn an_encrypted_release_of_version_2_decrypts() {
    let s = Sandbox::new();
    copy_files("v2/command", &s.path(""));
    s.ok("suit decrypt encrypted.suit --key ml-kem-768.key --payload encrypted.enc --out image");
    assert_eq!(s.read("image"), s.read("fw"));
    assert_eq!(s.info("ml-kem-768.key")["key_id"], s.info("ml-kem-768.pub")["key_id"]);
}

#[test]
fn slh_dsa_and_an_mcuboot_image_of_version_2_open() {
    let s = Sandbox::new();
    copy_files("v2/command", &s.path(""));
    let name = "slh-dsa-sha2-128s";
    s.ok(&format!("verify --pub {name}.pub fw --sig {name}.sig"));
    assert_eq!(
        s.info(&format!("{name}.key"))["public_key"],
        s.info(&format!("{name}.pub"))["public_key"]
    );
    for key in ["mcuboot-lms", "mcuboot-ml-dsa", name] {
        s.ok(&format!("mcuboot verify mcuboot.bin --pub {key}.pub"));
    }
}
