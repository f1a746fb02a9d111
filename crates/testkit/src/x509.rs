//! Small X.509 certificates, for any scheme.

use std::ops::RangeInclusive;
use std::time::Duration;

/// 15 June 2030, when a certificate from [`Template::sign`] is valid.
pub const NOW: Duration = Duration::from_secs(1_907_712_000);

/// The contents of AlgorithmIdentifiers.
pub mod algorithm {
    /// RFC 9881.
    pub const ML_DSA_44: &[u8] = b"\x06\x09\x60\x86\x48\x01\x65\x03\x04\x03\x11";
    /// RFC 9881.
    pub const ML_DSA_65: &[u8] = b"\x06\x09\x60\x86\x48\x01\x65\x03\x04\x03\x12";
    /// RFC 9881.
    pub const ML_DSA_87: &[u8] = b"\x06\x09\x60\x86\x48\x01\x65\x03\x04\x03\x13";
    /// RFC 8410.
    pub const ED25519: &[u8] = b"\x06\x03\x2B\x65\x70";
    /// RFC 9802.
    pub const HSS: &[u8] = b"\x06\x0B\x2A\x86\x48\x86\xF7\x0D\x01\x09\x10\x03\x11";
}

/// What a certificate is for.
#[derive(Clone, Copy)]
pub enum Usage {
    /// Issuing others.
    Ca,
    /// A TLS server, with the subject as its DNS name or IPv4 address.
    Server,
    /// A TLS client.
    Client,
    /// Either role, with no extended key usage, and this first byte of keyUsage.
    KeyUsage(u8),
    /// Issuing others, with this first byte of keyUsage.
    CaWithKeyUsage(u8),
    /// Issuing others, with this many CAs beneath it.
    CaWithDepth(u8),
    /// Issuing clients only.
    CaOfClients,
    /// Anything: it has no extension, so the subject is only in its CN.
    Any,
}

/// A certificate that is valid during 2030.
#[derive(Clone, Copy)]
pub struct Template<'a> {
    /// The common name.
    pub subject: &'a str,
    /// The extensions.
    pub usage: Usage,
    /// The subject's [`algorithm`].
    pub algorithm: &'a [u8],
    /// The subject's public key.
    pub key: &'a [u8],
}

impl Template<'_> {
    /// The certificate in DER. `sign` is the private key of `issuer`.
    pub fn sign(&self, issuer: &Template<'_>, sign: impl FnOnce(&[u8]) -> Vec<u8>) -> Vec<u8> {
        self.sign_for_years(30..=30, issuer, sign)
    }

    /// The same, valid in other years of this century.
    pub fn sign_for_years(
        &self,
        years: RangeInclusive<u8>,
        issuer: &Template<'_>,
        sign: impl FnOnce(&[u8]) -> Vec<u8>,
    ) -> Vec<u8> {
        let algorithm = sequence(&[issuer.algorithm]);
        let time = |year, rest| der(0x17, format!("{year:02}{rest}Z").as_bytes());
        let content = sequence(&[
            &der(0xA0, &der(2, &[2])),
            &der(2, &[1]),
            &algorithm,
            &issuer.name(),
            &sequence(&[&time(years.start(), "0101000000"), &time(years.end(), "1231235959")]),
            &self.name(),
            &spki(self.algorithm, self.key),
            &der(0xA3, &self.extensions()),
        ]);
        sequence(&[&content, &algorithm, &bits(&sign(&content))])
    }

    fn name(&self) -> Vec<u8> {
        let common_name = sequence(&[b"\x06\x03\x55\x04\x03", &der(12, self.subject.as_bytes())]);
        sequence(&[&der(0x31, &common_name)])
    }

    fn extensions(&self) -> Vec<u8> {
        let extension =
            |arc, value: &[u8]| sequence(&[&[6, 3, 0x55, 0x1D, arc], &der(4, &sequence(&[value]))]);
        let purpose = |arc| extension(37, &[6, 8, 0x2B, 6, 1, 5, 5, 7, 3, arc]);
        let host = match self.subject.parse::<std::net::Ipv4Addr>() {
            Ok(address) => der(0x87, &address.octets()),
            Err(_) => der(0x82, self.subject.as_bytes()),
        };
        let (ca, critical) = (extension(19, &[1, 1, 0xFF]), b"\x06\x03\x55\x1D\x0F\x01\x01\xFF");
        let key_usage = |byte| sequence(&[critical, &der(4, &bits(&[byte]))]);
        match self.usage {
            Usage::Ca => sequence(&[&ca]),
            Usage::Server => sequence(&[&purpose(1), &extension(17, &host)]),
            Usage::Client => sequence(&[&purpose(2)]),
            Usage::KeyUsage(byte) => sequence(&[&extension(17, &host), &key_usage(byte)]),
            Usage::CaWithKeyUsage(byte) => sequence(&[&ca, &key_usage(byte)]),
            Usage::CaWithDepth(count) => sequence(&[&extension(19, &[1, 1, 0xFF, 2, 1, count])]),
            Usage::CaOfClients => sequence(&[&ca, &purpose(2)]),
            Usage::Any => sequence(&[]),
        }
    }
}

/// A SubjectPublicKeyInfo in DER.
pub fn spki(algorithm: &[u8], key: &[u8]) -> Vec<u8> {
    sequence(&[&sequence(&[algorithm]), &bits(key)])
}

fn bits(bytes: &[u8]) -> Vec<u8> {
    der(3, &[&[0], bytes].concat())
}

fn sequence(parts: &[&[u8]]) -> Vec<u8> {
    der(0x30, &parts.concat())
}

/// The DER of a value with this tag and content.
pub fn der(tag: u8, content: &[u8]) -> Vec<u8> {
    let len: Vec<_> = content.len().to_be_bytes().into_iter().skip_while(|&b| b == 0).collect();
    match content.len() {
        short @ ..0x80 => [&[tag, short as u8], content].concat(),
        _ => [&[tag, 0x80 | len.len() as u8], &len[..], content].concat(),
    }
}
