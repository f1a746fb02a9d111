//! A range of a key's signatures.

use crate::storage::record::{Fields, RecordError};

/// The signature numbers `first..end` that one key file owns. Those below `next` are used.
///
/// `first` never changes, so it tells the parts of a split key apart. `next` only rises and `end`
/// only falls.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Share {
    pub first: u64,
    pub next: u64,
    pub end: u64,
}

impl Share {
    pub fn unused(first: u64, end: u64) -> Self {
        Self { first, next: first, end }
    }

    pub fn remaining(self) -> u64 {
        self.end.saturating_sub(self.next)
    }

    /// Whether it is time to roll out the next key: a tenth is left, or five signatures.
    pub fn is_low(self) -> bool {
        self.remaining() <= (self.end.saturating_sub(self.first) / 10).max(5)
    }

    pub fn encode(self) -> Vec<u8> {
        [self.first, self.next, self.end].map(u64::to_be_bytes).concat()
    }

    pub fn decode(fields: &mut Fields<'_>) -> Result<Self, RecordError> {
        let share = Self { first: fields.u64()?, next: fields.u64()?, end: fields.u64()? };
        if share.first <= share.next { Ok(share) } else { Err(RecordError::Damaged) }
    }
}
