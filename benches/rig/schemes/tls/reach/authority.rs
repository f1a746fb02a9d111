//! Chains that OpenSSL issues.

use std::fs;

use anyhow::Result;

use super::super::inputs::HOST;
use super::super::openssl::OpenSsl;

pub const P256: &str = "EC -pkeyopt ec_paramgen_curve:P-256";
pub const P384: &str = "EC -pkeyopt ec_paramgen_curve:P-384";
pub const RSA_2048: &str = "RSA -pkeyopt rsa_keygen_bits:2048";
// More primes are found sooner, and the public key is like any other.
pub const RSA_3072: &str = "RSA -pkeyopt rsa_keygen_bits:3072 -pkeyopt rsa_keygen_primes:3";
pub const RSA_4096: &str = "RSA -pkeyopt rsa_keygen_bits:4096 -pkeyopt rsa_keygen_primes:3";

pub const AS_CA: &str =
    "-addext basicConstraints=critical,CA:TRUE -addext keyUsage=critical,keyCertSign,cRLSign";

/// The options for a server's certificate.
pub fn as_server() -> String {
    format!("-addext subjectAltName=DNS:{HOST} -addext extendedKeyUsage=serverAuth,clientAuth")
}

/// Makes `NAME.key` and `NAME.crt`, whose CN is `name`.
pub fn issue(
    openssl: &OpenSsl,
    name: &str,
    key: &str,
    issuer: Option<&str>,
    options: &str,
) -> Result<()> {
    openssl.run(&format!("genpkey -algorithm {key} -out {name}.key"))?;
    let issuer = issuer.map_or_else(String::new, |ca| format!("-CA {ca}.crt -CAkey {ca}.key"));
    openssl
        .run(&format!(
            "req -x509 -key {name}.key -subj /CN={name} -out {name}.crt {issuer} {options}"
        ))
        .map(drop)
}

/// Makes `root`, `middle` and `leaf`. Each link has its key, and how its issuer signs.
pub fn chain(
    openssl: &OpenSsl,
    root: &str,
    middle: (&str, &str),
    leaf: (&str, &str),
) -> Result<()> {
    issue(openssl, "root", root, None, AS_CA)?;
    issue(openssl, "middle", middle.0, Some("root"), &format!("{AS_CA} {}", middle.1))?;
    issue(openssl, "leaf", leaf.0, Some("middle"), &format!("{} {}", as_server(), leaf.1))
}

/// P-256 under P-384, as Let's Encrypt has it.
pub fn usual_chain(openssl: &OpenSsl) -> Result<()> {
    chain(openssl, P384, (P384, "-sha384"), (P256, "-sha384"))
}

pub fn der(openssl: &OpenSsl, name: &str) -> Result<Vec<u8>> {
    openssl.run(&format!("x509 -in {name}.crt -outform der"))
}

/// Writes the certificates with these `names` to one file.
pub fn bundle(openssl: &OpenSsl, file: &str, names: &[&str]) -> Result<()> {
    let all: Result<Vec<_>, _> =
        names.iter().map(|name| fs::read(openssl.path(&format!("{name}.crt")))).collect();
    Ok(fs::write(openssl.path(file), all?.concat())?)
}
