//! The fields of a certificate (RFC 5280, section 4.1) that webpki does not give out.

#![cfg_attr(not(feature = "x509"), expect(dead_code, reason = "without a CA only the key counts"))]

use super::der::*;
use super::spki::Spki;
use crate::handshake::Side;

const VERSION: u8 = 0xA0;
const UNIQUE_IDS: [u8; 2] = [0x81, 0x82];
const EXTENSIONS: u8 = 0xA3;

/// id-at-commonName (2.5.4.3), without its header.
pub(super) const COMMON_NAME: &[u8] = &[0x55, 4, 3];

/// The last arcs of extensions, under id-ce (2.5.29).
pub(super) mod extension {
    pub const KEY_USAGE: u8 = 15;
    pub const SUBJECT_ALT_NAME: u8 = 17;
    pub const BASIC_CONSTRAINTS: u8 = 19;
    pub const NAME_CONSTRAINTS: u8 = 30;
    pub const EXTENDED_KEY_USAGE: u8 = 37;
}

/// Bits in the first byte of keyUsage (section 4.2.1.3).
pub(super) mod usage {
    pub const DIGITAL_SIGNATURE: u8 = 0x80;
    pub const KEY_CERT_SIGN: u8 = 0x04;
}

/// Nothing in it has been judged. All but `signed` are contents, without their headers.
pub(super) struct Certificate<'a> {
    pub signed: &'a [u8],
    pub signature_algorithm: &'a [u8],
    pub signature: &'a [u8],
    pub is_version_1: bool,
    pub issuer: &'a [u8],
    pub subject: &'a [u8],
    pub key_info: &'a [u8],
    pub key: Spki<'a>,
    extensions: &'a [u8],
}

impl<'a> Certificate<'a> {
    #[inline(never)]
    pub fn parse(der: &'a [u8]) -> Option<Self> {
        let whole = only_value(der, SEQUENCE)?;
        let mut rest = whole;
        let fields = &mut split_value(&mut rest, SEQUENCE)?;
        let signed = whole.get(..whole.len() - rest.len())?;
        let (signature_algorithm, signature) =
            (split_value(&mut rest, SEQUENCE)?, only_bits(rest)?);

        let is_version_1 = split_value(fields, VERSION).is_none();
        split_value(fields, INTEGER)?;
        let mut sequences: [&[u8]; 5] = [&[]; _];
        for content in &mut sequences {
            *content = split_value(fields, SEQUENCE)?;
        }
        let [_algorithm, issuer, _validity, subject, key_info] = sequences;
        UNIQUE_IDS.into_iter().for_each(|tag| _ = split_value(fields, tag));
        let extensions = match *fields {
            [] => &[],
            tagged => only_value(only_value(tagged, EXTENSIONS)?, SEQUENCE)?,
        };
        let mut rest = extensions;
        while !rest.is_empty() {
            split_extension(&mut rest)?;
        }
        let key = Spki::from_content(key_info)?;
        Some(Self {
            signed,
            signature_algorithm,
            signature,
            is_version_1,
            issuer,
            subject,
            key_info,
            key,
            extensions,
        })
    }

    /// The value of an [`extension`]. Critical or not, it binds.
    #[inline(never)]
    pub fn extension(&self, arc: u8) -> Option<&'a [u8]> {
        let mut rest = self.extensions;
        loop {
            if let (&[0x55, 0x1D, found], value) = split_extension(&mut rest)?
                && found == arc
            {
                return Some(value);
            }
        }
    }

    /// Whether the key may have a [`usage`]. With no keyUsage it may have any.
    pub fn allows(&self, usage: u8) -> bool {
        self.extension(extension::KEY_USAGE).is_none_or(|value| {
            matches!(only_value(value, BIT_STRING), Some([_, bits, ..]) if bits & usage != 0)
        })
    }

    /// None if it may issue nothing, and else how many CAs may follow it (section 4.2.1.9). As for
    /// OpenSSL, a root with no basicConstraints is a CA if it has version 1 or a keyUsage that says so.
    #[inline(never)]
    pub fn as_issuer(&self) -> Option<usize> {
        self.allows(usage::KEY_CERT_SIGN).then_some(())?;
        let Some(value) = self.extension(extension::BASIC_CONSTRAINTS) else {
            let is_ca = self.is_version_1 || self.extension(extension::KEY_USAGE).is_some();
            return is_ca.then_some(usize::MAX);
        };
        match only_value(value, SEQUENCE)? {
            [BOOLEAN, 1, 0xFF, INTEGER, 1, count @ ..0x80] => Some((*count).into()),
            [BOOLEAN, 1, 0xFF] | [BOOLEAN, 1, 0xFF, INTEGER, 2..=0x7F, ..0x80, ..] => {
                Some(usize::MAX)
            }
            _ => None,
        }
    }

    /// Whether extendedKeyUsage, if it is there, allows this role in TLS (section 4.2.1.12).
    #[inline(never)]
    pub fn serves(&self, role: Side) -> bool {
        let purpose = if role == Side::Server { 1 } else { 2 };
        let Some(value) = self.extension(extension::EXTENDED_KEY_USAGE) else { return true };
        let mut list = only_value(value, SEQUENCE).unwrap_or_default();
        core::iter::from_fn(|| split_value(&mut list, OID))
            .any(|oid| oid == [0x2B, 6, 1, 5, 5, 7, 3, purpose])
    }

    /// The subject's first CN, in whichever type of string it has.
    pub fn common_name(&self) -> Option<&'a [u8]> {
        let mut names = self.subject;
        loop {
            let mut pair = split_value(&mut split_value(&mut names, SET)?, SEQUENCE)?;
            if split_value(&mut pair, OID)? == COMMON_NAME {
                return only_value(pair, *pair.first()?);
            }
        }
    }
}

/// Its OID and its value.
fn split_extension<'a>(list: &mut &'a [u8]) -> Option<(&'a [u8], &'a [u8])> {
    let mut fields = split_value(list, SEQUENCE)?;
    let oid = split_value(&mut fields, OID)?;
    split_value(&mut fields, BOOLEAN);
    Some((oid, only_value(fields, OCTET_STRING)?))
}
