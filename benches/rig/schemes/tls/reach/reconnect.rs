//! Tickets and external pre-shared keys.

use anyhow::{Result, ensure};
use pqmote_tls::*;

use super::super::inputs::HOST;
use super::super::memory::Memory;
use super::super::openssl::now;
use super::super::parties::Party;
use super::authority::{der, usual_chain};
use super::clients::serve;
use super::servers::{Peers, USUAL, try_visit, visit};

const RESUMED_BUDGET: usize = 4_000;

pub fn tickets_resume(peers: &Peers) -> Result<()> {
    let openssl = &peers.openssl;
    usual_chain(openssl)?;
    let (root, mut device) = (
        [&der(openssl, "root")?[..]],
        Party::new(openssl, "device", SchemeId::P256, Some("root"))?,
    );
    let shows = "-cert leaf.crt -key leaf.key -cert_chain middle.crt";
    let retrying = peers.openssl_server(&format!(
        "{shows} -groups secp256r1 -ciphersuites TLS_AES_256_GCM_SHA384"
    ))?;
    let ([open_openssl, open_go], [mutual_openssl, mutual_go]) =
        (peers.both(None)?, peers.both(Some("root.crt"))?);
    for (name, server, budget) in [
        ("Go", open_go, RESUMED_BUDGET),
        ("Go, mutual", mutual_go, usize::MAX),
        ("OpenSSL", open_openssl, RESUMED_BUDGET),
        ("OpenSSL, mutual", mutual_openssl, usize::MAX),
        ("OpenSSL, with a retry", retrying, usize::MAX),
    ] {
        let (mut ticket, mut bytes) = ([0; 1024], Vec::new());
        for round in 0..3 {
            let (memory, chain) = (&mut Memory::manual(), &mut [&[][..]]);
            let config = ClientConfig::x509(Anchors::new(&root, USUAL), HOST, now()?);
            let config =
                config.with_identity(device.identity(false, chain)).with_ticket(&mut ticket);
            let visit = visit(&server, config.with_alpn(&["mqtt"]), memory)?;
            ensure!(
                visit.agreed.is_resumed == (round > 0),
                "{name}, round {round}: {:?}",
                visit.agreed
            );
            bytes.push(visit.bytes);
        }
        println!(
            "{name}: a full connection moves {} bytes, and a resumed one {}",
            bytes[0], bytes[2]
        );
        ensure!(bytes[2] <= budget, "that is above the budget of {budget}");
        let found =
            peers.findings(&server, "--ca root.crt --cert device.crt --key device.key --resume")?;
        ensure!(
            found["resumed"] == true && found["buffers"]["ticket"].is_u64(),
            "{name}: found {found:#}"
        );
    }
    Ok(())
}

pub fn keys_work_in_both_roles(peers: &Peers) -> Result<()> {
    let (key, other) = ([0x5A; 32], [0xA5; 32]);
    let psks =
        [Psk::new(b"gateway", &other), Psk::new(b"sensor", &key), Psk::new(b"sensor", &other)];
    let shares = format!("-psk {} -psk_identity sensor", hex::encode(key));
    // The second takes a retry.
    for group in [GroupId::X25519_ML_KEM_768, GroupId::ML_KEM_512] {
        let server = peers.openssl_server(&format!("-nocert {shares} -groups {group}"))?;
        let agreed =
            visit(&server, ClientConfig::pre_shared(&psks[1]), &mut Memory::manual())?.agreed;
        ensure!(agreed.group == group && agreed.peer_scheme.is_none(), "got {agreed:?}");
        let error =
            try_visit(&server, ClientConfig::pre_shared(&psks[2]), &mut Memory::manual())?.err();
        ensure!(matches!(error, Some(Error::Alert(_))), "a wrong key gave {error:?}");

        let client = |address| {
            peers.openssl.command(&format!(
                "s_client -quiet -connect {address} {shares} -groups X25519:{group}"
            ))
        };
        serve(ServerConfig::pre_shared(&psks[..2]), &mut Memory::manual(), &client, |server| {
            ensure!(server.client() == Some(Peer::Psk(1)), "the client is someone else");
            Ok(())
        })?;
        let refusal =
            serve(ServerConfig::pre_shared(&psks[2..]), &mut Memory::manual(), &client, |_| Ok(()))
                .err();
        ensure!(
            refusal.is_some_and(|it| it.to_string() == Error::WrongPsk.to_string()),
            "a wrong key was not named"
        );
    }
    Ok(())
}
