//! A signed message. Numbers are big-endian, and the signature covers all that is before it.
//!
//! ```text
//! label (13) | sender (8) | receiver (8) | counter (8) | payload length (2) | payload | signature
//! ```

use crate::{Address, Config, Refusal};

const LABEL: &[u8; 13] = b"pqmote-link/1";
const HEADER_LEN: usize = LABEL.len() + 8 + 8 + 8 + 2;

/// The size of a buffer for messages with this much payload and signature.
pub const fn message_len(payload_len: usize, signature_len: usize) -> usize {
    HEADER_LEN.saturating_add(payload_len).saturating_add(signature_len)
}

/// Writes what is to be signed. `out` has `message_len(payload.len(), 0)` bytes, fewer than 2^16.
pub(crate) fn write(config: &Config, counter: u64, payload: &[u8], out: &mut [u8]) {
    let (counter, len) = (counter.to_be_bytes(), (payload.len() as u16).to_be_bytes());
    let fields = [LABEL, &config.local.0[..], &config.peer.0, &counter, &len, payload];
    for (slot, byte) in out.iter_mut().zip(fields.into_iter().flatten()) {
        *slot = *byte;
    }
}

/// A message as it came, not yet verified.
pub(crate) struct Message<'a> {
    sender: Address,
    receiver: Address,
    pub counter: u64,
    pub payload: &'a [u8],
    pub signed: &'a [u8],
    pub signature: &'a [u8],
}

impl<'a> Message<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Refusal> {
        let (header, len) = Self::parse_header(bytes)?;
        let (payload, signature) =
            header.signature.split_at_checked(len).ok_or(Refusal::Truncated)?;
        let signed = bytes.get(..HEADER_LEN + len).ok_or(Refusal::Truncated)?;
        Ok(Self { payload, signed, signature, ..header })
    }

    /// The message as if it had no payload, and the length that it states for that.
    pub fn parse_header(bytes: &'a [u8]) -> Result<(Self, usize), Refusal> {
        match bytes.split_first_chunk() {
            Some((LABEL, rest)) => Self::after_label(rest).ok_or(Refusal::Truncated),
            Some(_) => Err(Refusal::UnknownLabel),
            None => Err(Refusal::Truncated),
        }
    }

    fn after_label(rest: &'a [u8]) -> Option<(Self, usize)> {
        let (sender, rest) = rest.split_first_chunk()?;
        let (receiver, rest) = rest.split_first_chunk()?;
        let (counter, rest) = rest.split_first_chunk()?;
        let (len, signature) = rest.split_first_chunk()?;
        let (sender, receiver) = (Address(*sender), Address(*receiver));
        let counter = u64::from_be_bytes(*counter);
        let header = Self { sender, receiver, counter, payload: &[], signed: &[], signature };
        Some((header, u16::from_be_bytes(*len).into()))
    }

    pub fn check_addresses(&self, config: &Config) -> Result<(), Refusal> {
        if self.sender == config.local {
            Err(Refusal::Reflected)
        } else if self.sender != config.peer {
            Err(Refusal::WrongSender)
        } else if self.receiver != config.local {
            Err(Refusal::WrongReceiver)
        } else {
            Ok(())
        }
    }
}
