//! Keys and signatures as people keep them.

use base64ct::{Base64, Base64UrlUnpadded, Encoding};
use pqmote_testkit::SeededRng;

use crate::sandbox::Sandbox;

fn signed() -> Sandbox {
    let s = Sandbox::with_key("5/8");
    s.sign("k.key");
    s
}

fn wrapped(text: &str, width: usize) -> String {
    let lines = text.as_bytes().chunks(width).map(|line| str::from_utf8(line).unwrap());
    lines.collect::<Vec<_>>().join("\n") + "\n"
}

pub fn pem(label: &str, der: &[u8]) -> String {
    let body = wrapped(&Base64::encode_string(der), 64);
    format!("-----BEGIN {label}-----\n{body}-----END {label}-----\n")
}

/// A DER element of less than 64 KiB.
pub fn der(tag: u8, parts: &[&[u8]]) -> Vec<u8> {
    pqmote_testkit::x509::der(tag, &parts.concat())
}

fn certificate(key_info: &[u8]) -> Vec<u8> {
    let algorithm = &key_info[2..17];
    let name = der(0x30, &[&der(0x31, &[&der(0x30, &[b"\x06\x03\x55\x04\x03\x0C\x04test"])])]);
    let time = der(0x17, &[b"260101000000Z"]);
    let validity = der(0x30, &[&time, &time]);
    let to_be_signed = der(0x30, &[b"\x02\x01\x01", algorithm, &name, &validity, &name, key_info]);
    der(0x30, &[&to_be_signed, algorithm, &der(0x03, &[&[0; 1300]])])
}

/// What editors and shells make of a text file.
pub fn as_saved(text: &str) -> Vec<Vec<u8>> {
    let crlf = text.replace('\n', "\r\n");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{FEFF}{crlf}").encode_utf16().flat_map(bytes).collect()
    };
    vec![
        text.into(),
        text.trim_end().into(),
        text.replace('\n', "\r").into(),
        format!("\n\n  {}\n", text.replace('\n', " \n\n\t")).into(),
        format!("\u{FEFF}{crlf}").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ]
}

fn hex_forms(raw: &[u8]) -> [String; 4] {
    let colons = wrapped(&hex::encode(raw), 2).trim_end().replace('\n', ":");
    let upper = wrapped(&hex::encode_upper(raw), 61);
    [hex::encode(raw) + "\n", upper, colons, format!("0x{}", hex::encode(raw))]
}

#[test]
fn every_form_of_a_public_key_is_the_same_key() {
    let s = signed();
    let [raw, info] =
        ["raw", "der"].map(|form| s.run(&format!("pubkey k.pub --format {form}")).stdout);
    let (key, cert) = (pem("PUBLIC KEY", &info), pem("CERTIFICATE", &certificate(&info)));
    let one_line = key.replace('\n', "");
    let mut texts = vec![format!("Release key, 2026\n-----\n\n{key}Thanks!\n"), one_line];
    texts.extend([format!("{key}{cert}"), key.clone(), cert, Base64::encode_string(&info)]);
    texts.extend(hex_forms(&raw));

    let wrapped_twice = der(0x30, &[&info[2..17], &der(0x03, &[&[0], &der(0x04, &[&raw])])]);
    let latin1 = [b"Schl\xFCssel\n", key.as_bytes()].concat();
    let binary = [certificate(&info), info, raw.clone(), wrapped_twice, latin1];
    for file in texts.iter().flat_map(|text| as_saved(text)).chain(binary) {
        s.write("kept", &file);
        assert_eq!(s.run("pubkey kept --format raw").stdout, raw, "{}", file.escape_ascii());
        s.ok("verify --pub kept fw");
    }
}

#[test]
fn every_form_of_a_signature_is_the_same_signature() {
    let s = signed();
    let raw = s.read("fw.sig");
    let base64 = Base64::encode_string(&raw);
    let texts = [wrapped(&base64, 76), base64, Base64UrlUnpadded::encode_string(&raw)];
    for file in texts.iter().chain(&hex_forms(&raw)).flat_map(|text| as_saved(text)) {
        s.write("kept", &file);
        assert_eq!(s.verified_index("kept"), 0);
    }
}

#[test]
fn the_signed_file_is_taken_byte_for_byte() {
    let s = Sandbox::with_key("5/2");
    s.write("notes", "abcd\n");
    s.ok("sign --key k.key notes");
    for other in &as_saved("abcd\n")[1..] {
        s.write("notes", other);
        s.says(1, "verify --pub k.pub notes", "does not match");
    }
}

#[test]
fn the_wrong_file_is_called_by_its_name() {
    let s = signed();
    s.ok("keygen --out bare --levels 5/8 --bare");
    s.ok("keygen --out wide --levels 5/4");
    s.ok("sign --key bare.key fw --out bare.sig");
    for (status, arguments, cause) in [
        (2, "verify --pub k.key fw", "k.key is a private key, where a public key is needed"),
        (2, "verify --pub fw k.pub", "swapped, since k.pub is a public key"),
        (2, "verify --pub fw.sig fw --sig k.pub", "fw.sig is a signature, where a public key"),
        (1, "verify --pub k.pub fw.sig --sig fw", "swapped, since fw.sig is a signature"),
        (2, "verify --pub k.pub fw.sig", "fw.sig is a signature"),
        (1, "verify --pub k.pub fw --sig k.pub", "k.pub is a public key, where a signature"),
        (1, "verify --pub k.pub fw --sig bare.sig", "does not match"),
        (1, "verify --pub bare.pub fw", "does not match"),
        (1, "verify --pub wide.pub fw", "other parameters (`--hash sha256 --levels 5/8`)"),
        (2, "verify --pub k.pub missing --sig fw", "cannot read missing"),
        (2, "verify --pub k.pub . --sig fw.sig", "it is a folder"),
        (2, "verify --pub k.pub fw --sig missing", "cannot read missing"),
        (2, "sign --key k.pub fw", "k.pub is a public key, where a private key is needed"),
        (2, "sign --key fw k.key", "swapped, since k.key is a private key"),
    ] {
        s.says(status, arguments, cause);
    }
}

#[test]
fn a_broken_public_key_is_refused_with_its_cause() {
    let s = signed();
    s.ok("keygen --out other --levels 5/1");
    let [raw, info] =
        ["raw", "der"].map(|form| s.run(&format!("pubkey k.pub --format {form}")).stdout);
    let x25519 = [&hex::decode("302a300506032b656e032100").unwrap()[..], &[9; 32]].concat();
    for (file, cause) in [
        (vec![], "it is empty"),
        (raw[..59].into(), "cut short"),
        (raw[4..59].into(), "cut short"),
        (raw[..32].into(), "cut short"),
        (info[..32].into(), "whole SubjectPublicKeyInfo"),
        ([&raw[..], b"\n"].concat(), "trailing bytes"),
        ([&raw[..7], &[99], &raw[8..]].concat(), "unknown type code"),
        (hex::encode(&raw)[1..].into(), "odd number of hex digits"),
        (info[..70].into(), "whole SubjectPublicKeyInfo"),
        (s.read("k.pub")[..100].into(), "no matching END line"),
        (pem("PUBLIC KEY", &x25519).into(), "1.3.101.110"),
        (pem("PRIVATE KEY", &x25519).into(), "a private key"),
        ([s.read("k.pub"), s.read("other.pub")].concat(), "several different keys"),
        (b"<html>Not found</html>".into(), "not valid PEM, hex or base64"),
        (
            [&[0xFF, 0xFE][..], &raw.iter().flat_map(|&b| [b, 0]).collect::<Vec<_>>()].concat(),
            "PowerShell",
        ),
    ] {
        s.write("bad", file);
        s.refuses("verify --pub bad fw", cause);
    }
}

#[test]
fn a_malformed_signature_is_not_valid() {
    let s = signed();
    let raw = s.read("fw.sig");
    for (file, cause) in [
        (vec![], "it is empty"),
        (raw[..raw.len() - 1].into(), "cut short"),
        ([&raw[..], &[0]].concat(), "trailing bytes"),
        ([&raw[..7], &[32], &raw[8..]].concat(), "past the end of the tree"),
        ([&raw[..11], &[99], &raw[12..]].concat(), "unknown type code"),
    ] {
        s.write("fw.sig", file);
        s.says(1, "verify --pub k.pub fw", cause);
    }
}

#[test]
fn a_file_over_1_mib_is_refused_unread() {
    let s = signed();
    std::fs::File::create(s.path("huge")).unwrap().set_len(1 << 36).unwrap();
    for huge in ["huge"].into_iter().chain(cfg!(unix).then_some("/dev/zero")) {
        s.says(1, &format!("verify --pub k.pub fw --sig {huge}"), "over 1 MiB");
        s.refuses(&format!("verify --pub {huge} fw"), "over 1 MiB");
        s.refuses(&format!("info {huge}"), "over 1 MiB");
    }
    s.refuses("sign --key huge fw", "over 1 MiB");
}

#[test]
fn mangled_text_never_panics() {
    let (s, mut rng) = (signed(), SeededRng::new(3));
    let samples = as_saved(&format!("é\n{}", String::from_utf8(s.read("k.pub")).unwrap()));
    for sample in samples.iter().cycle().take(180) {
        let (mut file, random) = (sample.clone(), rng.bytes(4));
        let at = usize::from(random[0]) * file.len() / 256;
        let len = usize::from(random[1] % 8).min(file.len() - at);
        file.splice(at..at + len, random[2..].iter().copied().take(usize::from(random[1] >> 6)));
        s.write("mangled", &file);
        let status = s.run("info mangled").status.code();
        assert!(matches!(status, Some(0 | 2)), "{status:?} for {}", file.escape_ascii());
    }
}
