//! Sound files of kinds that the command does not take, so that an error can say what they are.

use x509_cert::crl::CertificateList;
use x509_cert::der::Decode;
use x509_cert::der::asn1::{AnyRef, ObjectIdentifier, UintRef};
use x509_cert::request::CertReq;
use x509_cert::spki::SubjectPublicKeyInfoRef;

use super::{certificates, text};
use crate::scheme::name_of;

/// What text starts with, or has in it.
const MARKS: [(&str, &str); 8] = [
    ("BEGIN EC PARAMETERS", "a curve's parameters"),
    ("BEGIN OPENSSH PRIVATE KEY", "an OpenSSH private key"),
    ("BEGIN SSH2", "an SSH key"),
    ("PuTTY-User-Key-File", "a PuTTY key"),
    ("BEGIN PGP", "an OpenPGP key or signature"),
    ("\"kty\"", "a JSON Web Key"),
    ("ssh-", "an OpenSSH public key"),
    ("ecdsa-sha2-", "an OpenSSH public key"),
];

/// With an article, as in `an RSA private key`.
pub fn name(file: &[u8]) -> Option<String> {
    if let Ok(Some(text)) = text::as_text(file)
        && let Some((_, name)) = MARKS.iter().find(|(mark, _)| text.contains(mark))
    {
        return Some((*name).into());
    }
    text::decode(file, |_| true).ok()?.iter().find_map(|block| of_der(&block.bytes))
}

pub fn of_der(der: &[u8]) -> Option<String> {
    let of_key = |info: SubjectPublicKeyInfoRef<'_>| {
        name_of(info.algorithm.parameters_oid().unwrap_or(info.algorithm.oid))
    };
    let fields = Vec::<AnyRef<'_>>::from_der(der).ok()?;
    let numbers = Vec::<UintRef<'_>>::from_der(der).unwrap_or_default();
    let is_pkcs7 = |first: &AnyRef<'_>| {
        first
            .decode_as::<ObjectIdentifier>()
            .is_ok_and(|oid| oid.to_string().starts_with("1.2.840.113549.1.7."))
    };
    let name = match (&numbers[..], &fields[..]) {
        _ if certificates::parse(der).is_ok() => "an X.509 certificate",
        _ if CertReq::from_der(der).is_ok() => "a request for a certificate",
        _ if <CertificateList>::from_der(der).is_ok() => "a list of revoked certificates",
        _ if let Ok(info) = SubjectPublicKeyInfoRef::from_der(der) => {
            return Some(format!("a public key of {}", of_key(info)));
        }
        ([_, _, _, _, _, _, _, _, _], _) => "an RSA private key",
        ([_, _, _, _, _, _], _) => "a DSA private key",
        ([_, exponent], _) if exponent.as_bytes().len() <= 4 && der.len() > 100 => {
            "an RSA public key"
        }
        ([_, _], _) if der.len() > 72 => "an ECDSA signature, on another curve than P-256",
        (_, [first, ..]) if is_pkcs7(first) => "a PKCS #7 or CMS message",
        (_, [_, content, ..])
            if content
                .decode_as::<Vec<AnyRef<'_>>>()
                .is_ok_and(|it| it.first().is_some_and(is_pkcs7)) =>
        {
            "a PKCS #12 bundle without exactly one encrypted key"
        }
        _ => return None,
    };
    Some(name.into())
}
