//! Certification requests (PKCS #10, RFC 2986).

use core::fmt;

use pqmote_core::bytes;
use rand_core::TryCryptoRng;

use super::certificate::{COMMON_NAME, extension};
use super::der::*;
use super::identity::{max_signature_len, sign};
use super::spki::{Sink, Spki};
use crate::HandshakeKey;
use crate::handshake::is_dns_name;

const UTF8_STRING: u8 = 0x0C;
const ATTRIBUTES: u8 = 0xA0;
const DNS_NAME: u8 = 0x82;
/// pkcs-9-at-extensionRequest (1.2.840.113549.1.9.14)
const EXTENSION_REQUEST: &[u8] = b"\x2A\x86\x48\x86\xF7\x0D\x01\x09\x0E";

/// What a device sends to a CA, to get a certificate for a key that never leaves it.
///
/// ```
/// # #[cfg(feature = "ml-dsa")] {
/// use pqmote_mldsa::{MlDsa44, SeedKey};
/// use pqmote_tls::SigningRequest;
/// # let mut rng = pqmote_testkit::SeededRng::new(0);
///
/// let key = SeedKey::<MlDsa44>::generate(&mut rng)?;
/// let (mut signer, public) = (key.expanded_key(), key.public_key().as_bytes());
/// let mut out = [0; 4096];
/// let der = SigningRequest::new("sensor-17").write(&mut signer, public, &mut rng, &mut out)?;
/// # assert_eq!(der[0], 0x30);
/// # }
/// # Ok::<(), Box<dyn core::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy)]
pub struct SigningRequest<'a> {
    common_name: &'a str,
    dns_name: Option<&'a str>,
}

/// Why no request was written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum RequestError {
    /// The common name does not have 1 to 64 characters, or has a control character.
    InvalidCommonName,
    /// The DNS name is not one.
    InvalidDnsName,
    /// The public key is not that of the private key.
    KeyMismatch,
    /// The buffer for the request is too short.
    BufferTooSmall {
        /// The length that will do.
        needed: usize,
    },
    /// The key did not sign, or the random number generator failed.
    SigningFailed,
}

impl fmt::Display for RequestError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::InvalidCommonName => {
                "a common name has 1 to 64 characters, and no control character"
            }
            Self::InvalidDnsName => "the DNS name is not valid",
            Self::KeyMismatch => "the public key is not that of the private key",
            Self::BufferTooSmall { needed } => {
                return write!(f, "the request needs {needed} bytes");
            }
            Self::SigningFailed => "the key did not sign the request",
        })
    }
}

impl core::error::Error for RequestError {}

impl<'a> SigningRequest<'a> {
    /// The subject has only this CN, such as the device's serial number.
    pub const fn new(common_name: &'a str) -> Self {
        Self { common_name, dns_name: None }
    }

    /// Also asks for `name` as a subjectAltName, which a device needs to be a server.
    #[must_use]
    pub const fn with_dns_name(self, name: &'a str) -> Self {
        Self { dns_name: Some(name), ..self }
    }

    /// Signs the request with `key`, and returns the part of `out` that is its DER. `public_key` is as
    /// the scheme encodes it. `out` needs room for that, a signature, the names and 120 bytes more.
    pub fn write<'o, K: HandshakeKey, R: TryCryptoRng + ?Sized>(
        &self,
        key: &mut K,
        public_key: &[u8],
        rng: &mut R,
        out: &'o mut [u8],
    ) -> Result<&'o [u8], RequestError> {
        self.check()?;
        if public_key.is_empty() || !key.has_public_key(public_key) {
            return Err(RequestError::KeyMismatch);
        }
        let spki = Spki { algorithm: const { K::SCHEME.key_algorithm }, key: public_key };
        let algorithm = const { K::SCHEME.signature_algorithm };
        let info = |sink: Sink<'_>| self.write_info(spki, sink);
        let info_len = length_of(&info);
        let all_but_the_signature = |signature_len: usize, sink: Sink<'_>| {
            let rest = with_header(algorithm.len()) + with_header(1 + signature_len);
            write_header(SEQUENCE, info_len + rest, sink);
            info(sink);
            write_value(SEQUENCE, algorithm, sink);
            write_header(BIT_STRING, 1 + signature_len, sink);
            sink(&[0]);
        };

        // The signature is made where the longest one would lie. A shorter one may shorten the headers.
        let max_len = max_signature_len(key);
        let at = length_of(&|sink| all_but_the_signature(max_len, sink));
        let too_small = RequestError::BufferTooSmall { needed: at + max_len };
        let out = out.get_mut(..at + max_len).ok_or(too_small)?;
        let (front, room) = out.split_at_mut_checked(at).ok_or(too_small)?;
        let signed = fill(front, &info);
        let len = sign(key, signed, rng, room).filter(|&len| len <= max_len);
        let len = len.ok_or(RequestError::SigningFailed)?;
        let start = at - length_of(&|sink| all_but_the_signature(len, sink));
        fill(front.get_mut(start..).ok_or(too_small)?, &|sink| all_but_the_signature(len, sink));
        out.get(start..at + len).ok_or(too_small)
    }

    fn check(&self) -> Result<(), RequestError> {
        // RFC 5280, appendix A.1.
        let count = self.common_name.chars().count();
        if !(1..=64).contains(&count) || self.common_name.chars().any(char::is_control) {
            return Err(RequestError::InvalidCommonName);
        }
        let is_valid = |name: &str| is_dns_name(name) && !name.split('.').any(str::is_empty);
        self.dns_name.is_none_or(is_valid).then_some(()).ok_or(RequestError::InvalidDnsName)
    }

    /// CertificationRequestInfo (section 4.1).
    fn write_info(&self, spki: Spki<'_>, sink: Sink<'_>) {
        nest(&[SEQUENCE], sink, &|sink| {
            write_value(INTEGER, &[0], sink);
            nest(&[SEQUENCE, SET, SEQUENCE], sink, &|sink| {
                write_value(OID, COMMON_NAME, sink);
                write_value(UTF8_STRING, self.common_name.as_bytes(), sink);
            });
            spki.write(sink);
            nest(&[ATTRIBUTES], sink, &|sink| {
                self.dns_name.into_iter().for_each(|name| write_dns_name(name, sink));
            });
        });
    }
}

/// The attribute of RFC 2985, section 5.4.2.
fn write_dns_name(name: &str, sink: Sink<'_>) {
    nest(&[SEQUENCE], sink, &|sink| {
        write_value(OID, EXTENSION_REQUEST, sink);
        nest(&[SET, SEQUENCE, SEQUENCE], sink, &|sink| {
            write_value(OID, &[0x55, 0x1D, extension::SUBJECT_ALT_NAME], sink);
            nest(&[OCTET_STRING, SEQUENCE, DNS_NAME], sink, &|sink| sink(name.as_bytes()));
        });
    });
}

/// Writes bytes to a sink, the same ones each time.
type Source<'s> = &'s dyn Fn(Sink<'_>);

fn length_of(source: Source<'_>) -> usize {
    let mut len = 0;
    source(&mut |piece| len += piece.len());
    len
}

/// Writes `content` within values of these `tags`, the outermost first.
fn nest(mut tags: &[u8], sink: Sink<'_>, content: Source<'_>) {
    let len = length_of(content);
    while let Some(&tag) = tags.split_off_first() {
        write_header(tag, tags.iter().fold(len, |len, _| with_header(len)), sink);
    }
    content(sink);
}

/// Returns the front of `out`, which `source` has filled.
fn fill<'o>(out: &'o mut [u8], source: Source<'_>) -> &'o [u8] {
    let mut len = 0;
    source(&mut |piece| {
        bytes::copy(out.get_mut(len..).unwrap_or_default(), piece);
        len += piece.len();
    });
    out.get(..len).unwrap_or_default()
}
