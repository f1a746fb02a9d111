//! `key audit`.

use std::fs;
#[cfg(unix)]
use std::os::unix::fs::symlink;

use pqmote::hash::Sha256;
use pqmote_testkit::lms::{TestKey, params};

use crate::sandbox::Sandbox;
use crate::suit::{CREATE, replaced};

#[cfg(unix)]
#[test]
fn a_reused_leaf_is_found_in_any_folder_and_encoding() {
    let s = Sandbox::new();
    let key = |number| TestKey::new(Sha256, params(&[(5, 2), (5, 2)]), number);
    fs::create_dir_all(s.path("old/v1")).unwrap();
    s.write("a.sig", key(0).sign_at(40, b"a"));
    // None of these is a reuse: a copy, a neighbour, and another key's signature at that index.
    s.write("copy.sig", key(0).sign_at(40, b"a"));
    s.write("b.sig", key(0).sign_at(41, b"b"));
    s.write("other.sig", key(1).sign_at(40, b"c"));
    s.write("far.sig", key(0).sign_at(900, b"e"));
    symlink("..", s.path("old/loop")).unwrap();
    s.write("huge.bin", vec![0; (1 << 20) + 1]);
    s.says(
        0,
        "key audit .",
        "5 signatures with `--hash sha256 --levels 5/2,5/2`, at indices 40-41, 900.",
    );

    s.write("old/v1/release.txt", hex::encode(key(0).sign_at(40, b"d")));
    s.says(1, "key audit .", "leaf 8 of level 2 made both ./a.sig and ./old/v1/release.txt");
    fs::rename(s.path("old/v1"), s.path("../archive")).unwrap();
    symlink("../archive", s.path("link")).unwrap();
    s.says(1, "key audit .", "./link/release.txt");
}

#[test]
fn a_parent_leaf_with_two_children_is_found() {
    let s = Sandbox::new();
    for (name, lower) in [("a.sig", (5, 2)), ("b.sig", (5, 4))] {
        s.write(name, TestKey::new(Sha256, params(&[(5, 2), lower]), 0).sign_at(3, b"same"));
    }
    s.says(1, "key audit a.sig b.sig", "leaf 0 of level 1");
}

#[cfg(unix)]
#[test]
fn an_audit_that_saw_too_little_does_not_pass() {
    let s = Sandbox::with_key("5/2");
    s.write("broken.sig", "another tool's signature");
    s.refuses("key audit .", "no LMS signature was found");
    s.sign("k.key");
    s.says(0, "key audit .", "broken.sig is no LMS signature");
    s.refuses("key audit . missing", "incomplete");
    s.write("broken.sig", [s.read("fw.sig"), b"\n".into()].concat());
    s.refuses("key audit .", "broken.sig is damaged");
    s.remove("broken.sig");
    symlink("nothing", s.path("dangling.sig")).unwrap();
    s.refuses("key audit .", "incomplete");
}

/// Two copies of a key have signed with index 0: into `a/fw.sig`, and into the envelope `b/NAME`.
fn with_reuse(name: &str, options: &str) -> Sandbox {
    let s = Sandbox::with_key("5/2");
    s.write("fw", vec![0x80; 3 << 20]);
    s.copy("k.key", "copy.key");
    s.ok("keygen --out e --alg ed25519");
    ["a", "b"].iter().for_each(|folder| fs::create_dir(s.path(folder)).unwrap());
    s.ok("sign --key k.key fw --out a/fw.sig");
    let elsewhere = s.on("elsewhere");
    elsewhere.ok("key adopt --key copy.key --unused");
    let create = CREATE.replace("fw.suit", &format!("b/{name}"));
    elsewhere.ok(&format!("{create} --key e.key --key copy.key{options}"));
    s
}

#[test]
fn a_reuse_is_found_in_an_envelope_of_any_name_and_size() {
    for (name, options) in [("fw.suit", ""), ("update.bin", " --integrate")] {
        let s = with_reuse(name, options);
        s.says(0, "key audit b", "1 signature with `--hash sha256 --levels 5/2`, at indices 0.");
        s.says(1, "key audit a b", name);
        s.says(1, &format!("key audit a/fw.sig b/{name}"), "leaf 0 of level 1");
    }
}

#[test]
fn what_cannot_be_judged_fails_the_audit() {
    let s = with_reuse("fw.suit", "");
    let envelope = s.read("b/fw.suit");
    let unknown_type = replaced(&envelope, &[0, 0, 0, 0, 0, 0, 0, 2], &[0, 0, 0, 0, 0, 0, 0, 99]);
    for (file, cause) in [
        (envelope[..envelope.len() - 9].to_vec(), "cut short"),
        (hex::encode(&envelope).into(), "it is text"),
        (unknown_type, "an LMS signature that cannot be read"),
    ] {
        s.write("b/fw.suit", file);
        s.refuses("key audit a b", cause);
    }
    for named in ["fw", "k.pub", "k.key"] {
        s.refuses(&format!("key audit a {named}"), "neither an LMS signature nor an envelope");
    }

    // These are known to hold no LMS signature.
    s.ok("sign --key e.key k.pub");
    s.ok(&format!("{CREATE} --key e.key"));
    s.ok("key audit a k.pub.sig fw.suit");
}

#[test]
fn what_a_killed_command_left_is_passed_over_and_then_removed() {
    let s = with_reuse("fw.suit", "");
    let envelope = s.read("b/fw.suit");
    for next in
        ["sign --key k.key fw --out b/fw.sig".into(), CREATE.replace("fw.suit", "b/new.suit")]
    {
        s.write("b/.pqmote-a1B2c3.tmp", &envelope[..900]);
        s.ok("key audit b");
        s.ok(&next);
        assert!(!s.has("b/.pqmote-a1B2c3.tmp"));
    }
}
