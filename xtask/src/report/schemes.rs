//! Each scheme's sizes and standing.

use anyhow::Result;
use pqmote_checks::Standing;
use pqmote_checks::bench::Record;
use pqmote_checks::sizes::{CLASSICAL, ForUpdates};
use pqmote_checks::text::{grouped, table};
use pqmote_schemes::REGISTRY;

/// A signature scheme that `pqmote suit` signs with.
pub struct Signature {
    pub name: &'static str,
    pub status: &'static str,
    /// The benchmark of its verifier.
    pub case: &'static str,
    /// The options of `pqmote keygen`.
    pub keygen: &'static str,
    key_len: usize,
}

impl Signature {
    pub fn is_post_quantum(&self) -> bool {
        self.status != CLASSICAL
    }

    /// The flash of its verifier, its key, and the SHA-256 that an envelope's digests need.
    pub fn verifier_len(&self, record: &Record, board: &'static str) -> Result<u64> {
        let flash = |case| record.values(case, "fast", board).map(|it| it.flash);
        let has_sha256 = self.case.starts_with("lms");
        let sha256 = if has_sha256 { 0 } else { flash("sha256-16k")? };
        Ok(flash(self.case)? + sha256 + self.key_len as u64)
    }
}

pub fn signatures() -> impl Iterator<Item = Signature> {
    REGISTRY.schemes().flat_map(|scheme| scheme.signatures).filter_map(|it| {
        let ForUpdates { case, keygen } = it.updates?;
        Some(Signature { name: it.name, status: it.status, case, keygen, key_len: it.key_len })
    })
}

pub fn sizes(standing: Standing) -> String {
    let row = |name: &str, status: &str, lens: [Option<usize>; 2]| {
        let [first, second] =
            lens.map(|len| len.map_or("varies".into(), |len| grouped(len as u64)));
        vec![name.into(), status.into(), first, second]
    };
    let signatures = (REGISTRY.schemes_of(standing).flat_map(|scheme| scheme.signatures))
        .map(|it| row(it.name, it.status, [Some(it.key_len), it.signature_len]));
    let exchanges = (REGISTRY.schemes_of(standing).flat_map(|scheme| scheme.exchanges))
        .map(|it| row(it.name, it.status, [it.offer_len, it.reply_len].map(Some)));
    table(&["Signature scheme", "Status", "Public key", "Signature"], 2, signatures)
        + "\n"
        + &table(&["Key exchange", "Status", "Offer", "Reply"], 2, exchanges)
}
