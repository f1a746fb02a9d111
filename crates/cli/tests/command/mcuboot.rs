//! `pqmote mcuboot`. xtask's step `MCUboot images` has imgtool's own, and other verifiers.

use std::io::Write;

use pqmote_testkit::flipped;
use pqmote_testkit::mcuboot::{Hashed, TRAILER_MAGIC, image};

use crate::sandbox::Sandbox;

const SIGN: &str = "mcuboot sign app.bin --key k.key --out signed.bin";
const VERIFY: &str = "mcuboot verify signed.bin --pub k.pub";
/// The key's hash and a signature of H5/W8, each with its head.
const ADDED: usize = 4 + 32 + 4 + 1292;

pub fn app() -> Hashed {
    image(&[0x5A; 5000], &[(0x50, &[7, 0, 0, 0])])
}

fn with_app() -> Sandbox {
    let s = Sandbox::with_key("5/8");
    s.write("app.bin", app().unsigned());
    s
}

#[test]
fn each_family_signs_and_only_its_key_verifies() {
    for options in [
        "--levels 5/8",
        "--levels 5/2 --bare --hash shake256-192",
        "--alg ml-dsa-65",
        "--alg slh-dsa-shake-128f",
    ] {
        let s = Sandbox::new();
        s.write("app.bin", app().unsigned());
        ["k", "other"].iter().for_each(|name| _ = s.ok(&format!("keygen --out {name} {options}")));
        s.says(1, "mcuboot verify app.bin --pub k.pub", "has no signature");
        s.ok(SIGN);
        s.ok(VERIFY);
        s.says(1, "mcuboot verify signed.bin --pub other.pub", "does not match");
        s.refuses("mcuboot sign signed.bin --key k.key --out again.bin", "already signed");
        s.ok("mcuboot sign signed.bin --key other.key --out signed.bin");
        s.ok("mcuboot verify signed.bin --pub other.pub");
        s.ok(VERIFY);
        assert_eq!(s.info("signed.bin")["signatures"].as_array().unwrap().len(), 2);
    }
}

#[test]
fn the_stored_hash_is_not_trusted() {
    let s = with_app();
    s.ok(SIGN);
    let (signed, mut other) = (s.read("signed.bin"), app());
    s.write("signed.bin", flipped(&signed, 8 * 100));
    s.says(1, VERIFY, "stored hash");
    other.0[100] ^= 1;
    s.write(
        "signed.bin",
        other.with(&[(0x10, &other.hash()), (0x26, &signed[signed.len() - 1292..])]),
    );
    s.says(1, VERIFY, "signature does not match");
    s.write("app.bin", flipped(&app().unsigned(), 8 * 100));
    s.refuses(SIGN, "stored hash");
}

#[test]
fn a_padded_image_keeps_its_trailer_or_is_refused() {
    let s = with_app();
    let padded = |erased, room: usize| {
        let trailer = [&vec![erased; 3120 - 24][..], &[1], &[erased; 7], TRAILER_MAGIC].concat();
        [app().unsigned(), vec![erased; room], trailer].concat()
    };
    for erased in [0xFF, 0] {
        s.write("app.bin", padded(erased, ADDED - 1));
        s.refuses(SIGN, "does not fit");
        s.ok(&format!("{SIGN} --trailer-size 1584"));
        s.write("app.bin", padded(erased, ADDED));
        s.ok(SIGN);
        s.ok(VERIFY);
        let (before, after) = (s.read("app.bin"), s.read("signed.bin"));
        assert_eq!(before[before.len() - 3120..], after[before.len() - 3120..]);
    }
    s.write("app.bin", [app().unsigned(), app().unsigned()].concat());
    s.refuses(SIGN, "not padding");
}

#[test]
fn what_cannot_be_signed_is_named_and_spends_nothing() {
    let (s, good) = (with_app(), app().unsigned());
    let with_byte = |at: usize, value| {
        let mut hashed = app();
        hashed.0[at] = value;
        hashed.unsigned()
    };
    for (bytes, cause) in [
        (with_byte(16, 0x04), "encrypted"),
        (with_byte(16, 0x08), "encrypted"),
        (with_byte(17, 0x04), "compressed"),
        (with_byte(0, 0x3C), "before 1.0"),
        (with_byte(8, 16), "header size"),
        (with_byte(10, 0), "TLV area"),
        (with_byte(15, 0xFF), "cut short"),
        ([&[0x96, 0xF3, 0xB8, 0x3D], &good[4..]].concat(), "big-endian"),
        (good[..good.len() - 1].into(), "cut short"),
        (app().with(&[]), "no hash"),
        (app().with(&[(0x10, &app().hash()), (0xA0, &[0; 65_000])]), "65,535"),
        (b"\xEF\xBB\xBF:040000003DB8F3967E\r\n:00000001FF\r\n".into(), "Intel HEX"),
        (Vec::new(), "imgtool sign"),
        (s.read("k.pub"), "is a public key"),
    ] {
        s.write("app.bin", bytes);
        s.refuses(SIGN, cause);
    }
    std::fs::File::create(s.path("app.bin")).unwrap().set_len(1 << 30).unwrap();
    s.refuses(SIGN, "256 MiB");

    s.write("app.bin", good);
    for (name, options, cause) in
        [("two", "--levels 5/8,5/8", "one-level"), ("ed", "--alg ed25519", "takes LMS")]
    {
        s.ok(&format!("keygen --out {name} {options}"));
        s.refuses(&SIGN.replace("k.key", &format!("{name}.key")), cause);
    }
    assert!(!s.has("signed.bin"));
}

#[test]
fn the_output_replaces_only_its_like() {
    let s = with_app();
    s.write("other.bin", image(b"another build", &[]).unsigned());
    for (out, loss) in [
        ("k.pub", "a public key"),
        ("k.key", "a private key"),
        ("fw", "no MCUboot"),
        ("other.bin", "another image"),
    ] {
        s.refuses(&SIGN.replace("signed.bin", out), loss);
    }
    s.ok(&format!("{} --force", SIGN.replace("signed.bin", "fw")));
    s.ok(&SIGN.replace("signed.bin", "fw"));
    s.write("signed.bin", s.run(&SIGN.replace("signed.bin", "-")).stdout);
    s.ok(VERIFY);
    s.refuses(&SIGN.replace("signed.bin", "signed.hex"), "Intel HEX");

    s.ok("keygen --out second --levels 5/8");
    s.refuses(&SIGN.replace("k.key", "second.key"), "this key has not signed");
    s.ok("mcuboot sign signed.bin --key second.key --out signed.bin");
    s.refuses(SIGN, "more signatures");
    s.refuses("sign --key k.key app.bin --out signed.bin", "--force");
}

#[test]
fn info_and_audit_read_images() {
    let s = with_app();
    let copy = s.read("k.key");
    s.ok(SIGN);
    let info = s.info("signed.bin");
    assert_eq!((&info["version"], &info["index"]), (&"1.2.3+4".into(), &0.into()));
    s.says(0, "key audit .", "1 signature");

    s.write("k.key", copy);
    s.forget();
    s.ok("key adopt --key k.key --unused");
    s.ok("sign --key k.key fw");
    s.says(1, "key audit .", "Reused: leaf 0");

    let mut hex = Vec::new();
    let parts = [(0, &b"a boot loader"[..]), (0xF800, &s.read("signed.bin"))];
    pqmote_cli::suit::hex_file::write(&parts, &mut |line| Ok(hex.write_all(line)?)).unwrap();
    s.write("merged.hex", hex);
    s.remove("signed.bin");
    s.says(1, "key audit .", "merged.hex");
}
