//! PKCS #11, with the module in `tests/mock_token`. xtask's step `SoftHSM` has a real one.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::Path;

use crate::sandbox::{PQMOTE, Sandbox, said};
use crate::suit::CREATE;

const HSS: &str = "pkcs11:token=my%20token;object=hss";
const ML_DSA: &str = "pkcs11:object=ml-dsa";

fn without_pin() -> Sandbox {
    let module =
        Path::new(PQMOTE).with_file_name(format!("examples/{DLL_PREFIX}mock_token{DLL_SUFFIX}"));
    assert!(module.exists(), "`cargo build -p pqmote-cli --examples` builds the mock token");
    let s = Sandbox::new();
    s.ok("keygen --out hss --levels 5/2,5/1");
    s.ok("keygen --out ml-dsa --alg ml-dsa-44");
    s.with("PQMOTE_PKCS11_MODULE", module.to_str().unwrap()).with("MOCK_TOKEN", ".")
}

fn with_pin() -> Sandbox {
    without_pin().with("PQMOTE_PIN", "pin 4711")
}

fn count(s: &Sandbox, event: &str) -> usize {
    let log = std::fs::read_to_string(s.path("token.log")).unwrap_or_default();
    log.lines().filter(|line| *line == event).count()
}

#[test]
fn hss_and_ml_dsa_sign_files_and_envelopes() {
    for (uri, context) in [(HSS, ""), (ML_DSA, " --context 0102")] {
        let s = with_pin();
        s.write("k.pub", s.run(&format!("pubkey {uri} --format pem")).stdout);
        s.ok(&format!("sign --key {uri} fw{context}"));
        s.ok(&format!("verify --pub k.pub fw{context}"));
        s.ok(&format!("{CREATE} --key {uri}"));
        s.ok("suit verify fw.suit --pub k.pub --image fw");
        assert_eq!(count(&s, "hss") + count(&s, "ml-dsa"), 2);
    }
}

#[test]
fn two_keys_of_one_token_sign_an_envelope_after_one_login() {
    let s = with_pin();
    s.ok(&format!("{CREATE} --key {HSS} --key {ML_DSA}"));
    assert_eq!(["login", "hss", "ml-dsa"].map(|event| count(&s, event)), [1, 1, 1]);
}

#[test]
fn a_faulty_tokens_signature_is_withheld() {
    let s = with_pin();
    s.write("faulty", "");
    for uri in [HSS, ML_DSA] {
        s.refuses(&format!("sign --key {uri} fw"), "withheld");
        s.refuses(&format!("{CREATE} --key {uri}"), "withheld");
    }
    assert!(!s.has("fw.sig") && !s.has("fw.suit"));
}

#[test]
fn a_refused_job_spends_no_one_time_key() {
    let s = with_pin();
    s.refuses(&format!("sign --key {HSS} fw missing"), "cannot read missing");
    s.refuses(&format!("sign --key {HSS} fw --out missing/fw.sig"), "missing");
    s.refuses(&format!("sign --key {HSS} fw --context 01"), "context");
    s.refuses(&format!("sign --key {HSS} fw --fast-verify"), "in a key file");
    assert_eq!(count(&s, "hss"), 0);
}

#[test]
fn the_pin_comes_from_a_file_and_is_tried_once() {
    let s = without_pin();
    s.ok(&format!("pubkey {ML_DSA} --format hex"));
    s.refuses(&format!("sign --key {ML_DSA} fw"), "set PQMOTE_PIN");
    s.with("PQMOTE_PIN", "").refuses(&format!("sign --key {ML_DSA} fw"), "not tried");
    s.refuses(&format!("sign --key {ML_DSA}?pin-value=1;module-name=a fw"), "`&` after it");
    assert_eq!(count(&s, "login"), 0);
    s.with("PQMOTE_PIN", "0000").refuses(&format!("sign --key {HSS} fw"), "PIN is wrong");
    assert_eq!(count(&s, "login"), 1);
    for content in ["pin 4711", "pin 4711 \n", "pin 4711\r", "\u{FEFF}pin 4711\r\n"] {
        s.write("pin", content);
        s.ok(&format!("sign --key {ML_DSA}?pin-source=file:pin fw"));
    }
}

#[test]
fn a_pin_in_the_uri_is_never_printed() {
    let s = without_pin();
    for command in [
        "sign fw --key pkcs11:object=ml-dsa?pin-value=pin%204711",
        "sign fw --key pkcs11:pin-value=pin%204711;object=missing",
        "sign fw --key pkcs11:object=ml-dsa?pin=4711",
        "sign fw --key pkcs11:object=ml-dsa?pin-value=4711%",
        "verify fw --pub pkcs:object=ml-dsa?PIN-VALUE=4711",
        "sign fw --key pkcs11:object=ml-dsa?module-path=no.so;pin-value=%34711",
        "sign fw --key pkcs11:object=ml-dsa?pin-source=4711",
        "sign fw --key pkcs:object=ml-dsa?pin-value=4711",
        "sign fw --kee=pkcs11:object=ml-dsa?pin-value=4711",
        "verify fw --pub pkcs11:object=ml-dsa?pin-value=4711",
        "info fw pkcs11:object=ml-dsa?pin-value=4711",
    ] {
        let said = said(&s.run(command));
        assert!(!said.is_empty() && !said.contains("4711"), "{said}");
    }
}

#[test]
fn a_uri_that_names_no_one_key_says_why() {
    let s = with_pin();
    for (uri, cause) in [
        ("token=other", "The module has \"my token\""),
        ("object=missing", "no such private key"),
        ("label=hss", "does not define"),
        ("object=a;object=b", "twice"),
        ("object=hss;type=cert", "`private` or `public`"),
        ("object=hss?module-path=missing.so", "cannot load missing.so"),
    ] {
        s.refuses(&format!("sign fw --key pkcs11:{uri}"), cause);
    }
    s.refuses("sign fw --key pkcs11:token=my%20token", "2 keys fit");
    Sandbox::new().refuses(&format!("sign fw --key {HSS}"), "PQMOTE_PKCS11_MODULE");
}

#[test]
fn a_token_signs_mcuboot_images() {
    let s = with_pin();
    s.write("app.bin", crate::mcuboot::app().unsigned());
    let sign = |uri: &str| format!("mcuboot sign app.bin --key {uri} --out app.bin");
    s.refuses(&sign(HSS), "one-level");
    ["hss.key", "hss.pub"].iter().for_each(|name| s.remove(name));
    s.ok("keygen --out hss --levels 5/2");
    for (uri, name) in [(HSS, "hss"), (ML_DSA, "ml-dsa")] {
        s.ok(&sign(uri));
        s.ok(&format!("mcuboot verify app.bin --pub {name}.pub"));
    }
}

#[test]
fn slh_dsa_signs_in_the_set_that_the_token_names() {
    let s = with_pin();
    s.ok("keygen --out slh-dsa --alg slh-dsa-shake-128f");
    s.ok("sign --key pkcs11:object=slh-dsa fw --context 0102");
    s.ok("verify --pub slh-dsa.pub fw --context 0102");
}
