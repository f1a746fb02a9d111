//! `key export`.

use pqmote::hash::Sha256;
use pqmote::lms::{DeviceSigner, FlashIndex, PrivateKey};
use pqmote::sig::{NoRng, Signer};
use pqmote_testkit::MockFlash;

use crate::sandbox::Sandbox;

/// Provisions a device from the files `NAME.*`, and has it sign `fw`. Returns the index, how many
/// signatures the device had, and how many leaves it had to compute first.
pub fn sign_on_device(s: &Sandbox, name: &str, uncached_height: u32) -> (u64, u64, u32) {
    let record = s.read(&format!("{name}.record")).try_into().unwrap();
    let (key, indices) = PrivateKey::from_record(Sha256, &record).unwrap();
    let mut image = s.read(&format!("{name}.tree"));
    image.resize(12 * 4096, 0xFF);
    let (flash, trees) = (MockFlash::<4>::from_bytes(&image), 0..10 * 4096);
    let counter = trees.end..flash.range().end;

    FlashIndex::provision(flash.clone(), counter.clone(), &key, indices).unwrap();
    let (index, mut ram) = (FlashIndex::open(flash, counter, &key, 1).unwrap(), [0; 4096]);
    let mut signer = DeviceSigner::new(key, index, trees, uncached_height, &mut ram).unwrap();
    let (count, progress) = (signer.remaining().unwrap(), signer.prepare(0).unwrap());
    s.write("device.sig", signer.sign(&s.read("fw"), &mut NoRng, &mut [0; 10_000]).unwrap());
    (s.verified_index("device.sig"), count, progress.total - progress.done)
}

#[test]
fn a_device_signs_with_its_part_and_the_host_never_does() {
    let s = Sandbox::with_key("10/2");
    s.copy("k.key", "backup");
    s.says(0, "key export --key k.key --count 24 --out d --uncached-height 2", "1000 to 1023");
    assert_eq!((s.is_private("d.record"), s.read("d.pub")), (true, s.read("k.pub")));
    assert_eq!(sign_on_device(&s, "d", 2), (1000, 24, 4));
    assert_eq!((s.sign("k.key"), s.number("k.key", "end_index")), (0, 1000));

    s.copy("backup", "k.key");
    s.refuses("key export --key k.key --count 24 --out e", "old copy");
    s.refuses("key advance --key k.key --to 1001", "split off");
}

#[test]
fn a_whole_key_leaves_the_host_with_nothing() {
    for used in [0, 1] {
        let s = Sandbox::with_key("5/2,5/2");
        (0..used).for_each(|_| _ = s.sign("k.key"));
        s.copy("k.key", "backup");
        s.says(0, "key export --key k.key --all --out k", "has 0 signatures left");
        let (index, count, _) = sign_on_device(&s, "k", 3);
        assert_eq!((index, count), (used, 1024 - used));
        s.refuses("sign --key k.key fw", "used up");
        s.refuses("key export --key k.key --all --out again", "used up");

        s.copy("backup", "k.key");
        s.refuses("sign --key k.key fw", "old copy");
        s.says(0, "key advance --key k.key", "has 0 signatures left");
    }
}

#[test]
fn a_refused_export_costs_no_index() {
    let s = Sandbox::with_key("5/2");
    s.ok("keygen --out other --alg ed25519");
    s.write("a.record", "");
    s.write("b.tree", "");
    let before = s.listing();
    for (arguments, cause) in [
        ("--out d --count 33", "only 32 signatures"),
        ("--out d --count 0", "--count"),
        ("--out d", "--count <N>|--all"),
        ("--out d --all --count 3", "cannot be used with"),
        ("--out d --all --uncached-height 9", "--uncached-height"),
        ("--out a --all", "a.record exists"),
        ("--out b --all", "b.tree exists"),
        ("--out other --all", "other.pub"),
        ("--out missing/d --all", "cannot write"),
    ] {
        s.refuses(&format!("key export --key k.key {arguments}"), cause);
    }
    s.says(2, "key export --key other.key --all --out d", "LMS");
    assert_eq!(s.listing(), before);
}

#[test]
fn info_names_a_devices_files_and_shows_no_secret() {
    let s = Sandbox::with_key("10/1");
    s.ok("key export --key k.key --count 24 --out d --uncached-height 2");
    assert_eq!(s.info("d.record")["kind"], "device key record");
    assert_eq!(["first_index", "end_index"].map(|name| s.number("d.record", name)), [1000, 1024]);
    assert_eq!(s.info("d.tree")["kind"], "device tree");
    assert_eq!(s.number("d.tree", "uncached_height"), 2);

    let mut record = s.read("d.record");
    let seed: String = record[64..72].iter().map(|byte| format!("{byte:02x}")).collect();
    assert!(!s.ok("info d.record").contains(&seed));
    s.refuses("sign --key d.record fw", "a device's secret key record");
    s.refuses("sign --key k.key fw --out d.record", "would replace a device's secret key record");
    record[70] ^= 1;
    s.write("d.record", record);
    s.refuses("info d.record", "damaged");
}
