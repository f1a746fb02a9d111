//! `key split`.

use crate::adopt::USES;
use crate::sandbox::Sandbox;

fn range(s: &Sandbox, key: &str) -> [u64; 2] {
    ["next_index", "end_index"].map(|field| s.number(key, field))
}

#[test]
fn the_parts_sign_apart_under_one_public_key() {
    let s = Sandbox::with_key("5/2,5/2");
    s.sign("k.key");
    s.says(0, "key split --key k.key --count 100 --out b", "indices 924 to 1023");
    s.ok("key adopt --key b.key --unused");
    s.ok("key split --key b.key --count 10 --out c.key");
    assert_eq!(
        ["k.key", "b.key", "c.key"].map(|key| range(&s, key)),
        [[1, 924], [924, 1014], [1014, 1024]]
    );
    assert_eq!((s.is_private("b.key"), s.read("b.pub")), (true, s.read("k.pub")));
    s.ok("key adopt --key c.key --unused");
    assert_eq!(["c.key", "b.key", "k.key"].map(|key| s.sign(key)), [1014, 924, 1]);

    // The parts meet inside one bottom tree, whose parent leaf they both use.
    s.ok("key advance --key k.key --to 923");
    s.ok("sign --key k.key fw --out last.sig");
    s.refuses("sign --key k.key fw", "used up");
    s.forget();
    s.remove("b.cache");
    s.ok("key advance --key b.key --to 925");
    assert_eq!(s.sign("b.key"), 925);
    s.says(0, "key audit .", "No one-time key signed twice");
}

#[test]
fn a_backup_from_before_a_split_never_enters_the_range() {
    let s = Sandbox::with_key("5/2");
    s.copy("k.key", "backup");
    s.ok("key split --key k.key --count 12 --out b");
    s.copy("backup", "k.key");
    s.refuses("sign --key k.key fw", "from 20 on, which were split off");
    s.refuses("key split --key k.key --count 12 --out c", "split off");
    s.refuses("key advance --key k.key --to 21", "split off");
    s.refuses("key advance --key k.key --by 25", "split off");
    s.ok("key advance --key k.key --to 19");
    assert_eq!(s.sign("k.key"), 19);
    s.refuses("sign --key k.key fw", "used up");
    s.ok("key adopt --key b.key --unused");
    assert_eq!(s.sign("b.key"), 20);
}

#[test]
fn the_other_machine_also_keeps_a_backup_out_of_its_range() {
    let s = Sandbox::with_key("5/2");
    s.copy("k.key", "backup");
    s.ok("key split --key k.key --count 12 --out b");
    s.forget();
    s.ok("key adopt --key b.key --unused");
    s.refuses("sign --key backup fw", "split off");
    s.ok("key advance --key backup --to 5");
    assert_eq!(range(&s, "backup"), [5, 20]);
}

#[test]
fn a_split_that_cannot_work_changes_nothing() {
    let s = Sandbox::with_key("5/2");
    s.ok("keygen --out other --levels 5/2");
    s.copy("other.pub", "stray.pub");
    for (options, cause) in [
        ("--count 0 --out b", "0 is not in"),
        ("--count 32 --out b", "must keep at least one"),
        ("--count 4 --out k", "k.key exists"),
        ("--count 4 --out other", "other.key exists"),
        ("--count 4 --out stray", "stray.pub exists"),
        ("--count 4 --out missing/b", "cannot write"),
    ] {
        s.refuses(&format!("key split --key k.key {options}"), cause);
    }
}

#[test]
fn a_part_that_stays_behind_does_not_sign() {
    let s = Sandbox::with_key("5/1");
    s.ok("key split --key k.key --count 8 --out b");
    s.copy("b.key", "sent.key");
    let elsewhere = s.on("elsewhere");
    elsewhere.ok("key adopt --key sent.key --unused");
    assert_eq!(elsewhere.sign("sent.key"), 24);
    for command in USES {
        s.refuses(&format!("{command} --key b.key"), "was split off on this machine");
    }
    s.ok("key adopt --key b.key --after fw.sig");
    assert_eq!([s.sign("b.key"), s.sign("k.key")], [25, 0]);
}

#[test]
fn splits_and_exports_do_not_make_the_ledger_grow() {
    let s = Sandbox::with_key("10/1");
    let mut lens = (0..12).map(|round| {
        s.ok(&format!("key split --key k.key --count 3 --out part{round}"));
        s.ok(&format!("key export --key k.key --count 3 --out device{round}"));
        s.ledger().metadata().unwrap().len()
    });
    let first = lens.next().unwrap();
    assert!(lens.all(|len| len == first));
}
