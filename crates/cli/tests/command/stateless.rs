//! ML-DSA, Falcon, the classical schemes and WalnutDSA.

use pqmote::mldsa::{MlDsa44, PreparedKey, SeedKey};
use pqmote::prelude::*;
use pqmote::sig::ed25519;
use pqmote_testkit::SeededRng;
use serde_json::json;

use crate::files::{as_saved, der, pem};
use crate::sandbox::Sandbox;

/// Each scheme, the size of its public key, and whether a standard gives it a PEM form.
const SCHEMES: &[(&str, usize, bool)] = &[
    ("ml-dsa-44", 1312, true),
    ("ml-dsa-65", 1952, true),
    ("ml-dsa-87", 2592, true),
    ("falcon-512", 897, false),
    ("falcon-1024", 1793, false),
    ("ed25519", 32, true),
    ("p256", 65, true),
    #[cfg(feature = "research")]
    ("walnut-single-braid", 44, false),
    #[cfg(feature = "research")]
    ("walnut-nist1-128", 83, false),
    #[cfg(feature = "research")]
    ("walnut-nist1-256", 128, false),
];

fn signed_with(name: &str) -> Sandbox {
    let s = Sandbox::new();
    s.ok(&format!("keygen --alg {name} --out k"));
    s.ok("sign --key k.key fw");
    s
}

#[test]
fn every_scheme_does_the_main_job_and_a_broken_one_always_warns() {
    for &(name, key_len, has_pem) in SCHEMES {
        let (s, keygen) = (Sandbox::new(), format!("keygen --alg {name} --out k"));
        let uses = ["sign --key k.key fw", "verify --pub k.pub fw", "pubkey k.pub --format hex"];
        for arguments in
            [&keygen[..]].iter().chain(&uses).chain(&["info k.key", "info k.pub", "info fw.sig"])
        {
            assert_eq!(
                s.ok(arguments).contains("is broken"),
                name.starts_with("walnut"),
                "{arguments}"
            );
        }
        assert_eq!(s.listing(), ["fw", "fw.sig", "k.key", "k.pub"]);
        assert_eq!((s.is_private("k.key"), s.read("k.pub").starts_with(b"-----")), (true, has_pem));
        assert!(!s.state().exists());
        s.refuses(&keygen, "k.key exists");

        let raw = s.run("pubkey k.pub --format raw").stdout;
        assert_eq!(
            (raw.len(), &s.info("k.key")["public_key"]),
            (key_len, &json!(hex::encode(&raw)))
        );
        assert!(s.info("fw.sig")["algorithm"].as_str().unwrap().contains(name));
        assert!(s.read("fw.sig").len() as u64 <= s.number("k.pub", "signature_size"));
        s.write("raw", raw);
        s.ok(&format!("verify --pub raw fw --alg {name}"));
        s.refuses("verify --pub raw fw --alg lms", &format!("is a key of {name}"));
        s.refuses("verify --pub k.key fw", "k.key is a private key");
        s.refuses("sign --key k.key fw --out k.pub", "would replace a public key");
        s.refuses("sign --key k.key fw --fast-verify", "for LMS only");
        s.refuses("key advance --key k.key", "has no index");

        s.write("cut.sig", &s.read("fw.sig")[..40]);
        s.says(1, "verify --pub k.pub fw --sig cut.sig", "not a valid signature");
        s.write("fw", "tampered");
        s.says(1, "verify --pub k.pub fw", "does not match");
    }
}

#[test]
fn only_ml_dsa_has_a_context_string_and_only_lms_has_levels() {
    let s = signed_with("ml-dsa-44");
    s.ok("sign --key k.key fw --context 0102");
    s.ok("verify --pub k.pub fw --context 0102");
    s.says(1, "verify --pub k.pub fw --context 0103", "and the context");
    s.says(1, "verify --pub k.pub fw", "does not match");
    s.refuses(&format!("sign --key k.key fw --context {}", "00".repeat(256)), "at most 255");
    s.refuses("keygen --alg p256 --levels 5/4 --out other", "for LMS only");
    let s = signed_with("falcon-512");
    s.refuses("sign --key k.key fw --context 01", "takes no context");
    s.refuses("verify --pub k.pub fw --context 01", "takes no context");
}

#[test]
fn the_key_decides_the_scheme() {
    let s = signed_with("ml-dsa-44");
    s.ok("keygen --alg ml-dsa-65 --out b");
    s.ok("keygen --alg p256 --out c");
    s.says(1, "verify --pub b.pub fw", "one of ml-dsa-44, and the key is of ml-dsa-65");
    s.write("fw.sig", der(0x30, &[&der(2, &[&[1; 32]]), &der(2, &[&[2; 32]])]));
    s.says(1, "verify --pub c.pub fw", "does not match");
}

#[test]
fn falcon_verifies_both_forms_and_states_its_limit() {
    let s = signed_with("falcon-512");
    let padded = s.read("fw.sig");
    let len = padded.iter().rposition(|&byte| byte != 0).unwrap() + 1;
    assert_eq!(padded.len(), 666);
    s.write("fw.sig", &padded[..len]);
    s.ok("verify --pub k.pub fw");
    s.write("fw.sig", [&padded[..], &[0]].concat());
    s.says(1, "verify --pub k.pub fw", "not a valid signature");

    std::fs::File::create(s.path("huge")).unwrap().set_len((256 << 20) + 1).unwrap();
    s.refuses("sign --key k.key k.pub huge", "over 256 MiB");
    assert!(!s.has("k.pub.sig"));
}

#[test]
fn a_prepared_key_verifies_what_the_command_signs() {
    let s = signed_with("ml-dsa-44");
    let prepared = s.run("pubkey k.pub --prepared").stdout;
    let key = PreparedKey::<MlDsa44>::new(&prepared).unwrap();
    key.check_integrity().unwrap();
    key.verify(&s.read("fw"), &s.read("fw.sig")).unwrap();
    s.says(0, "pubkey k.pub --prepared --format rust", &format!("[u8; {}]", prepared.len()));
    s.refuses("pubkey k.pub --prepared --format pem", "no PEM or DER");
    s.write("prepared", prepared);
    s.refuses("verify --pub prepared fw", "a prepared key");
    signed_with("ed25519").refuses("pubkey k.pub --prepared", "only an ML-DSA key");
}

#[test]
fn ml_dsa_keys_come_in_three_forms_and_must_be_consistent() {
    let (s, key) = (Sandbox::new(), SeedKey::<MlDsa44>::from_seed(&[7; 32]));
    s.write("k.pub", key.public_key().as_bytes());
    let pkcs8 = |inner: &[u8]| {
        let algorithm = hex::decode("300b0609608648016503040311").unwrap();
        der(0x30, &[&[2, 1, 0], &algorithm, &der(4, &[inner])])
    };
    let both = |seed: &[u8], expanded: &[u8]| der(0x30, &[&der(4, &[seed]), &der(4, &[expanded])]);
    let expanded = key.expanded_key().expose();
    for inner in [der(0x80, &[&[7; 32]]), der(4, &[expanded]), both(&[7; 32], expanded)] {
        let text = format!("Bag Attributes\n{}", pem("PRIVATE KEY", &pkcs8(&inner)));
        for file in as_saved(&text).into_iter().chain([pkcs8(&inner)]) {
            s.write("k.key", file);
            s.chmod("k.key", 0o400);
            s.ok("sign --key k.key fw");
            s.ok("verify --pub k.pub fw");
            s.chmod("k.key", 0o600);
        }
    }

    let flipped = |at: usize| [&expanded[..at], &[expanded[at] ^ 1], &expanded[at + 1..]].concat();
    for (inner, cause) in [
        (both(&[8; 32], expanded), "seed"),
        (both(&[7; 32], &flipped(32)), "seed"),
        (der(4, &[&flipped(64)]), "tr"),
        (der(4, &[&flipped(2559)]), "t0"),
        (der(4, &[&expanded[1..]]), "cut short"),
        (vec![7; 33], "none of the forms"),
    ] {
        s.write("k.key", pkcs8(&inner));
        s.refuses("sign --key k.key fw", "cannot use the private key k.key");
        s.refuses("info k.key", cause);
    }
    s.write("k.key", pem("ENCRYPTED PRIVATE KEY", &[0x30, 0]));
    s.refuses("sign --key k.key fw", "it is damaged");
}

#[test]
fn a_raw_key_may_look_like_text_or_der() {
    let (s, mut rng) = (Sandbox::new(), SeededRng::new(4));
    let looks: [fn(&[u8]) -> bool; 2] =
        [|raw| !raw.iter().any(u8::is_ascii_control), |raw| raw[0] == 0x30];
    for look in looks {
        let mut keys = std::iter::repeat_with(|| ed25519::SigningKey::generate(&mut rng).unwrap());
        let raw = keys.find(|key| look(&key.public_key())).unwrap().public_key();
        s.write("raw", raw);
        assert_eq!(s.run("pubkey raw --format raw --alg ed25519").stdout, raw);
    }
}

#[test]
fn research_schemes_need_their_feature() {
    let offered = Sandbox::new().ok("keygen --help").contains("walnut");
    assert_eq!(offered, cfg!(feature = "research"));
}

#[test]
fn a_file_is_not_judged_by_its_length_alone() {
    let s = signed_with("falcon-1024");
    for len in [64, 2420] {
        s.write("precious", vec![1; len]);
        s.refuses("sign --key k.key fw --out precious", "no signature");
    }
    s.copy("fw.sig", "signature.bin");
    s.ok("sign --key k.key fw --out signature.bin");

    // An ML-DSA key that starts with Falcon's header, and has a length that Falcon allows.
    s.write("raw", [vec![0x3A], SeededRng::new(5).bytes(1311)].concat());
    assert_eq!(s.info("raw")["algorithm"], json!("ml-dsa-44"));
    s.write("blank", [0xFF; 1312]);
    s.refuses("verify --pub blank fw", "do not make a valid key");

    let seed = ed25519::SigningKey::from_bytes(&[1; 32]).unwrap().public_key();
    s.write("seed", seed);
    assert!(!s.ok("info seed").contains(&hex::encode(seed)));
}
