//! Keys from standard input, a pipe or the environment.

use std::io::Write;
use std::process::{Output, Stdio};

use base64ct::{Base64, Encoding};

use crate::files::as_saved;
use crate::sandbox::{Sandbox, said};
use crate::suit::CREATE;

fn piped(s: &Sandbox, arguments: &str, input: &[u8]) -> Output {
    let mut child = s.command(arguments).stdin(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    child.wait_with_output().unwrap()
}

#[test]
fn a_stateless_key_signs_from_every_source() {
    for algorithm in ["ml-dsa-44", "falcon-512", "ed25519", "p256"] {
        let s = Sandbox::new();
        s.ok(&format!("keygen --out k --alg {algorithm}"));
        let key = s.read("k.key");
        let s = s.with("KEY", &Base64::encode_string(&key));
        for source in ["-", "env:KEY"].into_iter().chain(cfg!(unix).then_some("/dev/stdin")) {
            let input = if source == "env:KEY" { &[][..] } else { &key };
            for (command, check) in [
                ("sign fw".into(), "verify --pub k.pub fw"),
                (format!("{CREATE} --force"), "suit verify fw.suit --pub k.pub"),
            ] {
                let output = piped(&s, &format!("{command} --key {source}"), input);
                assert!(output.status.success(), "{algorithm} {source}: {}", said(&output));
                s.ok(check);
            }
            s.remove("fw.sig");
            s.remove("fw.suit");
            let raw = piped(&s, &format!("pubkey {source} --format raw"), input).stdout;
            assert_eq!(raw, s.run("pubkey k.pub --format raw").stdout);
        }
    }
}

#[test]
fn a_variable_may_hold_pem_as_people_paste_it() {
    let s = Sandbox::new();
    s.ok("keygen --out k --alg ed25519");
    let pem = String::from_utf8(s.read("k.key")).unwrap();
    let saved = as_saved(&pem).into_iter().filter_map(|it| String::from_utf8(it).ok());
    for value in saved.chain([pem.replace('\n', " "), pem.replace('\n', "")]) {
        s.with("KEY", &value).ok("sign --key env:KEY fw");
        s.ok("verify --pub k.pub fw");
    }
}

#[test]
fn an_lms_key_signs_only_from_its_file() {
    let s = Sandbox::with_key("5/1");
    let key = s.read("k.key");
    s.write("copy", Base64::encode_string(&key));
    s.with("KEY", &Base64::encode_string(&key)).refuses("sign --key env:KEY fw", "one index twice");
    s.refuses("sign --key copy fw", "one index twice");
    for source in ["-"].into_iter().chain(cfg!(unix).then_some("/dev/stdin")) {
        let output = piped(&s, &format!("sign --key {source} fw"), &key);
        assert!(output.status.code() == Some(2) && said(&output).contains("one index twice"));
    }
    assert_eq!(s.sign("k.key"), 0);
}

#[test]
fn a_missing_key_is_named_and_a_misplaced_one_is_never_quoted() {
    let s = Sandbox::new();
    s.refuses("sign --key env:KEY fw", "KEY is not set");
    s.with("KEY", "").refuses("sign --key env:KEY fw", "env:KEY is empty");
    s.refuses("sign --key - fw", "standard input is empty");

    s.ok("keygen --out k --alg ed25519");
    let pem = String::from_utf8(s.read("k.key")).unwrap();
    let body = pem.lines().nth(1).unwrap();
    for argument in [pem.clone(), body.into(), format!("env:{pem}"), format!("env:{body}")] {
        let output = s.command("sign fw --key").arg(argument).output().unwrap();
        assert!(
            output.status.code() == Some(2) && !said(&output).contains(body),
            "{}",
            said(&output)
        );
    }
}
