use pqmote::suit::{Policy, Scheme, TrustStore, TrustedKey};
use sha2::{Digest, Sha256};
use x509_cert::der::Encode;
use x509_cert::der::asn1::UintRef;

use super::{CREATE, algorithms, replaced, shown, signed};
use crate::sandbox::{Sandbox, said};

#[test]
fn sign_adds_a_signature_and_keeps_all_else() {
    let s = signed();
    s.ok("keygen --alg ed25519 --out e");
    s.ok(&format!("{CREATE} --key k.key --integrate"));
    let first = s.read("fw.suit");
    s.ok("suit sign fw.suit --key e.key --out both.suit");
    assert_eq!(s.read("fw.suit"), first);
    s.says(1, "suit verify fw.suit --pub k.pub --pub e.pub", "e.pub");

    s.ok("suit sign fw.suit --key e.key");
    assert_eq!(s.read("fw.suit"), s.read("both.suit"));
    assert!(s.read("fw.suit").ends_with(&first[first.len() - 130..]));
    assert_eq!(algorithms(&s), ["lms", "ed25519"]);
    s.ok("suit verify fw.suit --pub k.pub --pub e.pub --image fw");
    let key = s.run("pubkey e.pub --format raw").stdout;
    assert_eq!(
        shown(&s, "fw.suit")["signatures"][1]["key_id"],
        hex::encode(&Sha256::digest(key)[..8])
    );

    s.refuses("suit sign fw.suit --key k.key", "already signed");
    s.refuses("suit sign fw.suit --key k.key --key-id 01", "already signed");
    s.refuses("suit to-be-signed fw.suit --pub k.pub", "already signed");
}

#[test]
fn a_digest_that_is_not_the_manifests_is_never_signed() {
    let s = Sandbox::with_key("5/1");
    s.ok(CREATE);
    s.write("fw.suit", replaced(&s.read("fw.suit"), b"\x01\x01\x02\x07", b"\x01\x01\x02\x08"));
    s.says(1, "suit sign fw.suit --key k.key", "digest");
    s.says(1, "suit to-be-signed fw.suit --pub k.pub", "digest");
    s.says(1, "suit sign fw --key k.key", "not a valid envelope");
    s.ok(&format!("{CREATE} --integrate"));
    s.write("fw.suit", replaced(&s.read("fw.suit"), b"firmware", b"FIRMWARE"));
    s.says(1, "suit sign fw.suit --key k.key", "integrated");
    assert_eq!(s.number("k.key", "next_index"), 0);
}

#[test]
fn no_leaf_goes_into_an_envelope_that_is_full_or_read_only() {
    let s = Sandbox::with_key("5/1");
    s.ok(CREATE);
    s.chmod("fw.suit", 0o444);
    s.refuses("suit sign fw.suit --key k.key", "read-only");
    s.chmod("fw.suit", 0o644);
    for number in 0..pqmote::suit::limits::SIGNATURES {
        s.ok(&format!("keygen --alg ed25519 --out e{number}"));
        s.ok(&format!("suit sign fw.suit --key e{number}.key"));
    }
    s.refuses("suit sign fw.suit --key k.key", "no device would take");
    s.refuses("suit to-be-signed fw.suit --pub k.pub", "no device would take");
}

#[test]
fn signers_at_the_same_time_lose_nothing_and_do_not_deadlock() {
    let s = Sandbox::with_key("5/1");
    s.ok("keygen --out b --levels 5/1");
    s.ok(CREATE);
    let mut jobs =
        vec![s.spawn("suit sign fw.suit --key k.key"), s.spawn("suit sign fw.suit --key b.key")];
    for (number, keys) in ["k.key --key b.key", "b.key --key k.key"].repeat(3).iter().enumerate() {
        jobs.push(s.spawn(&format!("{CREATE}{number} --key {keys}")));
    }
    for job in jobs {
        let output = job.wait_with_output().unwrap();
        assert!(output.status.success(), "{}", said(&output));
    }
    s.ok("suit verify fw.suit --pub k.pub --pub b.pub");
    assert_eq!([s.number("k.key", "next_index"), s.number("b.key", "next_index")], [7, 7]);
}

/// `pqmote sign` stands in for the module.
fn signed_elsewhere(keygen: &str, options: &str) -> Sandbox {
    let s = Sandbox::new();
    s.ok(&format!("keygen --out k {keygen}"));
    s.ok(CREATE);
    s.ok(&format!("suit to-be-signed fw.suit --pub k.pub --out fw.tbs{options}"));
    assert_eq!(
        s.run(&format!("suit to-be-signed fw.suit --pub k.pub{options}")).stdout,
        s.read("fw.tbs")
    );
    s.ok("sign --key k.key fw.tbs --out sig");
    s
}

#[test]
fn attach_takes_only_the_right_signature() {
    let s = signed_elsewhere("--levels 5/1", " --key-id c0de");
    let unsigned = s.read("fw.suit");
    s.ok("sign --key k.key fw");
    s.write("short", &s.read("sig")[..100]);
    for (options, cause) in [
        ("--sig sig", "was not attached"),
        ("--sig fw.sig --key-id c0de", "was not attached"),
        ("--sig short --key-id c0de", "was not attached"),
        ("--sig k.key --key-id c0de", "is a private key"),
    ] {
        s.says(1, &format!("suit attach fw.suit --pub k.pub {options}"), cause);
        assert_eq!(s.read("fw.suit"), unsigned);
    }
    s.refuses("suit to-be-signed fw.suit --pub k.pub --out fw", "would replace");
    s.refuses("suit to-be-signed fw.suit --pub k.pub --out fw.suit", "would replace an input");

    s.write("sig", hex::encode_upper(s.read("sig")) + "\r\n");
    s.ok("suit attach fw.suit --pub k.pub --sig sig --key-id c0de");
    s.says(0, "suit verify fw.suit --pub k.pub --image fw", "key id c0de");
}

#[test]
fn attach_converts_an_ecdsa_signature_from_der() {
    let s = signed_elsewhere("--alg p256", "");
    let raw = s.read("sig");
    let pair: Vec<_> = raw.chunks(32).map(|number| UintRef::new(number).unwrap()).collect();
    s.write("der", pair.to_der().unwrap());
    s.ok("suit attach fw.suit --pub k.pub --sig sig --out raw.suit");
    s.ok("suit attach fw.suit --pub k.pub --sig der");
    assert_eq!(s.read("fw.suit"), s.read("raw.suit"));
    s.ok("suit verify fw.suit --pub k.pub");
}

#[test]
fn both_forms_of_a_p256_key_are_one_signer_with_one_id() {
    let s = signed_elsewhere("--alg p256", "");
    let point = s.run("pubkey k.pub --format raw").stdout;
    let compressed = [&[2 + point[64] % 2], &point[1..33]].concat();
    s.write("short.pub", &compressed);
    assert_eq!(s.run("suit to-be-signed fw.suit --pub short.pub").stdout, s.read("fw.tbs"));
    s.ok("suit attach fw.suit --pub short.pub --sig sig");
    for form in [&point, &compressed] {
        let keys = [TrustedKey::new(Scheme::P256, form)];
        TrustStore::new(&keys, Policy::ANY).authenticate(&s.read("fw.suit")).unwrap();
    }
    for key in ["k.pub", "short.pub"] {
        assert!(!s.ok(&format!("suit verify fw.suit --pub {key}")).contains("default id"));
    }
    s.refuses("suit verify fw.suit --pub k.pub --pub short.pub", "the same key");
    s.refuses("suit sign fw.suit --key k.key", "already signed");

    let other_id = hex::encode(&Sha256::digest(compressed)[..8]);
    s.ok(&format!("{CREATE} --key k.key --key-id {other_id}"));
    let needed = format!("unless it gives the key the id {other_id}");
    s.says(0, "suit verify fw.suit --pub short.pub", &needed);
}
