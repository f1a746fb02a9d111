use serde_json::json;
use sha2::{Digest, Sha256};

use super::{CREATE, replaced, shown, signed, with_member};
use crate::sandbox::Sandbox;

#[test]
fn both_forms_state_the_facts() {
    let s = signed();
    let (facts, digest) = (shown(&s, "fw.suit"), hex::encode(Sha256::digest(s.read("fw"))));
    assert_eq!(facts["sequence_number"], 7);
    // RFC 9562's DNS namespace and example.com, as Python's uuid5 gives it.
    assert_eq!(facts["vendor_ids"], json!(["cfbff0d1-9375-5685-968c-48ce8b15ae17"]));
    assert_eq!(facts["images"], json!([{"digest": format!("sha256:{digest}"), "size": 12}]));
    assert_eq!(facts["manifest"]["invoke"], json!([{"directive-invoke": 2}]));
    for line in [
        "sequence_number: 7\n",
        "  - algorithm: lms\n",
        "uri: \"fw\"\n",
        "none of this was verified",
    ] {
        s.says(0, "suit show fw.suit", line);
    }
}

#[test]
fn text_from_an_envelope_cannot_steer_a_terminal() {
    const HOSTILE: &str = "\x1B[2J\nok\r\u{9B}\u{202E}\x7F\"";
    let s = Sandbox::new();
    let placeholder = "x".repeat(HOSTILE.len());
    s.ok(&format!("{CREATE} --uri {placeholder}"));
    let text = [&[0x60 + HOSTILE.len() as u8], HOSTILE.as_bytes()].concat();
    let envelope = replaced(&s.read("fw.suit"), placeholder.as_bytes(), HOSTILE.as_bytes());
    // The invoke sequence gives way to a severed text, with one description in one language.
    let texts = [&[0xA1], &text[..], &[0xA1, 1], &text].concat();
    let envelope = replaced(&envelope, b"\x09\x43\x82\x17\x02", b"\x17\x82\x2F\x41\x00");
    let envelope = with_member(&envelope, &[&[0x17, 0x58, texts.len() as u8], &texts[..]].concat());
    s.write("fw.suit", with_member(&envelope, &[&text[..], &[0x40]].concat()));

    for command in ["suit show fw.suit", "suit show fw.suit --json"] {
        let said = s.ok(command);
        assert!(said.chars().all(|c| c == '\n' || c == ' ' || c.is_ascii_graphic()), "{said}");
        assert_eq!(said.matches("[2J\\nok").count(), 4, "{said}");
    }
    let facts = shown(&s, "fw.suit");
    assert_eq!(facts["integrated_payloads"][0]["name"], HOSTILE);
    assert_eq!(
        facts["manifest"]["text"],
        json!([{"language": HOSTILE, "manifest_description": HOSTILE}])
    );
}

#[test]
fn show_and_info_give_the_lms_index() {
    let s = Sandbox::with_key("5/1,5/1");
    s.ok("keygen --out e --alg ed25519");
    s.ok("key advance --key k.key --to 70");
    s.write("fw", vec![0x80; 2 << 20]);
    for options in ["", " --integrate"] {
        let index = s.number("k.key", "next_index");
        s.ok(&format!("{CREATE} --key e.key --key k.key{options}"));
        let (signatures, info) = (&shown(&s, "fw.suit")["signatures"], s.info("fw.suit"));
        assert_eq!((signatures[0].get("index"), &signatures[1]["index"]), (None, &json!(index)));
        assert_eq!((&info["kind"], &info["index"]), (&json!("envelope"), &json!(index)));
        s.says(0, "suit show fw.suit", &format!("index: {index}\n"));
    }
}
