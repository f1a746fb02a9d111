//! ML-KEM keys, `suit create --encrypt-to` and `suit decrypt`.

use pqmote_testkit::SeededRng;
use serde_json::json;

use super::{CREATE, shown};
use crate::sandbox::Sandbox;

const DECRYPT: &str = "suit decrypt fw.suit --key a.key --payload fw.enc --out out";

/// Holds the keys `a` and `b`, and `fw.suit`, which is encrypted to both.
fn encrypted() -> Sandbox {
    let s = Sandbox::with_key("5/1");
    s.write("fw", SeededRng::new(1).bytes(150_001));
    s.ok("keygen --alg ml-kem-768 --out a");
    s.ok("keygen --alg ml-kem-1024 --out b");
    s.ok(&format!("{CREATE} --key k.key --encrypt-to a.pub --encrypt-to b.pub"));
    s
}

#[test]
fn each_recipient_decrypts_and_each_release_has_a_key_of_its_own() {
    let s = encrypted();
    for key in ["a.key", "b.key"] {
        s.ok(&DECRYPT.replace("a.key", key));
        assert_eq!(s.read("out"), s.read("fw"));
    }
    assert!(s.is_private("out"));
    s.ok("suit verify fw.suit --pub k.pub --image out");
    s.says(1, "suit verify fw.suit --pub k.pub --image fw.enc", "`pqmote suit decrypt` checks it");
    let named =
        |key: &str| json!({"algorithm": s.info(key)["algorithm"], "key_id": s.info(key)["key_id"]});
    assert_eq!(
        shown(&s, "fw.suit")["images"][0]["encrypted_to"],
        json!([named("a.pub"), named("b.key")])
    );
    s.says(0, "suit show fw.suit", "fw.enc");

    s.copy("fw.enc", "earlier.enc");
    s.ok(&format!("{CREATE} --key k.key --encrypt-to a.pub"));
    assert_ne!(s.read("fw.enc")[..16], s.read("earlier.enc")[..16]);
    s.says(1, &DECRYPT.replace("fw.enc", "earlier.enc"), "of another release");
    s.says(1, &DECRYPT.replace("a.key", "b.key"), "is not encrypted to this key");
}

#[test]
fn a_damaged_payload_writes_nothing() {
    let s = encrypted();
    let whole = s.read("fw.enc");
    for payload in
        [whole[1..].to_vec(), [&whole[..], &[0]].concat(), [&[!whole[0]], &whole[1..]].concat()]
    {
        s.write("fw.enc", payload);
        s.says(1, DECRYPT, "does not decrypt");
        assert!(!s.has("out") && s.run(&DECRYPT.replace("--out out", "--out -")).stdout.is_empty());
    }
}

#[test]
fn an_integrated_image_and_one_for_each_bank_are_encrypted() {
    let s = encrypted();
    s.write("second", SeededRng::new(2).bytes(150_001));
    s.ok(&format!("{CREATE} --key k.key --encrypt-to a.pub --second-image second"));
    s.ok(&DECRYPT.replace("fw.enc", "fw.second.enc"));
    assert_eq!(s.read("out"), s.read("second"));

    s.remove("fw.enc");
    s.ok(&format!("{CREATE} --encrypt-to a.pub --integrate --force"));
    s.ok("suit sign fw.suit --key k.key");
    assert!(!s.has("fw.enc") && !s.read("fw.suit").windows(16).any(|it| it == &s.read("fw")[..16]));
    s.says(0, "suit verify fw.suit --pub k.pub", "is encrypted, and unchecked");
    s.ok("suit decrypt fw.suit --key a.key --out first");
    assert_eq!(s.read("first"), s.read("fw"));
}

#[test]
fn mistakes_are_named_and_cost_no_file_and_no_signature() {
    let s = encrypted();
    s.write("other.enc", "notes");
    s.ok("key seed --key a.key --out seed");
    let (create, many) = (format!("{CREATE} --key k.key --encrypt-to"), 0..10);
    many.clone().for_each(|number| _ = s.ok(&format!("keygen --alg ml-kem-1024 --out {number}")));
    let many: String = many.map(|number| format!(" --encrypt-to {number}.pub")).collect();
    let (listing, index) = (s.listing(), s.number("k.key", "next_index"));
    for (arguments, cause) in [
        (format!("{create} a.key"), "it holds a private key"),
        (format!("{create} k.pub"), "k.pub is not a public key of ml-kem-768"),
        (format!("{create} a.pub --encrypt-to a.pub"), "are the same key"),
        (format!("{create} a.pub{many}"), "with 11 recipients"),
        (format!("{create} a.pub").replace("fw.suit", "other.suit"), "other.enc would replace"),
        (format!("{create} a.pub").replace("fw.suit", "-"), "named after --out"),
        (format!("{CREATE} --key k.key"), "with one that is not encrypted"),
        (format!("{CREATE} --integrate").replace("--image fw", "--image seed"), "64 bare bytes"),
        (
            format!("{create} a.pub --force").replace("--image fw", "--image fw.enc"),
            "would replace an input",
        ),
        (format!("{CREATE} --key a.key --force"), "signs nothing"),
        ("suit verify fw.suit --pub a.pub".into(), "verifies nothing"),
        ("sign --key k.key fw --out a.pub --force".into(), "would replace a public key"),
        (DECRYPT.replace("a.key", "k.key"), "a key of ML-KEM is needed"),
        (DECRYPT.replace("--out out", "--out other.enc"), "add --force"),
        (DECRYPT.replace("--out out", "--out b.key --force"), "would replace a private key"),
        (DECRYPT.replace(" --payload fw.enc", ""), "give --payload"),
        ("key seed --key a.key --out other.enc".into(), "never overwritten"),
    ] {
        s.refuses(&arguments, cause);
    }
    assert_eq!((s.listing(), s.number("k.key", "next_index")), (listing, index));
}

#[test]
fn a_key_has_the_usual_forms_and_a_passphrase() {
    let s = encrypted();
    for format in ["raw", "hex", "der", "pem"] {
        s.write("form", s.run(&format!("pubkey a.key --format {format}")).stdout);
        assert_eq!(s.info("form"), s.info("a.pub"));
    }
    let s = s.with("PQMOTE_PASSPHRASE", "seven random words");
    s.ok("key passphrase --key a.key");
    s.ok(DECRYPT);
    s.ok("key seed --key a.key --out seed");
    let key =
        pqmote::mlkem::SeedKey::<pqmote::mlkem::MlKem768>::from_bytes(&s.read("seed")).unwrap();
    assert!(
        s.is_private("seed")
            && s.info("a.pub")["public_key"] == hex::encode(key.public_key().as_bytes())
    );
}
