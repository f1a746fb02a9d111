//! The main job, and each command's options.

use serde_json::json;

use crate::sandbox::Sandbox;

#[test]
fn every_hash_and_form_signs_and_verifies() {
    let non_standard =
        ["sha3-256", "ascon-hash256"].iter().filter(|_| cfg!(feature = "lms-non-standard"));
    for hash in ["sha256", "sha256-192", "shake256", "shake256-192"].iter().chain(non_standard) {
        for (shape, form) in [("5/2", "hss"), ("5/2 --bare", "bare"), ("5/4,5/1", "hss")] {
            let s = Sandbox::new();
            let said = s.ok(&format!("keygen --out k --hash {hash} --levels {shape}"));
            assert_eq!(said.contains("not standard"), ["sha3-256", "ascon-hash256"].contains(hash));
            assert_eq!(s.read("k.pub").starts_with(b"-----BEGIN PUBLIC KEY-----\n"), form == "hss");
            assert_eq!([s.sign("k.key"), s.sign("k.key")], [0, 1]);
            for file in ["k.key", "k.pub", "fw.sig"] {
                let info = s.info(file);
                assert_eq!((&info["hash"], &info["form"]), (&json!(hash), &json!(form)));
            }
            s.write("fw", b"firmware\n\0\xFF");
            s.says(1, "verify --pub k.pub fw", "does not match");
        }
    }
}

#[test]
fn the_default_key_is_15_4_and_info_describes_its_files() {
    let s = Sandbox::new();
    s.ok("keygen --out k");
    s.sign("k.key");
    assert_eq!(s.listing(), ["fw", "fw.sig", "k.cache", "k.key", "k.pub"]);
    let key = s.info("k.key");
    assert_eq!((&key["algorithm"], &key["levels"]), (&json!("lms"), &json!("15/4")));
    assert_eq!((&key["remaining"], &key["public_key_size"]), (&json!(32_767), &json!(60)));
    assert_eq!(key["public_key"], s.info("k.pub")["public_key"]);
    for file in ["k.key", "k.pub", "fw.sig"] {
        assert_eq!(s.number(file, "signature_size"), s.read("fw.sig").len() as u64);
    }
    s.says(0, "info k.key", "remaining:        32767\n");
    s.refuses("info fw", "is not a key or a signature");
}

#[test]
fn bad_options_are_named_and_make_no_file() {
    let s = Sandbox::new();
    for (options, cause) in [
        ("--levels 12/4", "a height is"),
        ("--levels 5/3", "a width is"),
        ("--levels 5", "HEIGHT/WIDTH"),
        ("--levels 5/1,5/1,5/1,5/1,5/1,5/1,5/1,5/1,5/1", "at most 8 levels"),
        ("--levels 5/1,5/1 --bare", "one level"),
        ("--hash md5", "possible values"),
        ("--alg rsa", "possible values"),
    ] {
        s.refuses(&format!("keygen --out k {options}"), cause);
    }
    s.refuses("keygen --out nowhere/k", "cannot write nowhere/k.key");
    s.refuses("keygen --out ./", "needs a file name");
    assert_eq!(s.listing(), ["fw"]);
}

#[test]
fn a_context_string_is_refused_and_an_empty_one_is_none() {
    let s = Sandbox::with_key("5/2");
    s.refuses("sign --key k.key fw --context 01", "lms takes no context");
    s.refuses("sign --key k.key fw --context zz", "not hex");
    s.ok("sign --key k.key fw --context=");
    s.refuses("verify --pub k.pub fw --context 01", "lms takes no context");
    s.ok("verify --pub k.pub fw --context= --alg lms");
}

#[test]
fn several_files_get_a_leaf_each() {
    let s = Sandbox::with_key("5/2");
    s.write("empty", b"");
    s.write("long", vec![7; 200_001]);
    s.refuses("sign --key k.key fw empty --out x", "--out names one signature");
    s.ok("sign --key k.key fw empty long");
    for (index, file) in (0..).zip(["fw", "empty", "long"]) {
        s.ok(&format!("verify --pub k.pub {file}"));
        assert_eq!(s.number(&format!("{file}.sig"), "index"), index);
    }
}

#[cfg(unix)]
#[test]
fn a_file_streams_in_less_memory_than_it_has() {
    let s = Sandbox::with_key("5/2");
    std::fs::File::create(s.path("huge")).unwrap().set_len(160 << 20).unwrap();
    s.shell(r#"ulimit -d 65536; "$0" sign --key k.key huge; "$0" verify --pub k.pub huge"#);
}

#[cfg(unix)]
#[test]
fn verify_reads_a_pipe() {
    let s = Sandbox::with_key("5/2");
    s.sign("k.key");
    s.shell(r#"cat fw | "$0" verify --pub k.pub /dev/stdin --sig fw.sig"#);
}

#[cfg(unix)]
#[test]
fn a_closed_stream_changes_no_verdict_but_loses_no_output_silently() {
    let s = Sandbox::with_key("5/2");
    let status = |arguments| {
        let closed = || {
            let (stream, _) = std::os::unix::net::UnixStream::pair().unwrap();
            stream.shutdown(std::net::Shutdown::Write).unwrap();
            std::os::fd::OwnedFd::from(stream)
        };
        s.command(arguments).stdout(closed()).stderr(closed()).status().unwrap().code()
    };
    assert_eq!(status("sign --key k.key fw"), Some(0));
    assert_eq!(status("verify --pub k.pub fw"), Some(0));
    assert_eq!(status("verify --pub k.pub k.pub --sig fw.sig"), Some(1));
    assert_eq!(status("pubkey k.pub --format pem"), Some(2));
}

#[test]
fn pubkey_writes_the_same_bytes_in_every_format() {
    let s = Sandbox::with_key("5/2");
    let format = |name| s.run(&format!("pubkey k.pub --format {name}")).stdout;
    let raw = format("raw");
    assert_eq!(raw[..12], [0, 0, 0, 1, 0, 0, 0, 5, 0, 0, 0, 2]);
    assert_eq!(format("pem"), s.read("k.pub"));
    assert_eq!(format("hex"), (hex::encode(&raw) + "\n").as_bytes());
    // SEQUENCE { SEQUENCE { id-alg-hss-lms-hashsig }, BIT STRING }, as RFC 9708 has it.
    let header = hex::decode("304e300d060b2a864886f70d0109100311033d00").unwrap();
    assert_eq!(format("der"), [header, raw.clone()].concat());
    for (language, declaration) in [("rust", "[u8; 60] = ["), ("c", "public_key[60] = {")] {
        let source = String::from_utf8(format(language)).unwrap();
        let digits: String = source.split("0x").skip(1).map(|rest| &rest[..2]).collect();
        assert!(source.contains(declaration) && digits == hex::encode(&raw), "{source}");
    }
    s.ok("keygen --out bare --levels 5/2 --bare");
    s.refuses("pubkey bare.pub --format pem", "no standard defines");
}

#[test]
fn fast_verify_leaves_the_verifier_fewer_hashes() {
    use pqmote::lms::VerifyingKey;
    use pqmote::prelude::*;

    let s = Sandbox::with_key("5/4");
    let key = s.run("pubkey k.pub --format raw").stdout;
    let hashes = |options: &str| {
        s.ok(&format!("sign --key k.key {options}fw"));
        let unit = pqmote_testkit::MockUnit::with_contexts(2);
        VerifyingKey::hss(&unit, &key).unwrap().verify(&s.read("fw"), &s.read("fw.sig")).unwrap();
        unit.hashes.get()
    };
    // The mean is about 520 without, give or take 37, and 400 with.
    let total = |options| (0..8).map(|_| hashes(options)).sum::<u64>();
    assert!(total("--fast-verify ") + 8 * 40 < total(""));
    s.refuses("sign --key k.key fw --fast-verify=0", "not in 1..=65536");
}
