//! A key that this machine's ledger cannot vouch for, and `key adopt`.

use std::fs;

use crate::import::{prv, with_cisco_key};
use crate::sandbox::Sandbox;
use crate::suit::CREATE;

/// All that takes an index, or counts from the ledger's. Each lacks only its `--key`.
pub const USES: [&str; 6] = [
    "sign fw --out refused.sig",
    "suit create --image fw --sequence 1 --vendor example.com --class lamp --out refused.suit",
    "key split --count 1 --out refused",
    "key export --count 1 --out refused",
    "key advance",
    "key advance --by 1",
];

#[test]
fn a_key_from_a_ci_secret_does_nothing_on_a_fresh_runner() {
    let s = Sandbox::with_key("5/1");
    let (runner, before) = (s.on("runner"), s.listing());
    for command in USES.repeat(2) {
        for words in ["ledger does not know k.key", "key adopt --key k.key", "ML-DSA"] {
            runner.refuses(&format!("{command} --key k.key"), words);
        }
    }
    assert_eq!(s.listing(), before);
    runner.says(0, "info k.key", "ledger does not know k.key");
    assert!(!s.ok("sign --key k.key fw").contains("warning"));
}

#[test]
fn unused_holds_only_at_the_first_index() {
    let s = Sandbox::with_key("5/1");
    s.copy("k.key", "backup.key");
    s.on("second").ok("key adopt --key k.key --unused");
    assert_eq!(s.on("second").sign("k.key"), 0);
    s.on("second").refuses("key adopt --key backup.key --unused", "has reached 1");
    s.on("third").refuses("key adopt --key k.key --unused", "has reached 1");
    s.on("third").refuses("sign --key k.key fw", "does not know");
    s.refuses("key adopt --key k.key", "--unused|--after");
    s.refuses("key adopt --key k.key --unused --after fw.sig", "cannot be used with");
}

#[test]
fn advance_adopts_only_with_an_index() {
    let s = Sandbox::with_key("5/1");
    s.forget();
    s.ok("key advance --key k.key --to 9");
    assert_eq!(s.sign("k.key"), 9);
}

#[test]
fn after_passes_what_this_file_signed_and_nothing_else() {
    for options in ["5/8", "5/1,5/2 --hash shake256-192", "10/2 --bare", "5/4 --hash sha256-192"] {
        let s = Sandbox::with_key(options);
        fs::create_dir_all(s.path("all/v1")).unwrap();
        s.ok("key split --key k.key --count 8 --out part");
        s.copy("k.key", "backup.key");
        s.ok("sign --key k.key fw --out all/0.sig");
        s.ok("sign --key k.key fw --out all/v1/1.sig --fast-verify=8");
        s.ok("key adopt --key part.key --unused");
        s.ok("sign --key part.key fw --out all/part.sig");
        s.ok(&format!("keygen --out other --levels {options}"));
        s.ok("key advance --key other.key --to 15");
        s.ok("sign --key other.key fw --out all/other.sig");

        s.forget();
        s.copy("backup.key", "k.key");
        s.refuses("key adopt --key k.key --after all/other.sig all/part.sig", "no signature there");
        s.says(0, "key adopt --key k.key --after all", "at indices 0-1, and 2 by others");
        assert_eq!(s.sign("k.key"), 2);
    }
}

#[test]
fn after_reads_envelopes_and_never_goes_back() {
    let s = Sandbox::with_key("5/1");
    s.copy("k.key", "backup.key");
    s.sign("k.key");
    s.ok("key advance --key k.key --to 6");
    s.ok(&format!("{CREATE} --key k.key --integrate"));
    s.on("a").says(0, "key adopt --key backup.key --after fw.sig fw.suit", "have a gap");
    assert_eq!(s.number("backup.key", "next_index"), 7);
    s.on("b").says(0, "key adopt --key k.key --after fw.sig", "stays at index 7");
}

#[test]
fn after_adopts_nothing_if_a_path_cannot_be_judged() {
    let s = Sandbox::with_key("5/1");
    s.sign("k.key");
    s.forget();
    s.write("cut.sig", &s.read("fw.sig")[..900]);
    for path in ["missing", "fw", "cut.sig", "."] {
        s.refuses(&format!("key adopt --key k.key --after fw.sig {path}"), "was not adopted");
    }
    s.refuses("sign --key k.key fw", "does not know");
}

#[cfg(unix)]
#[test]
fn a_restored_home_folder_signs_nothing_until_it_is_adopted() {
    let (tar, cp) =
        ("tar -cf ../saved -C .. work state", "mkdir ../saved; cp -a . ../state ../saved");
    for (save, restore) in [
        (tar, "rm -r ../state; tar -xf ../saved -C .."),
        (tar, "tar -xf ../saved -C .."),
        (cp, "rm -r ../state; cp -a ../saved/state ..; cp ../saved/k.key ."),
        (cp, "cp -a ../saved/state ..; cp ../saved/k.key ."),
    ] {
        let s = Sandbox::with_key("5/1");
        s.copy("k.key", "whole.key");
        s.ok("key split --key k.key --count 8 --out sent");
        s.ok("key split --key k.key --count 8 --out kept");
        s.ok("key adopt --key kept.key --unused");
        s.shell(save);
        assert_eq!([s.sign("k.key"), s.sign("k.key")], [0, 1]);
        s.shell(restore);
        assert_eq!(s.number("k.key", "next_index"), 0);

        for command in USES {
            s.refuses(&format!("{command} --key k.key"), "ledger is a copy");
        }
        s.ok("key adopt --key k.key --after fw.sig");
        assert_eq!(s.sign("k.key"), 2);
        // Adopting one file vouches for no other, and takes nothing back.
        s.says(2, "sign --key kept.key fw", "adopt the key");
        s.says(2, "sign --key sent.key fw", "was split off on this machine");
        s.says(2, "key advance --key whole.key --to 17", "split off");
    }
}

#[test]
fn a_ledger_that_is_written_back_is_a_copy_and_one_that_is_moved_is_not() {
    let s = Sandbox::with_key("5/1");
    let (key, ledger) = (s.read("k.key"), fs::read(s.ledger()).unwrap());
    s.sign("k.key");
    let moved = s.on("moved");
    fs::rename(s.state(), moved.state()).unwrap();
    assert_eq!(moved.sign("k.key"), 1);

    s.write("k.key", key);
    fs::write(moved.ledger(), ledger).unwrap();
    moved.refuses("sign --key k.key fw", "ledger is a copy");
}

#[test]
fn the_next_use_of_a_key_removes_what_a_kill_left_beside_it() {
    let s = Sandbox::with_key("5/1");
    for name in [".pqmote-a1B2c3.tmp", "k.key.pqmote-tmp", ".pqmote-my-notes.tmp"] {
        s.copy("k.key", name);
    }
    s.refuses("key split --key k.key --count 99 --out part", "must keep at least one");
    assert_eq!(s.listing(), [".pqmote-my-notes.tmp", "fw", "k.cache", "k.key", "k.pub"]);
}

#[test]
fn after_does_not_follow_a_part_that_the_backup_predates() {
    for (levels, count, own) in [("5/1", 10, 1), ("5/1", 10, 0), ("10/1,5/1", 30_000, 1)] {
        let s = Sandbox::with_key(levels);
        s.copy("k.key", "backup.key");
        (0..own).for_each(|_| _ = s.sign("k.key"));
        s.ok(&format!("key split --key k.key --count {count} --out part"));
        s.ok("key adopt --key part.key --unused");
        s.ok("sign --key part.key fw --out part.sig");
        s.forget();
        s.copy("backup.key", "k.key");
        s.refuses("key adopt --key k.key --after .", "may be from a part that was split off");
        s.refuses("sign --key k.key fw", "does not know");
    }
}

#[test]
fn importing_a_key_again_does_not_vouch_for_a_restored_ledger() {
    let s = with_cisco_key();
    s.ok("key import k.prv");
    let (key, ledger) = (s.read("k.key"), fs::read(s.ledger()).unwrap());
    s.sign("k.key");
    s.write("k.key", key);
    fs::write(s.ledger(), ledger).unwrap();
    s.write("again.prv", prv(70));
    s.says(0, "key import again.prv --pub k.pub", "ledger is a copy");
    s.refuses("sign --key k.key fw", "ledger is a copy");
}
