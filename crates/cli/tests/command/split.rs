//! `key split`.

use crate::sandbox::Sandbox;

fn range(s: &Sandbox, key: &str) -> [u64; 2] {
    ["next_index", "end_index"].map(|field| s.number(key, field))
}

#[test]
fn the_parts_sign_apart_under_one_public_key() {
    let s = Sandbox::with_key("5/2,5/2");
    s.sign("k.key");
    s.says(0, "key split --key k.key --count 100 --out b", "indices 924 to 1023");
    s.ok("key split --key b.key --count 10 --out c.key");
    assert_eq!(
        ["k.key", "b.key", "c.key"].map(|key| range(&s, key)),
        [[1, 924], [924, 1014], [1014, 1024]]
    );
    assert_eq!((s.mode("b.key"), s.read("b.pub")), (0o600, s.read("k.pub")));
    assert_eq!(["c.key", "b.key", "k.key"].map(|key| s.sign(key)), [1014, 924, 1]);

    // The parts meet inside one bottom tree, whose parent leaf they both use.
    s.ok("key advance --key k.key --to 923");
    s.ok("sign --key k.key fw --out last.sig");
    s.refuses("sign --key k.key fw", "used up");
    s.forget();
    s.remove("b.cache");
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
    assert_eq!(s.sign("b.key"), 20);
}

#[test]
fn the_other_machine_also_keeps_a_backup_out_of_its_range() {
    let s = Sandbox::with_key("5/2");
    s.copy("k.key", "backup");
    s.ok("key split --key k.key --count 12 --out b");
    s.forget();
    s.sign("b.key");
    s.refuses("sign --key backup fw", "split off");
    s.ok("key advance --key backup --by 5");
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
