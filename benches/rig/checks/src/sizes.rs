//! A parameter set's sizes and status, for the manual's tables.

use pqmote_kex::KeyExchange;

pub const CLASSICAL: &str = "Classical: a quantum computer breaks it";
pub const FOR_STUDY: &str = "For study only";
pub const BROKEN: &str = "**Broken**";

pub struct SignatureSizes {
    pub name: &'static str,
    pub status: &'static str,
    pub key_len: usize,
    /// `None` if it varies.
    pub signature_len: Option<usize>,
    /// If `pqmote suit` signs with it.
    pub updates: Option<ForUpdates>,
}

#[derive(Clone, Copy)]
pub struct ForUpdates {
    /// The benchmark of its verifier.
    pub case: &'static str,
    /// The options of `pqmote keygen`.
    pub keygen: &'static str,
}

impl SignatureSizes {
    /// `lens` are those of a public key and of a signature.
    pub const fn new(name: &'static str, status: &'static str, lens: [usize; 2]) -> Self {
        Self { name, status, key_len: lens[0], signature_len: Some(lens[1]), updates: None }
    }

    pub const fn for_updates(self, case: &'static str, keygen: &'static str) -> Self {
        Self { updates: Some(ForUpdates { case, keygen }), ..self }
    }
}

pub struct ExchangeSizes {
    pub name: &'static str,
    pub status: &'static str,
    pub offer_len: usize,
    pub reply_len: usize,
}

impl ExchangeSizes {
    pub const fn of<K: KeyExchange>(name: &'static str, status: &'static str) -> Self {
        Self { name, status, offer_len: K::OFFER_LEN, reply_len: K::REPLY_LEN }
    }
}
