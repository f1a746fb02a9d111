//! `key audit`.

use std::fs;

use pqmote::hash::Sha256;
use pqmote_testkit::lms::{TestKey, params};

use crate::sandbox::Sandbox;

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
    s.write("huge.bin", vec![0; (1 << 20) + 1]);
    s.says(
        0,
        "key audit .",
        "4 signatures with `--hash sha256 --levels 5/2,5/2`; the highest index is 41",
    );

    s.write("old/v1/release.txt", hex::encode(key(0).sign_at(40, b"d")));
    s.says(1, "key audit .", "leaf 8 of level 2 made both ./a.sig and ./old/v1/release.txt");
}

#[test]
fn a_parent_leaf_with_two_children_is_found() {
    let s = Sandbox::new();
    for (name, lower) in [("a.sig", (5, 2)), ("b.sig", (5, 4))] {
        s.write(name, TestKey::new(Sha256, params(&[(5, 2), lower]), 0).sign_at(3, b"same"));
    }
    s.says(1, "key audit a.sig b.sig", "leaf 0 of level 1");
}

#[test]
fn an_audit_that_saw_too_little_does_not_pass() {
    let s = Sandbox::with_key("5/2");
    s.write("broken.sig", "broken");
    s.refuses("key audit .", "no LMS signature was found");
    s.sign("k.key");
    s.says(0, "key audit .", "broken.sig is no LMS signature");
    s.refuses("key audit . missing", "incomplete");
}
