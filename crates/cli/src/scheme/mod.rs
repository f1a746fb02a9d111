//! The schemes, and their keys as types. Nothing here knows a file.

pub mod kem;
pub mod lms;
mod public_key;
pub mod stateless;
mod table;

pub use public_key::PublicKey;
pub use table::{Algorithm, Container, P256, Purpose, SCHEMES, Scheme, StatelessKey};

/// As a standard calls it, if that is known, and by its number.
pub fn name_of(oid: pkcs8::ObjectIdentifier) -> String {
    let name = x509_cert::der::oid::db::DB.by_oid(&oid);
    name.map_or_else(|| oid.to_string(), |name| format!("{name} ({oid})"))
}
