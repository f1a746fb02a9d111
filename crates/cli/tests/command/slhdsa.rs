//! What is particular to SLH-DSA. xtask compares every set with OpenSSL.

use pqmote::suit::{Policy, Scheme, TrustStore, TrustedKey};

use crate::sandbox::Sandbox;
use crate::suit::CREATE;

#[test]
fn a_raw_key_needs_its_set_and_a_new_build_replaces_its_signature() {
    for (name, sibling) in
        [("slh-dsa-shake-128f", "slh-dsa-sha2-128f"), ("slh-dsa-sha2-192f", "slh-dsa-shake-192f")]
    {
        let s = Sandbox::new().with("PQMOTE_PASSPHRASE", "seven random words");
        s.ok(&format!("keygen --alg {name} --out k --encrypt"));
        s.ok("sign --key k.key fw");
        s.write("fw", "another build");
        s.ok("sign --key k.key fw");
        assert_eq!(s.info("k.pub")["algorithm"], name);
        for format in ["raw", "hex"] {
            s.write("raw", s.run(&format!("pubkey k.key --format {format}")).stdout);
            s.ok(&format!("verify --pub raw fw --alg {name}"));
            s.says(1, &format!("verify --pub raw fw --alg {sibling}"), "does not match");
            assert!(!s.run("verify --pub raw fw").status.success());
        }
        s.write("fw.sig", &s.read("fw.sig")[1..]);
        s.says(1, "verify --pub k.pub fw", "cut short");
        s.refuses(&format!("{CREATE} --key k.key"), "only slh-dsa-sha2-128s");
    }
}

#[test]
fn a_device_takes_an_envelope_of_sha2_128s_and_a_damaged_key_is_named() {
    let s = Sandbox::new();
    s.ok("keygen --alg slh-dsa-sha2-128s --out k");
    let pem = String::from_utf8(s.read("k.key")).unwrap();
    s.with("KEY", &pem).ok(&format!("{CREATE} --key env:KEY"));
    s.says(0, "suit show fw.suit", "slh-dsa-sha2-128s");
    let key = s.run("pubkey k.pub --format raw").stdout;
    let keys = [TrustedKey::new(Scheme::SLH_DSA_SHA2_128S, &key)];
    assert_eq!(
        TrustStore::new(&keys, Policy::POST_QUANTUM)
            .authenticate(&s.read("fw.suit"))
            .unwrap()
            .sequence_number(),
        7
    );

    // Within the secret seed.
    let mut damaged = pem.into_bytes();
    damaged[60] = if damaged[60] == b'A' { b'B' } else { b'A' };
    s.write("k.key", damaged);
    s.refuses("sign --key k.key fw", "do not lead to its public key");
}
