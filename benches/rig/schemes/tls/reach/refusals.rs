//! Mistakes that administrators make, and what the probe says of each.

use anyhow::{Result, ensure};
use pqmote_tls::*;

use super::super::inputs::HOST;
use super::authority::*;
use super::servers::Peers;

pub fn each_names_its_cause(peers: &Peers) -> Result<()> {
    let openssl = &peers.openssl;
    let expect = |leaf: &str, options: &str, cause: &dyn ToString| {
        let server = peers
            .openssl_server(&format!("-cert {leaf}.crt -key {leaf}.key -auth_level 0 {options}"))?;
        let (status, found) = peers.probe(&server, "--ca root.crt")?;
        let cause = cause.to_string();
        let names_it = found["error"].as_str().is_some_and(|error| error.contains(&cause));
        ensure!(status == Some(1) && names_it, "`{cause}` is not in {found:#}");
        Ok(())
    };
    let with_middle = |cause: CertificateError| {
        expect("leaf", "-cert_chain middle.crt -cipher DEFAULT:@SECLEVEL=0", &cause)
    };

    chain(openssl, P256, ("RSA -pkeyopt rsa_keygen_bits:1024", ""), (P256, ""))?;
    with_middle(CertificateError::KeySize(Place::Peer(1)))?;
    issue(
        openssl,
        "middle",
        P256,
        Some("root"),
        "-addext basicConstraints=CA:TRUE -addext keyUsage=digitalSignature,cRLSign",
    )?;
    issue(openssl, "leaf", P256, Some("middle"), &as_server())?;
    with_middle(CertificateError::MayNotIssue(Place::Peer(1)))?;

    issue(openssl, HOST, P256, Some("root"), "")?;
    expect(HOST, "", &CertificateError::NameOnlyInCommonName)?;
    openssl.run(&format!(
        "req -x509v1 -key {HOST}.key -subj /CN={HOST} -out {HOST}.crt -CA root.crt -CAkey root.key"
    ))?;
    expect(HOST, "", &CertificateError::Version1(Place::Peer(0)))?;

    chain(openssl, "EC -pkeyopt ec_paramgen_curve:P-521", (P256, "-sha512"), (P256, ""))?;
    with_middle(CertificateError::MissingAlgorithm(Place::Peer(1), Algorithm::Other))?;
    expect("leaf", "-tls1_2", &Error::UnsupportedVersion)?;
    expect("leaf", "-groups secp521r1", &"every group, suite and scheme")
}
