//! Certificates as CAs and administrators make them.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use pqmote_tls::*;
use serde_json::Value;

use super::super::inputs::HOST;
use super::super::memory::Memory;
use super::super::openssl::now;
use super::super::parties::Party;
use super::authority::{self, *};
use super::servers::{Peers, USUAL, try_visit, visit};

/// A scheme, with its text as the probe prints it.
macro_rules! schemes {
    ($($scheme:expr),*) => { &[$(($scheme, stringify!($scheme))),*] };
}

struct Shape {
    root: &'static str,
    middle: (&'static str, &'static str),
    leaf: (&'static str, &'static str),
    features: &'static [&'static str],
    schemes: &'static [(Scheme, &'static str)],
}

const SHAPES: &[Shape] = &[
    // Let's Encrypt's two.
    Shape {
        root: P384,
        middle: (P384, "-sha384"),
        leaf: (P256, "-sha384"),
        features: &["p256", "p384"],
        schemes: schemes![Scheme::P256, Scheme::P384.for_ca_only()],
    },
    Shape {
        root: RSA_4096,
        middle: (RSA_2048, "-sha256"),
        leaf: (RSA_2048, "-sha256"),
        features: &["rsa"],
        schemes: schemes![Scheme::RSA_PSS_SHA256, Scheme::RSA_PKCS1_SHA256],
    },
    Shape {
        root: RSA_3072,
        middle: (RSA_2048, "-sha512"),
        leaf: (P384, "-sha384"),
        features: &["p384", "rsa"],
        schemes: schemes![Scheme::P384, Scheme::RSA_PKCS1_SHA384, Scheme::RSA_PKCS1_SHA512],
    },
    Shape {
        root: P384,
        middle: (P256, "-sha256"),
        leaf: (RSA_3072, "-sha384"),
        features: &["p256", "p384", "rsa"],
        schemes: schemes![Scheme::RSA_PSS_SHA256, Scheme::P256_SHA384, Scheme::P384_SHA256],
    },
    Shape {
        root: RSA_2048,
        middle: (P384, "-sha384 -sigopt rsa_padding_mode:pss -sigopt rsa_pss_saltlen:digest"),
        leaf: ("ED25519", "-sha512"),
        features: &["ed25519", "p384", "rsa"],
        schemes: schemes![
            Scheme::ED25519,
            Scheme::RSA_PSS_SHA384.for_ca_only(),
            Scheme::P384_SHA512
        ],
    },
];

/// The three buffers that a probe names, and the two shared ones.
fn memories(found: &Value) -> Result<[Memory; 2]> {
    let len = |name: &str| Some(found["buffers"][name].as_u64()? as usize);
    let both = || {
        Some([
            [len("receive")?, len("send")?, len("handshake")?],
            [len("shared")?, len("send")?, 0],
        ])
    };
    Ok(both().context("a length is missing")?.map(Memory::of))
}

pub fn each_shape_connects_as_the_probe_says(peers: &Peers) -> Result<()> {
    for shape in SHAPES {
        authority::chain(&peers.openssl, shape.root, shape.middle, shape.leaf)?;
        let root = [&der(&peers.openssl, "root")?[..]];
        let (schemes, names): (Vec<_>, Vec<_>) = shape.schemes.iter().copied().unzip();
        for (server, receive_len) in peers.both(None)?.iter().zip([1046, FULL_RECORD_LEN]) {
            let found = peers.findings(server, "--ca root.crt")?;
            let features = [&["tls-x509"], shape.features].concat();
            let is_right = found["schemes"] == Value::from(&names[..])
                && found["features"] == Value::from(features)
                && found["group"] == "X25519MLKEM768"
                && found["buffers"]["receive"] == receive_len;
            ensure!(is_right, "for {names:?} the probe found {found:#}");
            for mut memory in memories(&found)? {
                let config = ClientConfig::x509(Anchors::new(&root, &schemes), HOST, now()?);
                visit(server, config, &mut memory).with_context(|| format!("{names:?}"))?;
            }
        }
    }
    // A key may sign with any hash that we list.
    authority::chain(&peers.openssl, P256, (P256, ""), (RSA_2048, ""))?;
    let root = [&der(&peers.openssl, "root")?[..]];
    let schemes =
        [Scheme::RSA_PSS_SHA256, Scheme::RSA_PSS_SHA384, Scheme::RSA_PSS_SHA512, Scheme::P256];
    for id in [SchemeId::RSA_PSS_SHA384, SchemeId::RSA_PSS_SHA512] {
        let server = peers.openssl_server(&format!(
            "-cert leaf.crt -key leaf.key -cert_chain middle.crt -sigalgs {id}"
        ))?;
        let memory = &mut Memory::manual();
        let agreed = visit(
            &server,
            ClientConfig::x509(Anchors::new(&root, &schemes), HOST, now()?),
            memory,
        )?
        .agreed;
        ensure!(agreed.peer_scheme == Some(id), "got {agreed:?}");
    }
    Ok(())
}

/// Once it has that list, OpenSSL sends no certificate whose signature is not on it.
pub fn a_list_for_issuers_is_read(peers: &Peers) -> Result<()> {
    usual_chain(&peers.openssl)?;
    let (root, [server, _]) = ([&der(&peers.openssl, "root")?[..]], peers.both(None)?);
    let missing = CertificateError::MissingAlgorithm(Place::Peer(0), Algorithm::P384);
    let with_rsa = [Scheme::P256, Scheme::RSA_PKCS1_SHA256];
    for (schemes, expected) in [
        (USUAL, None),
        (&[Scheme::P256], Some(missing.into())),
        (&with_rsa, Some(Error::Alert(Alert::HANDSHAKE_FAILURE))),
    ] {
        let memory = &mut Memory::manual();
        let error = try_visit(
            &server,
            ClientConfig::x509(Anchors::new(&root, schemes), HOST, now()?),
            memory,
        )?
        .err();
        ensure!(error == expected, "{error:?} instead of {expected:?}");
    }
    Ok(())
}

pub fn trust_without_a_ca_or_a_clock(peers: &Peers) -> Result<()> {
    let (openssl, year) = (&peers.openssl, Duration::from_secs(365 * 86_400));
    // With its usual configuration, `req -x509` marks the certificate as a CA's.
    for names in [String::new(), as_server()] {
        issue(
            openssl,
            HOST,
            P256,
            None,
            &format!("-addext basicConstraints=critical,CA:TRUE {names}"),
        )?;
        let server = peers.openssl_server(&format!("-cert {HOST}.crt -key {HOST}.key"))?;
        let found = peers.findings(&server, &format!("--ca {HOST}.crt"))?;
        ensure!(found["schemes"] == Value::from(["Scheme::P256"]), "found {found:#}");
    }

    authority::chain(openssl, P384, (P384, "-sha384"), (RSA_2048, "-sha384"))?;
    let root = [&der(openssl, "root")?[..]];
    let anchors = Anchors::new(&root, &[Scheme::RSA_PSS_SHA256, Scheme::P384]);
    for server in &peers.both(None)? {
        ensure!(
            peers.findings(server, "--pin leaf.crt")?["config"]
                == "ClientConfig::pinned_in_certificate",
            "it is no pin"
        );
        for (earliest, expected) in
            [(now()? - year, None), (now()? + year, Some(CertificateError::Expired.into()))]
        {
            let memory = &mut Memory::manual();
            let error = try_visit(
                server,
                ClientConfig::x509_ignoring_expiry_after(anchors, HOST, earliest),
                memory,
            )?
            .err();
            ensure!(error == expected, "{error:?} instead of {expected:?}");
        }
    }
    Ok(())
}

pub fn a_long_request_needs_no_room(peers: &Peers) -> Result<()> {
    let openssl = &peers.openssl;
    usual_chain(openssl)?;
    let mut names = vec!["root".to_owned()];
    for number in 0..8 {
        let subject = format!("/OU={number:060}").repeat(28);
        openssl.run(&format!(
            "req -x509 -key leaf.key -subj {subject} -out other{number}.crt {AS_CA}"
        ))?;
        names.push(format!("other{number}"));
    }
    bundle(openssl, "cas.crt", &Vec::from_iter(names.iter().map(String::as_str)))?;
    openssl.run("req -x509 -key leaf.key -subj /CN=root -out stranger.crt")?;
    let (root, mut device) = (
        [&der(openssl, "root")?[..]],
        Party::new(openssl, "device", SchemeId::P256, Some("root"))?,
    );
    for server in &peers.both(Some("cas.crt"))? {
        let found = peers.findings(server, "--ca root.crt --cert device.crt --key device.key")?;
        let lengths = [&found["bytes"]["full"]["received"], &found["buffers"]["handshake"]]
            .map(Value::as_u64);
        ensure!(matches!(lengths, [Some(16_000..), Some(..2_048)]), "found {found:#}");
        for mut memory in memories(&found)? {
            let chain = &mut [&[][..]];
            let config = ClientConfig::x509(Anchors::new(&root, USUAL), HOST, now()?);
            visit(server, config.with_identity(device.identity(false, chain)), &mut memory)?;
        }
        for options in ["", "--cert stranger.crt --key leaf.key"] {
            let (status, found) = peers.probe(server, &format!("--ca root.crt {options}"))?;
            ensure!(status == Some(1), "a refused client found {found:#}");
        }
    }
    Ok(())
}
