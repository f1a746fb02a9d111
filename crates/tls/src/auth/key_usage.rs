//! The keyUsage extension (RFC 5280, section 4.2.1.3), which webpki ignores in a leaf.

use super::spki::{BIT_STRING, SEQUENCE, split_value};

const BOOLEAN: u8 = 0x01;
const OCTET_STRING: u8 = 0x04;
const EXTENSIONS: u8 = 0xA3;
/// id-ce-keyUsage (2.5.29.15)
const KEY_USAGE: &[u8] = b"\x06\x03\x55\x1D\x0F";
const DIGITAL_SIGNATURE: u8 = 0x80;

/// Whether the key may sign a handshake (RFC 8446, section 4.4.2.2). None if the DER is malformed.
pub(super) fn allows_signing(mut certificate: &[u8]) -> Option<bool> {
    let mut fields = split_value(&mut split_value(&mut certificate, SEQUENCE)?, SEQUENCE)?;
    let mut extensions: &[u8] = &[];
    while let Some(&tag) = fields.first() {
        let mut field = split_value(&mut fields, tag)?;
        if tag == EXTENSIONS {
            extensions = split_value(&mut field, SEQUENCE)?;
        }
    }
    while !extensions.is_empty() {
        if let Some(mut rest) = split_value(&mut extensions, SEQUENCE)?.strip_prefix(KEY_USAGE) {
            // Critical or not, it binds.
            if rest.first() == Some(&BOOLEAN) {
                split_value(&mut rest, BOOLEAN)?;
            }
            let bits = split_value(&mut split_value(&mut rest, OCTET_STRING)?, BIT_STRING)?;
            return Some(bits.get(1).is_some_and(|first| first & DIGITAL_SIGNATURE != 0));
        }
    }
    Some(true)
}
