use sha2::{Digest, Sha256};

use super::{CREATE, algorithms, shown};
use crate::sandbox::Sandbox;

#[test]
fn the_envelope_is_as_the_formats_page_has_it() {
    let s = Sandbox::new();
    // The ids are those of the draft's examples.
    let create = "suit create --image fw --sequence 7 --vendor arm.com --class suit --out fw.suit";
    s.says(0, create, "no signature yet");
    let manifest = format!(
        "587c a6 0101 0207 03 585d a2 0281814100 04 5854 86 14 a4 \
         0150 fa6b4a53d5ad5fdfbe9de663e4d41ffe 0250 1492af1425695e48bf429b2d51f2ab45 \
         03 5824 822f5820{} 0e0c 010f 020f \
         07 43 82030f 09 43 821702 14 4b 86 14 a1 15 626677 1502 030f",
        hex::encode(Sha256::digest(s.read("fw")))
    );
    let manifest = hex::decode(manifest.replace(' ', "")).unwrap();
    let head = hex::decode("d86ba2025827815824822f5820").unwrap();
    assert_eq!(
        s.read("fw.suit"),
        [&head[..], &Sha256::digest(&manifest), &[3], &manifest].concat()
    );

    let by_name = s.read("fw.suit");
    let by_id = (create.replace("arm.com", "FA6B4A53-D5AD-5FDF-BE9D-E663E4D41FFE"))
        .replace("--class suit", "--class 1492af14-2569-5e48-bf42-9b2d51f2ab45");
    s.ok(&by_id);
    assert_eq!(s.read("fw.suit"), by_name);
}

#[test]
fn every_scheme_signs_and_no_other_key_passes() {
    let s = Sandbox::with_key("5/1,5/1");
    s.ok(&format!("{CREATE} --key k.key"));
    s.ok("suit verify fw.suit --pub k.pub --image fw");
    let names =
        ["ml-dsa-44", "ml-dsa-65", "ml-dsa-87", "falcon-512", "falcon-1024", "ed25519", "p256"];
    for name in names {
        s.ok(&format!("keygen --alg {name} --out {name}"));
        s.ok(&format!("keygen --alg {name} --out other-{name}"));
        s.ok(&format!("{CREATE} --key {name}.key"));
        assert_eq!(algorithms(&s), [name]);
        s.ok(&format!("suit verify fw.suit --pub {name}.pub --image fw"));
        s.says(1, &format!("suit verify fw.suit --pub other-{name}.pub"), "no valid signature");
        s.says(1, "suit verify fw.suit --pub k.pub", "no valid signature");
    }
}

#[test]
fn the_uri_and_the_digest_can_be_chosen() {
    let s = Sandbox::with_key("5/1");
    let uri = || {
        shown(&s, "fw.suit")["manifest"]["install"][0]["directive-override-parameters"]["uri"]
            .clone()
    };
    s.ok(&format!("{CREATE} --key k.key --uri coap://example.com/fw --digest sha3-256"));
    assert_eq!(uri(), "coap://example.com/fw");
    let digest = format!("sha3-256:{}", hex::encode(sha3::Sha3_256::digest(s.read("fw"))));
    assert_eq!(shown(&s, "fw.suit")["images"][0]["digest"], digest);
    s.ok("suit verify fw.suit --pub k.pub --image fw");

    s.remove("fw.suit");
    s.copy("fw", "#a;é.bin");
    s.ok(&CREATE.replace("--image fw", "--image ./#a;é.bin"));
    assert_eq!(uri(), "%23a%3B%C3%A9.bin");
}

#[test]
fn a_file_that_only_describes_a_binary_is_refused_by_name() {
    let s = Sandbox::with_key("5/1");
    let create = format!("{CREATE} --key k.key");
    let hex = ":020000040800F2\r\n:04000000DEADBEEFC4\r\n:00000001FF\r\n";
    let wide: Vec<u8> =
        format!("\u{FEFF}{hex}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let described = [
        (b"\x7FELF\x01\x01\x01\0\0\0".to_vec(), "an ELF file"),
        (hex.into(), "objcopy -I ihex -O binary fw"),
        (format!("\u{FEFF}; built today\n\n  {}\x1A", hex.to_lowercase()).into(), "Intel HEX"),
        (format!("{hex}\0\0\0").into(), "Intel HEX"),
        (hex.repeat(3000).into(), "Intel HEX"),
        (wide, "Intel HEX"),
        (b"S1070000DEADBEEFC0\nS9030000FC\n".to_vec(), "S-record"),
        (b"UF2\nWQ]\x9E\0\0".to_vec(), "a UF2 file"),
    ];
    for (file, name) in described {
        s.write("fw", file);
        s.refuses(&create, name);
        assert!(!s.has("fw.suit"));
    }
    s.ok(&format!("{create} --as-is"));
    s.ok("suit verify fw.suit --pub k.pub --image fw");

    s.copy("fw.suit", "fw");
    s.refuses(&create, "a SUIT envelope");
    s.copy("k.key", "fw");
    s.refuses(&format!("{create} --as-is --integrate"), "is a private key");
    s.write("fw", "");
    s.refuses(&create, "fw is empty");
    // A binary may well have a record's characters in it.
    s.write("fw", [b":04000000DEADBEEFC4\n", &[0, 1, 2][..]].concat());
    s.ok(&create);
}

#[test]
fn a_request_that_must_fail_spends_no_leaf() {
    let s = Sandbox::with_key("5/1");
    let create = format!("{CREATE} --key k.key");
    s.ok("keygen --out bare --levels 5/1 --bare");
    s.ok("keygen --out spent --levels 5/1");
    s.ok("key advance --key spent.key --to 32");
    s.ok("keygen --out current --levels 5/1");
    s.copy("current.key", "old.key");
    s.ok("sign --key current.key fw");
    s.copy("k.key", "twin.key");
    s.write("notes", "keep these");
    std::fs::File::create(s.path("sparse")).unwrap().set_len(1 << 32).unwrap();
    for (more, cause) in [
        ("--key missing.key", "cannot read missing.key"),
        ("--key k.pub", "is a public key"),
        ("--key bare.key", "COSE takes only HSS"),
        ("--key spent.key", "is used up"),
        ("--key old.key", "old copy"),
        ("--key k.key", "are the same key"),
        ("--key twin.key", "are the same key"),
        ("--key current.key --key-id 01", "exactly one --key"),
        ("--key-id xyz", "in hex"),
        ("--uri #fw", "needs --integrate"),
        ("--uri é", "must be ASCII"),
    ] {
        s.refuses(&format!("{create} {more}"), cause);
    }
    for (old, new, cause) in [
        ("fw.suit", "fw", "would replace an input"),
        ("fw.suit", "k.key", "would replace an input"),
        ("fw.suit", "k.pub", "would replace a public key"),
        ("fw.suit", "k.cache", "would replace"),
        ("fw.suit", "notes", "no envelope"),
        ("fw.suit", "missing/fw.suit", "cannot write"),
        ("--image fw", "--image .", "no file name"),
        ("--image fw", "--image sparse", "4 GiB"),
        ("--image fw", "--image missing", "cannot read missing"),
        ("example.com", "https://example.com", "neither a domain name"),
        ("example.com", "cfbff0d1-9375-5685-968c-48ce8b15ae1", "mistyped UUID"),
        ("example.com", "cfbff0d1-9375-5685-968c-48ce8b15ae17a", "mistyped UUID"),
        ("example.com", "cfbffOd1-9375-5685-968c-48ce8b15ae17", "mistyped UUID"),
        ("example.com", "cfbff0d193755685968c48ce8b15ae17", "mistyped UUID"),
        ("lamp", "cfbff0d1-9375-5685-968c48ce8b15ae17", "mistyped UUID"),
        ("example.com", "cfbff0d1_9375_5685_968c_48ce8b15ae17", "mistyped UUID"),
        ("lamp", "{cfbff0d1-9375-5685-968c-48ce8b15ae17}", "mistyped UUID"),
        ("--sequence 7", "--sequence 9223372036854775808", "2^63 or more"),
        ("lamp", "lamp\r", "white space"),
        ("--sequence 7", "--sequence 1.2", "invalid digit"),
    ] {
        s.refuses(&create.replace(old, new), cause);
    }
    assert!(!s.has("fw.suit"));
    s.says(0, &create, "index 0");
    assert_eq!(s.sign("k.key"), 1);
}

#[test]
fn a_sequence_number_that_would_bar_all_others_needs_force() {
    let s = Sandbox::with_key("5/1");
    let create = |number: u64| CREATE.replace("--sequence 7", &format!("--sequence {number}"));
    s.ok(&create((1 << 63) - 1));
    s.ok(&format!("{} --force", create(u64::MAX)));
    s.refuses("suit sign fw.suit --key k.key", "2^63 or more");
    s.refuses("suit to-be-signed fw.suit --pub k.pub", "2^63 or more");
    s.ok("suit sign fw.suit --key k.key --force");
}

#[test]
fn a_name_with_many_hex_digits_is_still_a_name() {
    let s = Sandbox::new();
    for (vendor, class) in [("face-cafe.de", "nrf52840-dk-a1-b2"), ("acme", &"0123abcd".repeat(5))]
    {
        s.ok(&CREATE.replace("example.com", vendor).replace("lamp", class));
    }
}

#[cfg(feature = "research")]
#[test]
fn a_research_scheme_signs_no_envelope() {
    let s = super::signed();
    s.ok("keygen --alg walnut-single-braid --out w");
    s.refuses(&format!("{CREATE} --key k.key --key w.key"), "research scheme");
    s.refuses("suit to-be-signed fw.suit --pub w.pub", "research scheme");
    s.refuses("suit verify fw.suit --pub w.pub", "research scheme");
}
