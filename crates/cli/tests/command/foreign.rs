//! Files as other tools write them. xtask's step `OpenSSL` has those that OpenSSL makes itself.

use pqmote::mldsa::{MlDsa44, SeedKey};
use proptest::prelude::*;

use crate::files::{der, pem};
use crate::sandbox::Sandbox;
use crate::suit::CREATE;

const ML_DSA_44: &str = "608648016503040311";

fn algorithm(oid: &str) -> Vec<u8> {
    der(0x30, &[&der(6, &[&hex::decode(oid).unwrap()])])
}

fn key_info(oid: &str, key: &[u8]) -> Vec<u8> {
    der(0x30, &[&algorithm(oid), &der(3, &[&[0], key])])
}

fn signed_with(options: &str) -> (Sandbox, Vec<u8>) {
    let s = Sandbox::new();
    s.ok(&format!("keygen --out k {options}"));
    s.ok("sign --key k.key fw");
    let raw = s.run("pubkey k.pub --format raw").stdout;
    (s, raw)
}

#[test]
fn ml_dsa_keys_from_before_the_rfc_are_read() {
    let (s, key) = (Sandbox::new(), SeedKey::<MlDsa44>::from_seed(&[7; 32]));
    let (expanded, public) =
        (key.expanded_key().expose().to_vec(), key.public_key().as_bytes().to_vec());
    let pkcs8 = |secret: &[u8]| der(0x30, &[&[2, 1, 0], &algorithm(ML_DSA_44), &der(4, &[secret])]);
    s.write("k.pub", &public);
    for secret in [vec![7; 32], expanded.clone(), der(4, &[&expanded, &public])] {
        s.write("k.key", pkcs8(&secret));
        s.ok("sign --key k.key fw");
        s.ok("verify --pub k.pub fw");
    }
    s.write("k.key", pkcs8(&der(4, &[&expanded, &vec![1; public.len()]])));
    s.refuses("sign --key k.key fw", "do not belong together");
}

#[test]
fn a_p256_point_and_signature_are_read_in_each_form() {
    let (s, point) = signed_with("--alg p256");
    let (x_and_y, parity) = (&point[1..], point[64] & 1);
    let compressed = [&[2 + parity], &point[1..33]].concat();
    for form in [
        x_and_y.into(),
        [&[6 + parity], x_and_y].concat(),
        der(4, &[&point]),
        der(4, &[&compressed]),
        compressed,
    ] {
        s.write("other.pub", form);
        s.ok("verify --pub other.pub fw");
        assert_eq!(s.info("other.pub")["kind"], "public key");
    }

    let pair = s.read("fw.sig");
    let padded = der(0x30, &[&der(2, &[&[0, 0], &pair[..32]]), &der(2, &[&[0], &pair[32..]])]);
    s.ok("sign --key k.key fw --format der");
    for form in [padded, [s.read("fw.sig"), vec![0; 3]].concat(), s.read("fw.sig")] {
        s.write("other.sig", form);
        s.says(0, "verify --pub k.pub fw --sig other.sig", "not in DER");
        s.says(1, "verify --pub k.pub k.pub --sig other.sig", "does not match");
        assert_eq!(s.info("other.sig")["algorithm"], "p256");
    }
    s.write("other.sig", [s.read("fw.sig"), vec![1]].concat());
    s.says(1, "verify --pub k.pub fw --sig other.sig", "other.sig");
    s.refuses("sign --key k.key fw --format compressed", "for Falcon");
}

proptest! {
    #![proptest_config(pqmote_testkit::seeded(256))]

    #[test]
    fn der_gives_back_any_pair(mut pair in any::<[u8; 64]>(), zeros in (0..31_usize, 0..31_usize)) {
        use pqmote_cli::scheme::stateless::ecdsa::{signature_as_der, signature_as_pair};
        pair[..zeros.0].fill(0);
        pair[32..32 + zeros.1].fill(0);
        let der = signature_as_der(&pair);
        prop_assume!(der.is_ok());
        prop_assert_eq!(signature_as_pair(&der.unwrap()), Some(pair.into()));
    }
}

#[test]
fn one_lms_tree_is_the_same_with_or_without_the_level_count() {
    let (s, raw) = signed_with("--levels 5/8");
    s.write("bare.sig", &s.read("fw.sig")[4..]);
    s.write("bare.pub", pem("PUBLIC KEY", &key_info("2a864886f70d0109100311", &raw[4..])));
    assert_eq!(s.info("bare.pub")["form"], "bare");
    for (key, signature) in [("k.pub", "bare.sig"), ("bare.pub", "fw.sig")] {
        s.says(
            0,
            &format!("verify --pub {key} fw --sig {signature}"),
            "a device takes this signature only",
        );
        s.says(1, &format!("verify --pub {key} k.pub --sig {signature}"), "does not match");
    }

    // The top tree of two signs the lower one's key, which must not pass for a signed file.
    let (s, _) = signed_with("--levels 5/8,5/8");
    let signature = s.read("fw.sig");
    let (top, lower_key) = signature[4..][..1292 + 56].split_at(1292);
    s.write("bare.sig", top);
    s.write("lower", lower_key);
    s.says(1, "verify --pub k.pub lower --sig bare.sig", "several levels");
}

#[test]
fn falcon_has_its_compressed_form_and_its_keys_in_x509() {
    let (s, raw) = signed_with("--alg falcon-512");
    s.ok("sign --key k.key fw --format compressed");
    assert_ne!(s.read("fw.sig").last(), Some(&0));
    for key in [&raw[..], &raw[1..]] {
        s.write("other.pub", key_info("2bce0f030b", key));
        s.ok("verify --pub other.pub fw");
    }
    s.refuses("sign --key k.key fw --format der", "for P-256");
}

#[test]
fn a_sound_file_of_another_kind_is_named() {
    let s = Sandbox::new();
    let x25519 = der(0x30, &[&[2, 1, 0], &algorithm("2b656e"), &der(4, &[&der(4, &[&[7; 32]])])]);
    for (file, kind) in [
        (x25519, "X25519"),
        (der(0x30, &[&[2, 1, 0], &der(2, &[&[7; 64]]).repeat(8)]), "an RSA private key"),
        (pem("EC PARAMETERS", &der(6, &[&[1, 2]])).into(), "a curve's parameters"),
        (pem("OPENSSH PRIVATE KEY", b"openssh-key-v1\0").into(), "OPENSSH"),
        (b"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5 a@example.com\n".into(), "an OpenSSH public key"),
        (br#"{"kty": "OKP", "crv": "Ed25519"}"#.into(), "a JSON Web Key"),
    ] {
        s.write("other", file);
        for command in ["sign --key other fw", "info other"] {
            let said = crate::sandbox::said(&s.run(command));
            assert!(said.contains(kind) && !said.contains("damaged"), "{command}: {said}");
        }
    }
}

#[test]
fn info_takes_every_file_that_the_command_writes() {
    let (s, _) = signed_with("--levels 5/4");
    s.ok("keygen --out m --alg ml-dsa-44");
    s.ok("key export --key k.key --count 1 --out d");
    s.ok(CREATE);
    s.ok("suit to-be-signed fw.suit --pub m.pub --out fw.tbs");
    std::fs::copy(s.ledger(), s.path("ledger")).unwrap();
    let mut kinds = Vec::from(
        [("k.cache", "tree cache"), ("ledger", "ledger"), ("fw.tbs", "bytes to be signed")]
            .map(|(name, kind)| (name.to_string(), kind)),
    );
    for format in ["pem", "der", "raw", "hex", "rust", "c"] {
        for (option, kind) in [("", "public key"), (" --prepared", "prepared key")] {
            let output = s.run(&format!("pubkey m.pub --format {format}{option}"));
            if output.status.success() {
                kinds.push((format!("{format}{}", option.trim()), kind));
                s.write(&kinds.last().unwrap().0, output.stdout);
            }
        }
    }
    assert_eq!(kinds.len(), 13);
    for (name, kind) in kinds {
        assert_eq!(s.info(&name)["kind"], kind, "{name}");
    }
    for name in s.listing().iter().filter(|name| *name != "fw") {
        s.ok(&format!("info {name}"));
    }
}

#[test]
fn envelopes_have_the_fully_specified_numbers() {
    for (name, number) in [("p256", 0x28), ("ed25519", 0x32)] {
        let (s, _) = signed_with(&format!("--alg {name}"));
        s.ok(&format!("{CREATE} --key k.key"));
        let header = [0xA1, 1, number];
        let envelope = s.read("fw.suit");
        assert!(envelope.windows(3).any(|it| it[1..] == header[1..] && it[0] & 0xFC == 0xA0));
        s.says(0, "suit show fw.suit", name);
    }
}
