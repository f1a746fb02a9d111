//! What happens to keys in a release process. None of it may use a leaf twice.

use std::fs;
#[cfg(unix)]
use std::os::unix::fs::symlink;

use pqmote::lms::{Form, SignatureInfo};

use crate::sandbox::{Sandbox, said};

/// Starts a signer per key at once. Returns the indices that they used, and the refusals.
fn race(s: &Sandbox, keys: impl Iterator<Item = &'static str>) -> (Vec<u64>, Vec<String>) {
    let start = |(job, key)| s.spawn(&format!("sign --key {key} fw --out {job}.sig"));
    let children: Vec<_> = keys.enumerate().map(start).collect();
    let (mut indices, mut refusals) = (Vec::new(), Vec::new());
    for (job, child) in children.into_iter().enumerate() {
        let (output, signature) = (child.wait_with_output().unwrap(), format!("{job}.sig"));
        if output.status.success() {
            indices.push(s.verified_index(&signature));
            s.remove(&signature);
        } else {
            assert!(!s.has(&signature));
            refusals.push(said(&output));
        }
    }
    indices.sort();
    (indices, refusals)
}

#[cfg(unix)]
#[test]
fn many_signers_wait_their_turn_also_through_symbolic_links() {
    let s = Sandbox::with_key("5/2,5/2");
    symlink("k.key", s.path("link.key")).unwrap();
    symlink(".", s.path("here")).unwrap();
    let keys = ["k.key", "link.key", "here/link.key"].into_iter().cycle().take(48);
    assert_eq!(race(&s, keys), ((0..48).collect(), vec![]));
    assert!(s.path("link.key").is_symlink());
    assert_eq!(s.number("k.key", "next_index"), 48);
}

#[test]
fn many_signers_wait_their_turn() {
    let s = Sandbox::with_key("5/2");
    assert_eq!(race(&s, ["k.key"; 12].into_iter()), ((0..12).collect(), vec![]));
    assert_eq!(s.listing(), ["fw", "k.cache", "k.key", "k.pub"]);
}

#[test]
fn a_hard_link_is_refused_under_both_names() {
    let s = Sandbox::with_key("5/2");
    fs::hard_link(s.path("k.key"), s.path("link.key")).unwrap();
    s.refuses("sign --key link.key fw", "hard link");
    s.refuses("sign --key k.key fw", "hard link");
    s.remove("link.key");
    assert_eq!(s.sign("k.key"), 0);
}

#[test]
fn of_copies_that_sign_at_once_only_one_goes_on() {
    let s = Sandbox::with_key("5/2");
    for round in 0..6 {
        let copies = ["a.key", "b.key", "c.key", "d.key"];
        copies.iter().for_each(|copy| s.copy("k.key", copy));
        let (indices, refusals) = race(&s, copies.into_iter().cycle().take(8));
        assert_eq!(indices, [2 * round, 2 * round + 1]);
        assert!(refusals.iter().all(|refusal| refusal.contains("old copy")), "{refusals:?}");
        s.ok("key advance --key k.key");
    }
}

#[test]
fn a_restored_backup_is_refused_until_it_is_advanced() {
    let s = Sandbox::with_key("5/2");
    s.copy("k.key", "backup");
    assert_eq!([s.sign("k.key"), s.sign("k.key")], [0, 1]);
    s.copy("backup", "k.key");
    s.refuses("sign --key k.key fw", "pqmote key advance --key k.key");
    s.refuses("key split --key k.key --count 4 --out part", "old copy");
    s.says(0, "info k.key", "old copy");
    s.refuses("key advance --key k.key --to 1", "never goes back");
    s.refuses("key advance --key k.key --to 33", "out of reach");
    s.refuses("key advance --key k.key --by 18446744073709551615", "out of reach");
    s.says(0, "key advance --key k.key", "from index 0 to index 2");
    assert_eq!(s.sign("k.key"), 2);

    s.ok("key advance --key backup --by 10");
    s.refuses("sign --key k.key fw", "old copy");
    assert_eq!(s.sign("backup"), 13);
}

#[cfg(unix)]
#[test]
fn the_ledger_is_in_the_state_directory_by_default() {
    let s = Sandbox::new();
    let mut keygen = s.command("keygen --out k --levels 5/1");
    keygen.env("PQMOTE_STATE_DIR", "").env_remove("XDG_STATE_HOME").env("HOME", s.state());
    assert!(keygen.output().unwrap().status.success());
    let folder =
        if cfg!(target_os = "macos") { "Library/Application Support" } else { ".local/state" };
    assert_eq!(fs::read_dir(s.state().join(folder).join("pqmote/ledger")).unwrap().count(), 1);
}

#[test]
fn a_ledger_that_would_depend_on_the_working_folder_is_refused() {
    let s = Sandbox::new();
    let output = s.command("keygen --out k").env("PQMOTE_STATE_DIR", "../x").output().unwrap();
    assert!(output.status.code() == Some(2) && said(&output).contains("relative"));
    assert_eq!(s.listing(), ["fw"]);
}

#[test]
fn a_damaged_or_unreachable_ledger_stops_signing() {
    let s = Sandbox::with_key("5/2");
    let (path, intact) = (s.ledger(), fs::read(s.ledger()).unwrap());
    let mut flipped = intact.clone();
    flipped[60] ^= 1;
    for damaged in [&flipped[..], &intact[..intact.len() - 1], &[]] {
        fs::write(&path, damaged).unwrap();
        s.refuses("sign --key k.key fw", "is damaged");
    }
    s.forget();
    fs::write(s.state(), "not a folder").unwrap();
    s.refuses("sign --key k.key fw", "PQMOTE_STATE_DIR");
    assert!(!s.has("fw.sig"));
}

#[test]
fn any_damage_to_the_key_file_is_refused() {
    let s = Sandbox::with_key("5/2");
    let intact = s.read("k.key");
    let flipped = (0..8 * intact.len()).map(|bit| {
        let mut key = intact.clone();
        key[bit / 8] ^= 1 << (bit % 8);
        key
    });
    let cut = (1..intact.len()).map(|len| intact[..len].to_vec());
    let extended = [&b"\0"[..], b"\n", &intact].map(|tail| [&intact, tail].concat());
    for damaged in flipped.chain(cut).chain(extended) {
        s.write("k.key", damaged);
        s.refuses("sign --key k.key fw", "is damaged");
    }
    s.write("k.key", "");
    s.refuses("sign --key k.key fw", "k.key is empty");
    assert!(!s.has("fw.sig"));
}

#[cfg(unix)]
#[test]
fn a_read_only_key_or_folder_signs_nothing() {
    let s = Sandbox::with_key("5/2");
    s.chmod("k.key", 0o400);
    s.refuses("sign --key k.key fw", "it is read-only");
    s.chmod("k.key", 0o600);
    s.chmod("", 0o500);
    s.refuses("sign --key k.key fw --out ../fw.sig", "its folder is read-only");
    s.chmod("", 0o700);
    assert!(!s.has("fw.sig") && !s.has("../fw.sig"));
    assert_eq!(s.sign("k.key"), 0);
}

#[cfg(unix)]
#[test]
fn a_bad_input_or_output_is_found_before_a_leaf_is_spent() {
    let s = Sandbox::with_key("5/2");
    for folder in ["folder", "locked", "second.sig"] {
        fs::create_dir(s.path(folder)).unwrap();
    }
    s.chmod("locked", 0o500);
    s.write("second", "firmware");
    symlink("k.key", s.path("trap")).unwrap();
    assert!(s.program("mkfifo").arg("pipe").status().unwrap().success());
    let before = s.listing();
    for (arguments, cause) in [
        ("fw missing", "cannot read missing"),
        ("fw folder", "not a regular file"),
        ("pipe", "not a regular file"),
        ("k.key", "the key's own files"),
        ("fw second", "cannot write second.sig"),
        ("fw ./fw", "another of these signatures"),
        ("fw --out missing/fw.sig", "cannot write missing/fw.sig"),
        ("fw --out missing/", "names a folder"),
        ("fw --out locked/fw.sig", "read-only"),
        ("fw --out pipe", "not a regular file"),
        ("fw --out fw", "would replace a file to sign"),
        ("fw --out k.key", "would replace a private key"),
        ("fw --out trap", "would replace a private key"),
        ("fw --out k.pub", "would replace a public key"),
        ("fw --out second", "a file that is no signature"),
        ("fw --out k.cache", "the key's own files"),
        (&format!("fw --out {}", "x".repeat(300)), "cannot write"),
    ] {
        s.refuses(&format!("sign --key k.key {arguments}"), cause);
    }
    s.refuses("key advance --key pipe", "not a regular file");
    assert_eq!(s.listing(), before);
}

#[test]
fn keygen_never_overwrites_a_key() {
    let s = Sandbox::with_key("5/2");
    assert!(s.is_private("k.key"));
    let public = s.read("k.pub");
    s.refuses("keygen --out k --levels 5/2", "k.key exists");
    s.remove("k.key");
    s.refuses("keygen --out k --levels 5/2", "k.pub exists");
    assert_eq!(s.read("k.pub"), public);
    s.write("app.cache", "something of the user's");
    s.refuses("keygen --out app --levels 5/2", "app.cache exists");
    #[cfg(unix)]
    {
        symlink("nothing", s.path("dangling.key")).unwrap();
        s.refuses("keygen --out dangling --levels 5/2", "dangling.key exists");
    }
}

#[test]
fn of_two_keygens_at_once_one_wins_whole() {
    for _ in 0..8 {
        let s = Sandbox::new();
        let children = [(); 3].map(|()| s.spawn("keygen --out k --levels 10/2"));
        let statuses = children.map(|child| child.wait_with_output().unwrap().status.code());
        assert_eq!(statuses.iter().filter(|&&status| status == Some(0)).count(), 1);
        assert_eq!(s.listing(), ["fw", "k.cache", "k.key", "k.pub"]);
        assert_eq!(s.sign("k.key"), 0);
    }
}

#[test]
fn a_key_warns_in_good_time_and_then_refuses() {
    let s = Sandbox::with_key("10/1");
    s.ok("key advance --key k.key --to 920");
    assert!(!s.ok("sign --key k.key fw").contains("warning"));
    s.says(0, "sign --key k.key fw", "warning: k.key has 102 signatures left");
    s.ok("key advance --key k.key --to 1023");
    s.refuses("sign --key k.key fw k.pub", "1 signature left, too few for 2 files");
    assert_eq!(s.sign("k.key"), 1023);
    s.refuses("sign --key k.key fw", "used up");
    assert_eq!(s.number("k.key", "remaining"), 0);
}

#[test]
fn a_parent_leaf_signs_one_child_across_every_boundary() {
    let s = Sandbox::with_key("5/1,5/1,5/1");
    fs::create_dir(s.path("all")).unwrap();
    let mut parents = std::collections::HashMap::new();
    for boundary in (32..=1056).step_by(32).chain([32 * 1023]) {
        // Each boundary is reached by an advance to another of the indices around it.
        let first = boundary - 2 + boundary / 32 % 4;
        s.ok(&format!("key advance --key k.key --to {first}"));
        for index in first..boundary + 2 {
            if index % 3 == 0 {
                s.remove("k.cache");
            }
            assert_eq!(s.sign("k.key"), index);
            let signature = s.read("fw.sig");
            let info = SignatureInfo::parse(&signature, Form::Hss).unwrap();
            for (leaf, level) in [(0, index >> 10), (1, index >> 5)].into_iter().zip(info.levels())
            {
                let signed = [level.signature, level.child_key.unwrap()].concat();
                assert_eq!(*parents.entry(leaf).or_insert(signed.clone()), signed);
            }
            s.write(&format!("all/{index}.sig"), &signature);
        }
    }
    s.says(0, "key audit all", "No one-time key signed twice");
}
