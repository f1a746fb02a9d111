//! Kills and I/O errors at each system call that touches a file, injected by strace.

use std::collections::HashSet;
use std::fs;
use std::process::Output;

use crate::encrypted::{assert_no_seed_in_the_clear, with_cheap_key, with_stopped_keygen};
use crate::import::{prv, with_cisco_key};
use crate::sandbox::{PQMOTE, Sandbox, said};
use crate::suit::CREATE;

/// `?` marks the calls that some processors lack.
const CALLS: [&str; 9] = [
    "openat",
    "write",
    "fsync",
    "ftruncate",
    "flock",
    "?rename",
    "?renameat",
    "renameat2",
    "?mkdir",
];
const KILL: &str = "signal=KILL";
const DISK_FULL: &str = "error=ENOSPC";

/// The command's output, and strace's log.
fn traced(s: &Sandbox, options: &[&str], arguments: &str) -> (Output, String) {
    let mut strace = s.program("strace");
    // The loader's search for libraries is not under test.
    strace.env_remove("LD_LIBRARY_PATH").args(["-y", "-o", "../trace"]).args(options);
    let output = strace.arg(PQMOTE).args(arguments.split(' ')).output();
    let output = output.expect("these tests need strace, which `cargo xtask test` installs");
    (output, String::from_utf8_lossy(&s.read("../trace")).into())
}

/// Runs `arguments` in a new sandbox for each call that it makes, with a fault at that call.
/// `check` learns whether it reported success. Every outcome that it names must occur.
fn sweep(
    setup: fn() -> Sandbox,
    arguments: &str,
    outcomes: &[&str],
    check: impl Fn(&Sandbox, bool) -> &'static str,
) {
    let mut seen = HashSet::new();
    for (call, fault) in CALLS.iter().flat_map(|call| [(call, KILL), (call, DISK_FULL)]) {
        for number in 1.. {
            let s = setup();
            let inject = format!("inject={call}:{fault}:when={number}");
            let (output, log) =
                traced(&s, &["-e", &format!("trace={call}"), "-e", &inject], arguments);
            if !log.contains("(INJECTED)") && !log.contains("killed by SIGKILL") {
                assert!(output.status.success(), "{inject}: {}", said(&output));
                break;
            }
            println!("{inject}: {}", said(&output));
            assert!(!matches!(output.status.code(), Some(1 | 101)));
            if fault == DISK_FULL {
                assert!(!s.listing().iter().any(|name| name.ends_with("tmp")), "litter is left");
            }
            seen.insert(check(&s, output.status.success()));
        }
    }
    assert_eq!(seen, outcomes.iter().copied().collect());
}

/// The next use of the key must leave nothing of a stopped command's, here or in `out`.
fn sign_and_find_no_litter(s: &Sandbox) {
    assert_eq!(s.sign("k.key"), 0);
    assert_eq!(s.shell("find . -name '*tmp'"), "");
}

fn with_backup() -> Sandbox {
    back_up(Sandbox::with_key("5/1"))
}

fn encrypted_with_backup() -> Sandbox {
    back_up(with_cheap_key())
}

fn back_up(s: Sandbox) -> Sandbox {
    fs::create_dir(s.path("out")).unwrap();
    s.copy("k.key", "backup.key");
    s.copy("k.cache", "backup.cache");
    s
}

#[test]
fn sign_may_skip_a_leaf_but_never_reuses_one() {
    sweep_sign(with_backup);
}

#[test]
fn an_encrypted_key_survives_the_same_and_is_never_stored_in_the_clear() {
    sweep_sign(encrypted_with_backup);
    sweep_split(encrypted_with_backup);
    const KEYGEN: &str = "keygen --out k --levels 5/1";
    sweep(with_stopped_keygen, KEYGEN, &["resumed", "done"], |s, _| {
        assert_no_seed_in_the_clear(s);
        let outcome = if s.has("k.key") {
            "done"
        } else {
            s.says(0, KEYGEN, "resuming");
            "resumed"
        };
        sign_and_find_no_litter(s);
        assert_eq!(s.info("k.key")["encrypted"], true);
        outcome
    });
}

#[test]
fn a_stopped_removal_of_a_passphrase_leaves_a_whole_key() {
    let outcomes = ["clear", "encrypted"];
    sweep(with_cheap_key, "key passphrase --key k.key --remove", &outcomes, |s, succeeded| {
        let is_encrypted = s.info("k.key")["encrypted"] == true;
        assert!(!(is_encrypted && succeeded) && s.is_private("k.key"));
        sign_and_find_no_litter(s);
        outcomes[usize::from(is_encrypted)]
    });
}

fn sweep_sign(setup: fn() -> Sandbox) {
    let outcomes = ["untouched", "skipped", "signed"];
    sweep(setup, "sign --key k.key fw --out first.sig", &outcomes, |s, succeeded| {
        assert_no_seed_in_the_clear(s);
        let (next, released) = (s.number("k.key", "next_index"), s.has("first.sig"));
        assert!(released || !succeeded);
        assert_eq!(s.mode("k.key"), 0o600);
        if released {
            assert_eq!((s.verified_index("first.sig"), next), (0, 1));
            s.refuses("sign --key backup.key fw", "old copy");
        }
        assert_eq!(s.sign("k.key"), next);
        outcomes[next as usize + usize::from(released)]
    });
}

#[test]
fn suit_create_may_skip_a_leaf_but_never_reuses_one() {
    let outcomes = ["untouched", "skipped", "signed"];
    sweep(with_backup, &format!("{CREATE} --key k.key"), &outcomes, |s, succeeded| {
        let (next, released) = (s.number("k.key", "next_index"), s.has("fw.suit"));
        assert!(released || !succeeded);
        if released {
            assert_eq!(next, 1);
            s.ok("suit verify fw.suit --pub k.pub --image fw");
            s.refuses(&format!("{CREATE} --key backup.key"), "old copy");
        }
        outcomes[next as usize + usize::from(released)]
    });
}

#[test]
fn split_may_lose_a_range_but_never_doubles_it() {
    sweep_split(with_backup);
}

fn sweep_split(setup: fn() -> Sandbox) {
    let outcomes = ["untouched", "lost", "moved"];
    sweep(setup, "key split --key k.key --count 8 --out out/b", &outcomes, |s, succeeded| {
        assert_no_seed_in_the_clear(s);
        let (has_shrunk, has_part) = (s.number("k.key", "end_index") == 24, s.has("out/b.key"));
        assert!(has_part || !succeeded);
        if has_part {
            assert!(has_shrunk);
            s.refuses("key advance --key backup.key --to 25", "split off");
            s.refuses("sign --key out/b.key fw", "was split off on this machine");
            s.ok("key adopt --key out/b.key --unused");
            assert_eq!(s.sign("out/b.key"), 24);
        }
        sign_and_find_no_litter(s);
        outcomes[usize::from(has_shrunk) + usize::from(has_part)]
    });
}

#[test]
fn export_may_lose_a_range_but_never_doubles_it() {
    let outcomes = ["untouched", "lost", "moved"];
    let export = "key export --key k.key --count 8 --out out/d";
    sweep(with_backup, export, &outcomes, |s, succeeded| {
        let has_shrunk = s.number("k.key", "end_index") == 24;
        let (has_record, has_tree) = (s.has("out/d.record"), s.has("out/d.tree"));
        assert!(has_tree || !succeeded);
        assert!(has_record || !has_tree, "the tree must not hold up the record");
        if has_record {
            assert!(has_shrunk && s.is_private("out/d.record"));
            s.refuses("key advance --key backup.key --to 25", "split off");
        }
        sign_and_find_no_litter(s);
        outcomes[usize::from(has_shrunk) + usize::from(has_record)]
    });
}

#[test]
fn a_full_disk_at_the_ledger_costs_a_split_or_an_export_no_index() {
    for command in ["split --count 8", "export --count 8", "export --all"] {
        // The disk is full from the start, or fills between the ledger's two updates.
        for fault in
            ["write", "openat", "?rename,?renameat"].map(|call| [(call, 1), (call, 2)]).concat()
        {
            let s = Sandbox::with_key("5/1");
            let update = format!("{}.pqmote-tmp", fs::canonicalize(s.ledger()).unwrap().display());
            let inject = format!("inject={}:{DISK_FULL}:when={}+", fault.0, fault.1);
            let arguments = format!("key {command} --key k.key --out d");
            let (output, _) = traced(&s, &["-P", &update, "-e", &inject], &arguments);
            assert!(said(&output).contains("nothing was exported or split"), "{}", said(&output));
            assert!(!s.has("d.record") && !s.has("d.key"));
            assert_eq!(s.number("k.key", "remaining"), 32);
            s.ok(&arguments);
        }
    }
}

/// On a file system that copies on write, reserved space does not last.
#[test]
fn a_failed_write_costs_a_split_or_an_export_no_index() {
    for command in ["split --count 8", "export --all"] {
        let mut failures = 0;
        for number in 1.. {
            let (s, inject) =
                (Sandbox::with_key("5/1"), format!("inject=write:{DISK_FULL}:when={number}"));
            let (_, log) =
                traced(&s, &["-e", &inject], &format!("key {command} --key k.key --out d"));
            if s.has("d.key") || s.has("d.record") {
                break;
            }
            assert!(log.contains("(INJECTED)"));
            assert_eq!((s.number("k.key", "remaining"), s.sign("k.key")), (32, 0));
            failures += 1;
        }
        // The ledger twice, the reservation, the public key, the source and the part.
        assert!(failures >= 6);
    }
}

#[test]
fn a_stopped_adoption_takes_effect_whole_or_not_at_all() {
    fn restored() -> Sandbox {
        let s = Sandbox::with_key("5/1");
        s.shell("cp -r ../state ../copy; rm -r ../state; mv ../copy ../state");
        s
    }
    let outcomes = ["refused", "adopted"];
    sweep(restored, "key advance --key k.key --to 3", &outcomes, |s, succeeded| {
        let is_adopted = s.run("sign --key k.key fw").status.success();
        assert!(is_adopted || !succeeded);
        assert!(!is_adopted || s.verified_index("fw.sig") == 3);
        outcomes[usize::from(is_adopted)]
    });
}

/// As on NFS, or with musl.
#[test]
fn a_copied_ledger_is_noticed_where_files_have_no_birth_time() {
    let s = Sandbox::new();
    let run = |arguments| traced(&s, &["-e", "inject=statx:error=ENOSYS"], arguments).0;
    let signs = || run("sign --key k.key fw").status.success();
    assert!(run("keygen --out k --levels 5/1").status.success());
    assert!(signs() && signs());
    assert_eq!(fs::read_dir(s.state().join("ledger")).unwrap().count(), 2, "one witness is kept");
    // Written back into the same files, so that the numbers match and only the witness can tell.
    s.shell("cp -a ../state ../copy; sleep 0.02; cp -a ../copy/ledger ../state");
    assert!(said(&run("sign --key k.key fw")).contains("ledger is a copy"));
    assert!(run("key adopt --key k.key --after fw.sig").status.success() && signs());
}

#[test]
fn keygen_finishes_when_it_is_run_again() {
    const KEYGEN: &str = "keygen --out k --levels 5/1";
    sweep(Sandbox::new, KEYGEN, &["fresh", "resumed", "done"], |s, succeeded| {
        for secret in s.listing().iter().filter(|name| name.starts_with("k.key")) {
            assert_eq!(s.mode(secret), 0o600);
        }
        assert!(s.has("k.key") || !succeeded);
        let outcome = match s.has("k.key") {
            true => "done",
            false if s.ok(KEYGEN).contains("resuming") => "resumed",
            false => "fresh",
        };
        sign_and_find_no_litter(s);
        outcome
    });
}

#[test]
fn import_neither_loses_the_key_nor_leaves_two() {
    sweep(with_cisco_key, "key import k.prv", &["untouched", "retired", "done"], |s, succeeded| {
        let (can_sign, is_done) = (s.read("k.prv") == prv(70), s.has("k.key"));
        assert!(!(can_sign && is_done) && (is_done || !succeeded));
        if !is_done {
            s.ok("key import k.prv");
        }
        assert_eq!(s.sign("k.key"), 70);
        assert_eq!(s.shell("find . -name '*tmp'"), "");
        if is_done {
            "done"
        } else if can_sign {
            "untouched"
        } else {
            "retired"
        }
    });
}

/// A kill leaves the page cache alone, so only the order of the calls shows what a power cut would.
#[test]
fn the_key_and_the_ledger_are_on_disk_before_a_signature_is_written() {
    let s = Sandbox::with_key("5/1");
    let (_, log) =
        traced(&s, &["-e", "trace=write,fsync,?rename,?renameat,renameat2"], "sign --key k.key fw");
    let folder = |path| fs::canonicalize(path).unwrap().display().to_string();
    let (work, ledgers) = (folder(s.path("")), folder(s.state().join("ledger")));
    let expected = [
        ("write", format!("{work}/.pqmote-")),
        ("write", "k.key.pqmote-tmp".into()),
        ("fsync", "k.key.pqmote-tmp".into()),
        ("rename", "k.key\"".into()),
        ("fsync", format!("{work}>")),
        ("write", ledgers.clone()),
        ("fsync", format!("{ledgers}/")),
        ("rename", ledgers.clone()),
        ("fsync", format!("{ledgers}>")),
        ("write", format!("{work}/.pqmote-")),
        ("fsync", format!("{work}/.pqmote-")),
        ("rename", "fw.sig\"".into()),
        ("fsync", format!("{work}>")),
    ];
    let lines: Vec<_> = log.lines().collect();
    assert!(lines[0].contains(&r"\0".repeat(32)), "the first write only reserves space: {log}");
    for (number, (call, file)) in expected.iter().enumerate() {
        assert!(lines[number].starts_with(call) && lines[number].contains(file), "{number}: {log}");
    }
}

#[test]
fn a_full_disk_at_the_output_costs_no_leaf() {
    let s = Sandbox::with_key("5/1");
    let (output, _) =
        traced(&s, &["-e", "inject=write:error=ENOSPC:when=1"], "sign --key k.key fw");
    assert!(said(&output).contains("fw.sig: No space left"), "{}", said(&output));
    assert_eq!(s.sign("k.key"), 0);
}

#[test]
fn a_signature_that_does_not_verify_is_withheld() {
    let s = Sandbox::with_key("5/1");
    // The first pass sees an empty file, and the second the real one.
    let input = fs::canonicalize(s.path("fw")).unwrap().display().to_string();
    let (output, _) =
        traced(&s, &["-P", &input, "-e", "inject=read:retval=0:when=1"], "sign --key k.key fw");
    assert!(said(&output).contains("was withheld") && !s.has("fw.sig"), "{}", said(&output));
    assert_eq!((output.status.code(), s.sign("k.key")), (Some(2), 1));
}
