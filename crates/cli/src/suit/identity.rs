//! Vendor and class ids (draft-ietf-suit-manifest-37, section 8.4.8.2).

use uuid::Uuid;
use uuid::fmt::Hyphenated;

/// The id of a domain name, or a UUID as it is.
pub fn parse_vendor(text: &str) -> Result<Uuid, &'static str> {
    let is_label = |label: &str| {
        !label.is_empty() && label.chars().all(|c| c.is_alphanumeric() || "-_".contains(c))
    };
    check_not_mistyped(text)?;
    match text.split('.').all(is_label) {
        true => Ok(id(&Uuid::NAMESPACE_DNS, text)),
        false => Err("it is neither a domain name, such as example.com, nor a UUID"),
    }
}

pub fn parse_class(text: &str) -> Result<String, &'static str> {
    // A space or a carriage return from a script's variable would make it another class.
    match text.is_empty() || text.trim() != text {
        true => Err("it is empty, or starts or ends with white space"),
        false => check_not_mistyped(text).map(|()| text.into()),
    }
}

/// Fails for what was meant as a UUID and is none. Hashed as a name, it would match no device.
fn check_not_mistyped(text: &str) -> Result<(), &'static str> {
    let bare = text.strip_prefix("urn:uuid:").unwrap_or(text);
    let digits = bare.chars().filter(char::is_ascii_hexdigit).count();
    let hyphens = bare.matches(['-', '_']).count();
    let others = bare.chars().count() - digits - hyphens;
    // Two others allow for braces, quotes or a slip.
    let is_near = others <= 2 && ((28..=36).contains(&digits) || hyphens >= 3 && digits >= 20);
    match is_near && text.parse::<Hyphenated>().is_err() {
        true => {
            Err("it looks like a mistyped UUID. A UUID has 8-4-4-4-12 hex digits, with hyphens")
        }
        false => Ok(()),
    }
}

/// The id of `name` under `parent`, unless it is a UUID itself.
pub fn id(parent: &Uuid, name: &str) -> Uuid {
    name.parse().map_or_else(|_| Uuid::new_v5(parent, name.as_bytes()), Hyphenated::into_uuid)
}
