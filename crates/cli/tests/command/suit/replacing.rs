//! What an envelope may replace.

use super::{CREATE, shown, signed};

fn with_sequence(number: u64) -> String {
    CREATE.replace("--sequence 7", &format!("--sequence {number}"))
}

#[test]
fn a_signed_release_gives_way_to_no_unsigned_or_older_one() {
    let s = signed();
    let release = s.read("fw.suit");
    s.ok(&with_sequence(6).replace("fw.suit", "old.suit"));
    s.ok("suit to-be-signed old.suit --pub k.pub --out old.tbs");
    s.ok("sign --key k.key old.tbs");
    for (command, loss) in [
        (CREATE.into(), "an unsigned one"),
        (with_sequence(8), "an unsigned one"),
        (with_sequence(6) + " --key k.key", "the older release 6"),
        (CREATE.replace("lamp", "lock") + " --key k.key", "one for another vendor or class"),
        ("suit sign old.suit --key k.key --out fw.suit".into(), "the older release 6"),
        ("suit attach old.suit --pub k.pub --sig old.tbs.sig --out fw.suit".into(), "the older"),
    ] {
        s.refuses(&command, &format!("would replace the signed release 7 with {loss}"));
        assert_eq!(s.read("fw.suit"), release);
        s.ok(&format!("{command} --force"));
        assert_ne!(s.read("fw.suit"), release);
        s.write("fw.suit", &release);
    }
    s.refuses("sign --key k.key fw --out fw.suit", "--force");
    s.write("fw.suit", &release[..release.len() - 1]);
    s.refuses(CREATE, "a damaged one");
}

#[test]
fn a_release_can_be_rebuilt_or_followed_and_a_draft_replaced() {
    let s = signed();
    s.write("fw", "built again");
    for number in [7, 8] {
        s.ok(&(with_sequence(number) + " --key k.key"));
        s.ok("suit verify fw.suit --pub k.pub --image fw");
    }
    s.remove("fw.suit");
    s.ok(CREATE);
    s.ok(&with_sequence(1));
    assert_eq!(shown(&s, "fw.suit")["sequence_number"], 1);
}

#[cfg(unix)]
#[test]
fn a_job_that_waited_for_its_key_spares_the_release_that_came_meanwhile() {
    use std::io::{BufRead, BufReader};

    let s = signed();
    s.ok("keygen --out e --alg ed25519");
    let held = std::fs::File::open(s.path("k.key")).unwrap();
    held.lock().unwrap();
    let mut older = s.spawn(&(with_sequence(8) + " --key k.key"));
    let mut said = BufReader::new(older.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(said.next().unwrap().contains("waiting for another user"));
    s.ok(&(with_sequence(9) + " --key e.key"));
    drop(held);
    assert!(said.next().unwrap().contains("the signed release 9 with the older release 8"));
    assert_eq!((older.wait().unwrap().code(), s.number("k.key", "next_index")), (Some(2), 1));
}
