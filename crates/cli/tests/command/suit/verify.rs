use pqmote_testkit::suit::{
    Envelope, Manifest, bytes, command, head, map, member, parameter, run, set, text,
};

use super::{CREATE, replaced, shown, signed, with_member};
use crate::sandbox::Sandbox;

const VERIFY: &str = "suit verify fw.suit --pub k.pub";

#[test]
fn the_image_and_the_ids_must_be_the_manifests() {
    let s = signed();
    s.says(0, VERIFY, "No image was checked");
    s.says(0, &format!("{VERIFY} --image fw --vendor example.com --class lamp"), "fw matches");
    s.says(1, &format!("{VERIFY} --vendor example.org"), "another vendor");
    s.says(1, &format!("{VERIFY} --vendor example.com --class lock"), "another class");
    for (image, cause) in [
        (&b"firmware\r\n\0\xFE"[..], "its digest differs"),
        (b"firmware\n\0\xFF", "it has 11 bytes, and the manifest says 12"),
        (b"\x7FELF", "an ELF file"),
        (b"", "it has 0 bytes"),
    ] {
        s.write("other", image);
        s.says(1, &format!("{VERIFY} --image other"), cause);
    }
}

#[test]
fn an_integrated_image_is_always_checked() {
    let s = Sandbox::with_key("5/1");
    s.write("fw", b"firmware\0".repeat(150_000));
    s.ok(&format!("{CREATE} --key k.key --integrate"));
    assert_eq!(shown(&s, "fw.suit")["integrated_payloads"][0]["size"], 1_350_000);
    s.says(0, VERIFY, "The integrated image \"#image\" matches");
    let good = s.read("fw.suit");
    s.write("fw.suit", replaced(&good, b"firmware", b"FIRMWARE"));
    s.says(1, &format!("{VERIFY} --image fw"), "integrated");

    let mut stripped = good[..good.len() - 1_350_000 - 5 - 7].to_vec();
    stripped[2] -= 1;
    s.write("fw.suit", stripped);
    s.says(1, VERIFY, "lacks the integrated image");
}

#[test]
fn no_byte_of_an_envelope_can_change() {
    let s = Sandbox::new();
    s.ok("keygen --alg ed25519 --out k");
    s.ok(&format!("{CREATE} --key k.key"));
    let good = s.read("fw.suit");
    for at in 0..good.len() {
        let mut changed = good.clone();
        changed[at] ^= 1 << (at % 8);
        s.write("fw.suit", changed);
        s.says(1, VERIFY, "fw.suit");
        assert!(matches!(s.run("suit show fw.suit").status.code(), Some(0 | 1)), "byte {at}");
    }
}

#[test]
fn a_malformed_envelope_gives_1_and_its_cause() {
    let s = signed();
    let good = s.read("fw.suit");
    let nested = [&[0x18, 0x63][..], &[0x81; 100_000], &[0]].concat();
    for (file, cause) in [
        (Vec::new(), "it is empty"),
        (good[..good.len() - 1].into(), "cut short"),
        ([&good[..], b"\n"].concat(), "trailing bytes"),
        (good[2..].into(), "tag, 107"),
        ([&good[..2], &[0xBF], &good[3..], &[0xFF]].concat(), "indefinite"),
        (with_member(&good, b"\x03\x40"), "duplicate key"),
        (with_member(&good, &nested), "nested"),
        (with_member(&good, b"\x18\x63\x9B\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF"), "cut short"),
        (hex::encode(&good).into(), "it is text"),
        (s.read("k.pub"), "it is a public key"),
    ] {
        s.write("fw.suit", file);
        s.says(1, VERIFY, cause);
        s.says(1, "suit show fw.suit", cause);
    }
    s.remove("fw.suit");
    s.ok(CREATE);
    s.says(1, VERIFY, "it has no signature");
}

#[test]
fn any_other_trouble_gives_2() {
    let s = signed();
    s.says(2, "suit verify missing.suit --pub k.pub", "cannot read missing.suit");
    s.says(2, &format!("{VERIFY} --image missing"), "cannot read missing");
    s.says(2, &format!("{VERIFY} --pub k.pub"), "the same key");
    s.says(2, "suit verify fw.suit --pub k.key", "is a private key");
    s.says(2, "suit verify k.pub --pub fw.suit", "swapped");
    s.says(2, "suit show .", "cannot read .");
}

#[test]
fn an_id_counts_only_if_the_manifest_checks_it() {
    let s = Sandbox::new();
    s.ok("keygen --alg ed25519 --out k");
    let mut manifest = Manifest::for_image(1, b"image");
    manifest.shared.insert(0, set(&[(parameter::CLASS, bytes(&[0x11; 16]))]));
    s.write("fw.suit", Envelope::of(&manifest.encode()).encode());
    s.ok("suit sign fw.suit --key k.key");
    let classes = shown(&s, "fw.suit")["class_ids"].clone();
    let as_class = |place: usize| {
        format!("{VERIFY} --vendor arm.com --class {}", classes[place].as_str().unwrap())
    };
    s.says(1, &as_class(0), "checks for others");
    s.ok(&as_class(1));
}

#[test]
fn a_manifest_that_no_device_would_take_is_not_signed() {
    let s = Sandbox::new();
    s.ok("keygen --alg ed25519 --out k");
    for (first, cause) in [(command::ABORT, "abort"), (command::CHECK_VENDOR, "parameter")] {
        let mut manifest = Manifest::for_image(1, b"image");
        manifest.shared.insert(0, run(first));
        s.write("fw.suit", Envelope::of(&manifest.encode()).encode());
        s.says(1, "suit sign fw.suit --key k.key", cause);
    }
}

#[test]
fn a_long_language_is_not_repeated_for_each_component() {
    let (s, texts) = (Sandbox::new(), [head(5, 1), text(&"x".repeat(65)), map(&[])].concat());
    let manifest = Manifest::for_image(1, b"image").with_value(member::TEXT, bytes(&texts));
    s.write("fw.suit", Envelope::of(&manifest.encode()).encode());
    s.says(1, "suit show fw.suit", "at most 64 bytes");
}

#[test]
fn ids_that_were_not_checked_are_shown_as_such() {
    let (s, vendor) = (signed(), "cfbff0d1-9375-5685-968c-48ce8b15ae17");
    let class = shown(&s, "fw.suit")["class_ids"][0].as_str().unwrap().to_owned();
    s.says(0, VERIFY, &format!("The vendor id is unchecked ({vendor})"));
    let with_vendor = format!("{VERIFY} --vendor example.com");
    s.says(0, &with_vendor, &format!("The class id is unchecked ({class})"));
    assert!(!s.ok(&format!("{with_vendor} --class lamp")).contains("unchecked"));
}
