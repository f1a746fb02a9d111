//! The one check for a secret, which keeps it out of envelopes and off standard output.

use super::{Kind, cisco, device, private_key, text};

pub const MAY_BE_SEED: &str = "is 32 bare bytes: an Ed25519 public key, or a secret seed";

/// The secret that a file holds, if the command can recognise it: also a damaged one, one that it
/// cannot use, and one in hex or base64. The start of a long file will do.
pub fn recognise(file: &[u8]) -> Option<Kind> {
    as_it_is(file).or_else(|| {
        let blocks = text::decode(file, |_| false).ok()?;
        blocks.iter().find_map(|block| as_it_is(&block.bytes))
    })
}

fn as_it_is(bytes: &[u8]) -> Option<Kind> {
    if private_key::is_ours(bytes) || private_key::is_standard(bytes) {
        Some(Kind::PrivateKey)
    } else if device::starts_as_record(bytes) {
        Some(Kind::DeviceRecord)
    } else {
        cisco::is_private_key(bytes).then_some(Kind::CiscoPrivateKey)
    }
}

/// Whether the file is 32 bytes with nothing to say what they are. An Ed25519 public key is, and so
/// is the private seed of Ed25519, P-256 or ML-DSA.
pub fn may_be_seed(file: &[u8]) -> bool {
    let blocks = text::decode(file, |raw| raw.len() == 32).unwrap_or_default();
    blocks.iter().any(|block| block.bytes.len() == 32)
}
