//! Vendor and class ids (draft-ietf-suit-manifest-37, section 8.4.8.2).

use uuid::Uuid;
use uuid::fmt::Hyphenated;

/// The id of a domain name, or a UUID as it is.
pub fn parse_vendor(text: &str) -> Result<Uuid, &'static str> {
    let is_label = |label: &str| {
        !label.is_empty() && label.chars().all(|c| c.is_alphanumeric() || "-_".contains(c))
    };
    match text.split('.').all(is_label) {
        true => Ok(id(&Uuid::NAMESPACE_DNS, text)),
        false => Err("it is neither a domain name, such as example.com, nor a UUID"),
    }
}

pub fn parse_class(text: &str) -> Result<String, &'static str> {
    // A space or a carriage return from a script's variable would make it another class.
    match text.is_empty() || text.trim() != text {
        true => Err("it is empty, or starts or ends with white space"),
        false => Ok(text.into()),
    }
}

/// The id of `name` under `parent`, unless it is a UUID itself.
pub fn id(parent: &Uuid, name: &str) -> Uuid {
    name.parse().map_or_else(|_| Uuid::new_v5(parent, name.as_bytes()), Hyphenated::into_uuid)
}
