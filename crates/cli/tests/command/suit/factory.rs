//! `suit factory`, and images that are linked for their banks. The device's own code boots the results.

use pqmote::suit::{
    BootState, Bootloader, DecryptionKey, Error, FlashSlot, Identity, Installed, Layout, Payload,
    Policy, Scheme, SharedFlash, Stage, TrustStore, TrustedKey, Updater,
};
use pqmote_testkit::{MockFlash, SeededRng};

use super::{CREATE, signed};
use crate::sandbox::Sandbox;

const FACTORY: &str = "suit factory fw.suit --image fw --layout layout.x --out fw.hex";
const BASE: u32 = 0x0800_0000;
const LAYOUT: &str = "FLASH_BASE = 0x08000000; WRITE_SIZE = 8; ERASE_SIZE = 2K;
MEMORY {
    BOOT_STATE : ORIGIN = 0x08000000, LENGTH = 4K
    ENVELOPE_0 : ORIGIN = 0x08001000, LENGTH = 10K
    ENVELOPE_1 : ORIGIN = 0x08003800, LENGTH = 10K
    IMAGE_0 : ORIGIN = 0x08006000, LENGTH = 64K
    IMAGE_1 : ORIGIN = 0x08016000, LENGTH = 64K
    RUN : ORIGIN = 0x08026000, LENGTH = 64K
}";

fn factory_line(image: &[u8]) -> Sandbox {
    let s = Sandbox::with_key("5/1");
    s.write("fw", image);
    s.write("layout.x", LAYOUT);
    s.ok(&format!("{CREATE} --key k.key"));
    s
}

/// Programs `fw.hex` over `old`, erasing only the sectors that it writes to.
fn programmed<const WRITE: usize, const ERASE: usize>(
    s: &Sandbox,
    old: u8,
) -> MockFlash<WRITE, 1, ERASE> {
    let (mut flash, mut high, mut sector) = (vec![old; 0x3_6000], 0, None);
    for record in ihex::Reader::new(str::from_utf8(&s.read("fw.hex")).unwrap()) {
        match record.unwrap() {
            ihex::Record::ExtendedLinearAddress(segment) => high = u32::from(segment) << 16,
            ihex::Record::Data { offset, value } => {
                let at = (high + u32::from(offset) - BASE) as usize;
                if sector.replace(at / ERASE) != Some(at / ERASE) {
                    flash[at - at % ERASE..][..ERASE].fill(0xFF);
                }
                flash[at..][..value.len()].copy_from_slice(&value);
            }
            _ => {}
        }
    }
    MockFlash::from_bytes(&flash)
}

/// Installs `update`, if there is one, and boots. Returns the bank, the floor and the stage.
fn boot<const W: usize, const E: usize>(
    s: &Sandbox,
    flash: &MockFlash<W, 1, E>,
    update: Option<(&str, &str)>,
) -> Result<(usize, u64, Stage), Error> {
    let layout = Layout::parse(str::from_utf8(&s.read("layout.x")).unwrap()).unwrap();
    let key = hex::decode(s.info("k.pub")["public_key"].as_str().unwrap()).unwrap();
    let keys = [TrustedKey::new(Scheme::LMS, &key)];
    let (trust, lamp) =
        (TrustStore::new(&keys, Policy::ANY), Identity::named("example.com", "lamp"));
    let (flash, buffer) = (&SharedFlash::new(flash.clone()), &mut [0; 10 << 10]);
    let state = &mut BootState::open(flash, layout.state.clone())?;
    let mut updater = Updater::from_layout(&trust, &lamp, state, flash, &layout)?;
    if let Some((envelope, image)) = update {
        let verdict =
            updater.install(&s.read(envelope), &mut Payload::new(&s.read(image)), buffer)?;
        assert_eq!(verdict, Installed::Pending);
    }
    let boot = match layout.run {
        Some(run) => updater.boot_into(buffer, &mut FlashSlot::new(flash, run)?)?,
        None => updater.boot(buffer)?,
    };
    Ok((boot.bank, updater.state().floor(), updater.state().stage()))
}

#[test]
fn the_image_boots_confirmed_with_no_write_whatever_the_flash_held() {
    fn check<const WRITE: usize, const ERASE: usize>(s: &Sandbox) {
        let sizes = format!("WRITE_SIZE = {WRITE}; ERASE_SIZE = {ERASE};");
        s.write("layout.x", LAYOUT.replace("WRITE_SIZE = 8; ERASE_SIZE = 2K;", &sizes));
        s.ok(FACTORY);
        for old in [0xFF, 0x53] {
            let flash = programmed::<WRITE, ERASE>(s, old);
            assert_eq!((boot(s, &flash, None), flash.work()), (Ok((0, 7, Stage::Idle)), 0));
        }
    }
    let s = factory_line(&SeededRng::new(1).bytes(60_001));
    check::<8, 2048>(&s);
    check::<1, 128>(&s);
    check::<32, 256>(&s);
}

#[test]
fn images_for_two_banks_each_go_to_their_own() {
    let s = factory_line(b"linked for bank 0");
    s.write("fw1", "linked for the other bank");
    s.write("layout.x", LAYOUT.replace("RUN", "RAM"));
    s.says(0, &format!("{CREATE} --second-image fw1 --key k.key"), "17 bytes in bank 0 and 25 in");
    for image in ["fw", "fw1"] {
        s.ok(&format!("suit verify fw.suit --pub k.pub --image {image}"));
    }
    s.says(1, &FACTORY.replace("image fw", "image fw1"), "fw1 is not the image that fw.suit has");
    s.ok(FACTORY);
    let flash = programmed::<8, 2048>(&s, 0xFF);
    s.ok(&format!("{} --second-image fw1 --key k.key", CREATE.replace("7", "8")));
    assert_eq!(boot(&s, &flash, Some(("fw.suit", "fw"))), Err(Error::WrongSize));
    assert_eq!(boot(&s, &flash, Some(("fw.suit", "fw1"))), Ok((1, 7, Stage::Trial)));
}

#[test]
fn two_images_need_two_contents_and_two_names() {
    let s = signed();
    s.copy("fw", "same");
    s.refuses(&format!("{CREATE} --second-image same"), "the two images are the same");
    s.write("other", "another build");
    s.refuses(&format!("{CREATE} --second-image other --second-uri fw"), "both images would be");
    s.refuses(&format!("{CREATE} --second-image other --integrate"), "cannot be used with");
}

#[test]
fn what_would_not_boot_is_refused_by_its_cause() {
    let s = factory_line(&[7; 3000]);
    for (from, to, cause) in [
        ("0x08016000", "0x08015800", "layout.x is not a layout: IMAGE_1 overlaps IMAGE_0"),
        (
            "0x08026000, LENGTH = 64K",
            "0x08026000, LENGTH = 2K",
            "3000 bytes in flash, and RUN has 2048",
        ),
        ("0x08003800, LENGTH = 10K", "0x08003800, LENGTH = 2K", "and ENVELOPE_1 has 2048"),
    ] {
        s.write("layout.x", LAYOUT.replace(from, to));
        s.refuses(FACTORY, cause);
    }
    s.write("layout.x", LAYOUT);
    s.refuses(&FACTORY.replace("layout.x", "fw.suit"), "fw.suit is not a layout: it is not text");
    for len in [2999, 3001] {
        s.write("fw", vec![7; len]);
        s.says(1, FACTORY, "fw is not the image that fw.suit has");
    }
    s.ok(&format!("{CREATE} --force"));
    s.says(1, FACTORY, "it has no signature");
    assert!(!s.has("fw.hex"));
}

#[test]
fn it_replaces_only_intel_hex() {
    let s = factory_line(b"an image");
    [s.ok(FACTORY), s.ok(FACTORY)].iter().for_each(|said| assert!(said.contains("confirmed")));
    s.write("notes", "keep");
    for (out, cause) in [("notes", "is not Intel HEX"), ("layout.x", "an input"), ("k.key", "key")]
    {
        s.refuses(&FACTORY.replace("fw.hex", out), cause);
    }
}

#[test]
fn the_boot_loader_starts_an_encrypted_first_release_in_either_layout() {
    for (script, needs_the_key) in
        [(LAYOUT.to_owned(), true), (LAYOUT.replace("RUN :", "SPARE :"), false)]
    {
        let s = factory_line(&SeededRng::new(1).bytes(3000));
        s.write("layout.x", &script);
        s.ok("keygen --alg ml-kem-768 --out lamps");
        s.ok("key seed --key lamps.key --out seed");
        s.ok(&format!("{CREATE} --key k.key --encrypt-to lamps.pub"));
        s.says(
            2 * i32::from(needs_the_key),
            FACTORY,
            if needs_the_key { "give --key" } else { "Wrote" },
        );
        s.ok(&format!("{FACTORY} --key lamps.key"));
        let flash = programmed::<8, 2048>(&s, 0xFF);
        assert!(flash.bytes()[0x6000..].starts_with(&s.read(if needs_the_key {
            "fw.enc"
        } else {
            "fw"
        })));

        let (key, seed) =
            (s.run("pubkey k.pub --format raw").stdout, s.read("seed").try_into().unwrap());
        let (keys, lamp) =
            ([TrustedKey::new(Scheme::LMS, &key)], Identity::named("example.com", "lamp"));
        let bootloader = Bootloader::<12_000>::new(
            TrustStore::new(&keys, Policy::ANY),
            lamp,
            Layout::parse(&script).unwrap(),
        );
        // So it must decrypt.
        flash.flip(0x2_6000 * 8);
        let verified = bootloader
            .with_decryption(DecryptionKey::ml_kem_768(&seed))
            .boot(flash.clone(), || {})
            .unwrap();
        assert!(flash.bytes()[(verified.address() - BASE) as usize..].starts_with(&s.read("fw")));
    }
}

#[test]
fn a_device_that_is_made_after_a_leak_has_the_old_key_revoked() {
    let s = factory_line(&[1; 8]);
    s.says(0, &format!("{FACTORY} --generation 2"), "before generation 2");
    let state = BootState::open(programmed::<8, 2048>(&s, 0xFF), 0..4096).unwrap();
    assert_eq!((state.generation(), state.floor(), state.stage()), (2, 7, Stage::Idle));
    s.refuses(&format!("{FACTORY} --generation 8"), "invalid value");
    s.write("fw", [1; 7]);
    s.refuses(FACTORY, "under 8 bytes");
}
