//! The one check for a secret, which keeps it out of envelopes and off standard output.

use super::{Kind, cisco, der, device, private_key, text};

pub const MAY_BE_SEED: &str = "is 32 bare bytes: an Ed25519 public key, or a secret seed";

const SEED_LEN: usize = 32;

/// What a file holds of secrets. The start of a long file will do.
pub struct Findings {
    /// A secret that the command can recognise: also a damaged one, one that it cannot use, and one
    /// in hex or base64.
    pub secret: Option<Kind>,
    /// Whether the file is 32 bytes with nothing to say what they are. An Ed25519 public key is, and
    /// so is the private seed of Ed25519, P-256 or ML-DSA.
    pub may_be_seed: bool,
}

impl Findings {
    pub fn of(file: &[u8]) -> Self {
        let text = text::as_text(file);
        let (has_pem, blocks) = match &text {
            Ok(Some(text)) => (text::names_private_key(text), text::blocks(text).ok()),
            _ => (text::has_private_pem(file), None),
        };
        let may_be_seed = match &blocks {
            Some(blocks) => blocks.iter().any(|block| block.bytes.len() == SEED_LEN),
            // Random bytes can look like broken text.
            None => {
                file.len() == SEED_LEN
                    && (matches!(text, Ok(None)) || str::from_utf8(file).is_err())
            }
        };
        let secret = as_it_is(file, has_pem).or_else(|| {
            let mut decoded = blocks.iter().flatten().map(|block| &block.bytes);
            decoded.find_map(|bytes| as_it_is(bytes, text::has_private_pem(bytes)))
        });
        Self { secret, may_be_seed }
    }
}

fn as_it_is(bytes: &[u8], has_private_pem: bool) -> Option<Kind> {
    if has_private_pem || private_key::is_ours(bytes) || der::is_private_key(bytes) {
        Some(Kind::PrivateKey)
    } else if device::starts_as_record(bytes) {
        Some(Kind::DeviceRecord)
    } else {
        cisco::is_private_key(bytes).then_some(Kind::CiscoPrivateKey)
    }
}
