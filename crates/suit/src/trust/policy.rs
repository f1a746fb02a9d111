use crate::Algorithm;

/// How many distinct trusted keys must have signed. One that asks for none accepts nothing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Policy {
    total: u8,
    post_quantum: u8,
    classical: u8,
}

impl Policy {
    /// Any one key.
    pub const ANY: Self = Self::at_least(1);

    /// One post-quantum key.
    pub const POST_QUANTUM: Self = Self::ANY.with_post_quantum(1);

    /// One post-quantum and one classical key.
    pub const HYBRID: Self = Self::at_least(2).with_post_quantum(1).with_classical(1);

    /// This many keys, of any kind.
    pub const fn at_least(keys: u8) -> Self {
        Self { total: keys, post_quantum: 0, classical: 0 }
    }

    /// Among the keys, at least this many must be post-quantum.
    #[must_use]
    pub const fn with_post_quantum(self, keys: u8) -> Self {
        Self { post_quantum: keys, ..self }
    }

    /// Among the keys, at least this many must be classical.
    #[must_use]
    pub const fn with_classical(self, keys: u8) -> Self {
        Self { classical: keys, ..self }
    }

    pub(super) fn is_empty(self) -> bool {
        self == Self::at_least(0)
    }

    /// What is still owed once a key of `algorithm` has signed.
    pub(super) fn less_one(self, algorithm: Algorithm) -> Self {
        Self {
            total: self.total.saturating_sub(1),
            post_quantum: self.post_quantum.saturating_sub(algorithm.is_post_quantum().into()),
            classical: self.classical.saturating_sub((!algorithm.is_post_quantum()).into()),
        }
    }
}
