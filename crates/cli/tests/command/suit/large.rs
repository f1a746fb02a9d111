//! Large envelopes, in 32 MB of memory.

use std::fs::{File, OpenOptions};
use std::io::Write;

use pqmote_testkit::suit::{head, text};

use super::{CREATE, signed, with_member};
use crate::sandbox::Sandbox;

/// The cap is on all that is mapped, the command's own code included.
const CAP: &str = "ulimit -v 31250";

#[test]
fn an_integrated_image_streams_through_every_command() {
    let s = Sandbox::with_key("5/1");
    s.ok("keygen --out e --alg ed25519");
    File::create(s.path("fw")).unwrap().set_len(48 << 20).unwrap();
    s.shell(&format!(
        r#"{CAP}
        "$0" {CREATE} --integrate --key k.key
        cat fw.suit | "$0" suit sign /dev/stdin --key e.key --out both.suit
        "$0" suit verify both.suit --pub k.pub --pub e.pub --image fw
        "$0" suit show both.suit; "$0" info both.suit; "$0" key audit ."#
    ));
}

#[test]
fn what_is_past_a_limit_is_refused_in_a_few_words() {
    const LONG: u64 = 100_000_000;
    let s = signed();
    let good = s.read("fw.suit");
    let crowded = (0..65).fold(good.clone(), |mut envelope, number| {
        envelope.extend([text(&format!("#{number}")), head(2, 0)].concat());
        envelope
    });
    for (start, zeros, cause) in [
        (with_member(&good, &head(3, LONG)), LONG + 1, "name is over 1024 bytes"),
        (with_member(&good, &[head(0, 23), head(2, LONG)].concat()), LONG, "over 1 MiB without"),
        (with_member(&good, &[text("#"), head(2, LONG)].concat()), LONG - 1, "cut short"),
        (with_member(&good, &[text("#"), head(2, u64::MAX)].concat()), 0, "cut short"),
        ([&good[..2], &head(5, 67), &crowded[3..]].concat(), 0, "more than 64 payloads"),
        (with_member(&good, &[head(0, 20), head(2, 900_000)].concat()), 900_000, "16384 bytes"),
        (good.clone(), LONG, "trailing bytes: 100000000"),
        (good.clone(), 256 << 20, "over 256 MiB"),
    ] {
        let mut file = File::create(s.path("fw.suit")).unwrap();
        file.write_all(&start).and_then(|()| file.set_len(start.len() as u64 + zeros)).unwrap();
        for command in ["show fw.suit", "verify fw.suit --pub k.pub", "sign fw.suit --key k.key"] {
            let said = s.shell(&format!(r#"{CAP}; "$0" suit {command} || test $? = 1"#));
            // The device's code, which `verify` asks first, has words of its own.
            let is_named = said.contains(cause) || zeros == 900_000 && command.starts_with('v');
            assert!(is_named && said.len() < 200, "{command}: {said}");
        }
    }
    OpenOptions::new().write(true).open(s.path("fw")).unwrap().set_len(256 << 20).unwrap();
    s.refuses(&format!("{CREATE} --integrate --force"), "over 255 MiB, too large to integrate");
}
