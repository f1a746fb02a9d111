//! What `sign` may replace, and `--out -`.

use crate::sandbox::{Sandbox, said};
use crate::suit::CREATE;

const SCHEMES: [&str; 6] = ["lms", "ml-dsa-44", "ml-dsa-65", "falcon-512", "ed25519", "p256"];

/// Holds a key pair named after each scheme.
fn with_keys() -> Sandbox {
    let s = Sandbox::new();
    s.ok("keygen --out lms --levels 10/1");
    SCHEMES[1..].iter().for_each(|name| _ = s.ok(&format!("keygen --out {name} --alg {name}")));
    s
}

#[test]
fn another_schemes_signature_needs_force() {
    let s = with_keys();
    for first in SCHEMES {
        s.ok(&format!("sign --key {first}.key fw --force"));
        let signature = s.read("fw.sig");
        for second in SCHEMES.into_iter().filter(|&second| second != first) {
            s.refuses(&format!("sign --key {second}.key fw"), &format!("a signature of {first}"));
        }
        assert_eq!(s.read("fw.sig"), signature);
    }
    assert_eq!(s.number("lms.key", "next_index"), 1);
}

#[test]
fn a_file_of_a_signatures_length_needs_force() {
    let s = with_keys();
    s.write("notes.sig", "signed by hand");
    for name in SCHEMES {
        let precious = vec![1; s.number(&format!("{name}.pub"), "signature_size") as usize];
        s.write("precious", &precious);
        for out in ["precious", "notes.sig"] {
            s.refuses(&format!("sign --key {name}.key fw --out {out}"), "--force");
        }
        assert_eq!(s.read("precious"), precious);
        s.ok(&format!("sign --key {name}.key fw --out precious --force"));
        s.ok(&format!("verify --pub {name}.pub fw --sig precious"));
    }
}

#[test]
fn force_replaces_no_key_and_no_input() {
    let s = with_keys();
    for out in ["fw", "lms.key", "lms.cache", "lms.pub", "p256.key"] {
        let before = s.read(out);
        s.refuses(&format!("sign --key lms.key fw --out {out} --force"), "would replace");
        s.refuses(&format!("{} --key lms.key --force", CREATE.replace("fw.suit", out)), "replace");
        assert_eq!(s.read(out), before);
    }
}

#[test]
fn a_rebuilt_release_is_signed_again() {
    let s = with_keys();
    for name in SCHEMES {
        for firmware in ["first", "first", "second"] {
            s.write("fw", firmware);
            s.ok(&format!("sign --key {name}.key fw --out {name}.sig"));
        }
        for _ in 0..2 {
            s.ok(&format!("sign --key {name}.key fw --out {name}.bin"));
        }
    }
}

/// Left to chance, one in 256 would.
#[test]
fn no_p256_signature_passes_for_one_of_ed25519() {
    let s = Sandbox::new();
    for ending in ["key", "pub"] {
        s.write(
            &format!("k.{ending}"),
            pqmote_testkit::fixture::read(&format!("v1/command/p256.{ending}")),
        );
    }
    // RFC 6979 gives this key and this file such a signature.
    s.write("fw", "release 707");
    s.ok("sign --key k.key fw");
    s.ok("verify --pub k.pub fw");
    assert_eq!(s.info("fw.sig")["algorithm"], "p256");

    let (r, twin) = p256::ecdsa::Signature::from_slice(&s.read("fw.sig")).unwrap().split_scalars();
    s.write("twin.sig", p256::ecdsa::Signature::from_scalars(r, -twin).unwrap().to_bytes());
    assert_eq!(s.info("twin.sig")["algorithm"], "ed25519 or p256");
}

#[test]
fn a_dash_is_standard_output() {
    let s = with_keys();
    let pipe = |arguments: &str, name: &str| {
        let output = s.run(&format!("{arguments} --out -"));
        assert!(output.status.success() && !s.has("-"), "{}", said(&output));
        s.write(name, output.stdout);
    };
    for name in SCHEMES {
        pipe(&format!("sign --key {name}.key fw"), "fw.sig");
        s.ok(&format!("verify --pub {name}.pub fw"));
    }
    pipe(&CREATE.replace("--out fw.suit", "--integrate --key lms.key"), "a.suit");
    pipe("suit sign a.suit --key ed25519.key", "b.suit");
    pipe("suit to-be-signed b.suit --pub p256.pub", "tbs");
    pipe("sign --key p256.key tbs", "tbs.sig");
    pipe("suit attach b.suit --pub p256.pub --sig tbs.sig", "c.suit");
    s.ok("suit verify c.suit --pub lms.pub --pub ed25519.pub --pub p256.pub --image fw");

    for command in ["keygen", "key split --key lms.key --count 1", "key export --key lms.key --all"]
    {
        s.refuses(&format!("{command} --out -"), "never written to standard output");
    }
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_mode() {
    for mode in [0o600, 0o640, 0o664, 0o755] {
        let s = Sandbox::with_key("5/1");
        s.ok(CREATE);
        s.ok("sign --key k.key fw");
        ["fw.suit", "fw.sig"].iter().for_each(|name| s.chmod(name, mode));
        s.ok("suit sign fw.suit --key k.key");
        s.ok(&format!("{CREATE} --key k.key"));
        s.ok("sign --key k.key fw");
        assert_eq!([s.mode("fw.suit"), s.mode("fw.sig")], [mode; 2]);
    }
}
