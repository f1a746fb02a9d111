//! `pqmote suit`.

mod create;
mod encryption;
mod factory;
#[cfg(target_os = "linux")]
mod large;
mod replacing;
mod show;
mod signing;
mod verify;

use serde_json::Value;

use crate::sandbox::{Sandbox, said};

/// Makes `fw.suit` for the image `fw`.
pub const CREATE: &str =
    "suit create --image fw --sequence 7 --vendor example.com --class lamp --out fw.suit";

/// Holds `fw.suit`, signed by the LMS key `k`.
fn signed() -> Sandbox {
    let s = Sandbox::with_key("5/1");
    s.ok(&format!("{CREATE} --key k.key"));
    s
}

#[track_caller]
fn shown(s: &Sandbox, name: &str) -> Value {
    let output = s.run(&format!("suit show --json {name}"));
    assert!(output.status.success(), "{}", said(&output));
    serde_json::from_slice(&output.stdout).unwrap()
}

fn algorithms(s: &Sandbox) -> Vec<String> {
    let signatures = shown(s, "fw.suit")["signatures"].as_array().unwrap().clone();
    signatures.iter().map(|signature| signature["algorithm"].as_str().unwrap().into()).collect()
}

/// `bytes` with the first `old` replaced.
#[track_caller]
pub fn replaced(bytes: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let at = bytes.windows(old.len()).position(|window| window == old).unwrap();
    [&bytes[..at], new, &bytes[at + old.len()..]].concat()
}

/// The envelope with one more member.
fn with_member(envelope: &[u8], member: &[u8]) -> Vec<u8> {
    let mut longer = [envelope, member].concat();
    longer[2] += 1;
    longer
}
