//! No secret goes into an envelope, or passes for a public key.

use base64ct::{Base64, Encoding};
use pqmote::sig::ed25519;
use x509_cert::der::pem::decode_vec;

use crate::files::{der, pem};
use crate::import::prv;
use crate::sandbox::Sandbox;
use crate::suit::CREATE;

fn secrets(s: &Sandbox) -> Vec<Vec<u8>> {
    s.ok("key export --key k.key --count 1 --out d");
    s.ok("keygen --out m --alg ml-dsa-44");
    s.ok("keygen --out f --alg falcon-512");
    let p256 = der(0xA0, &[&hex::decode("06082a8648ce3d030107").unwrap()]);
    let sec1 = der(0x30, &[&[2, 1, 1], &der(4, &[&[7; 32]]), &p256]);
    let pbes2 = der(0x30, &[&hex::decode("06092a864886f70d01050d3000").unwrap()]);
    let encrypted = der(0x30, &[&pbes2, &der(4, &[&[7; 64]])]);
    let pkcs8 = decode_vec(&s.read("m.key")).unwrap().1;
    let mut files = vec![pem("EC PRIVATE KEY", &sec1).into(), sec1, encrypted, pkcs8];
    files.extend([prv(3), prv(3)[..48].into()]);
    files.extend(["k.key", "d.record", "m.key", "f.key"].map(|name| s.read(name)));
    files
}

#[test]
fn a_secret_is_neither_an_image_nor_a_public_key_in_any_encoding() {
    let s = Sandbox::with_key("5/1");
    for secret in secrets(&s) {
        let base64 = Base64::encode_string(&secret) + "\r\n";
        for file in
            [[&secret[..], b"\n"].concat(), hex::encode(&secret).into(), base64.into(), secret]
        {
            s.write("fw", file);
            s.refuses(&format!("{CREATE} --integrate --as-is --force"), "where an image is needed");
            s.refuses("verify --pub fw k.pub --sig k.pub", "where a public key is needed");
            s.refuses("sign --key k.key k.pub --out fw --force", "would replace");
        }
    }
    assert!(!s.has("fw.suit"));
}

#[test]
fn a_key_among_other_text_and_a_bare_seed_are_not_integrated() {
    let s = Sandbox::new();
    s.ok("keygen --out k --alg ed25519");
    let (key, seed) = (s.read("k.key"), pqmote_testkit::SeededRng::new(1).bytes(32));
    for (file, cause) in [
        (["# A note.\n".repeat(9000).as_bytes(), &key].concat(), "is a private key"),
        ([&key[..], &[0]].concat(), "is a private key"),
        (hex::encode(&seed).into(), "may be a secret seed"),
        (seed, "may be a secret seed"),
    ] {
        s.write("fw", file);
        s.refuses(&format!("{CREATE} --integrate"), cause);
    }
}

#[test]
fn firmware_may_mention_private_keys() {
    let s = Sandbox::new();
    s.write("fw", b"\0\x80\0\x20-----BEGIN PRIVATE KEY-----\0pqmote-key\0pqk\x01");
    s.ok(&format!("{CREATE} --integrate"));
}

#[test]
fn pubkey_prints_32_bare_bytes_only_when_told_what_they_are() {
    let (s, seed) =
        (Sandbox::new(), ed25519::SigningKey::from_bytes(&[1; 32]).unwrap().public_key());
    for file in [seed.to_vec(), hex::encode(seed).into(), Base64::encode_string(&seed).into()] {
        s.write("seed", file);
        for options in ["--format pem", "--format hex", "--format raw --alg ml-dsa-44"] {
            let output = s.run(&format!("pubkey seed {options}"));
            assert_eq!((output.status.code(), output.stdout), (Some(2), vec![]));
        }
        s.says(2, "pubkey seed --format pem", "or a secret seed");
        s.write("k.pub", s.run("pubkey seed --format pem --alg ed25519").stdout);
        assert_eq!(s.run("pubkey k.pub --format raw").stdout, seed);
    }
}
