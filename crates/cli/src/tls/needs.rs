//! What firmware needs for the connections that were made.

use anyhow::{Context, Result, bail};
use pqmote_tls::{Buffers, Error, FULL_RECORD_LEN, GroupId, Negotiated, Status, SuiteId};

use super::chain::Path;
use super::client::Memory;
use super::{Setup, Trust, Visit, schemes};

/// Records are cut to fit, so any length from 96 would do.
pub const SEND_LEN: usize = 1024;

/// The name of the type in `tls::group`, and any feature that it takes.
pub fn group(id: GroupId) -> (&'static str, Option<&'static str>) {
    match id {
        GroupId::SECP256R1_ML_KEM_768 => ("SecP256r1MlKem768", Some("p256")),
        GroupId::SECP256R1 => ("Secp256r1", Some("p256")),
        GroupId::ML_KEM_512 => ("MlKem512", None),
        GroupId::ML_KEM_768 => ("MlKem768", None),
        GroupId::ML_KEM_1024 => ("MlKem1024", None),
        GroupId::X25519 => ("X25519", None),
        _ => ("X25519MlKem768", None),
    }
}

/// The same in `tls::suite`.
pub fn suite(id: SuiteId) -> (&'static str, Option<&'static str>) {
    match id {
        SuiteId::AES_256_GCM => ("Aes256Gcm", None),
        SuiteId::CHACHA20_POLY1305 => ("ChaCha20Poly1305", Some("tls-chacha20-poly1305")),
        _ => ("Aes128Gcm", None),
    }
}

/// What to turn on, and what to list.
pub struct Algorithms {
    pub features: Vec<&'static str>,
    /// As Rust expressions, the handshake's first.
    pub schemes: Vec<String>,
}

impl Algorithms {
    pub fn new(setup: &Setup, agreed: &Negotiated, path: &Path) -> Result<Self> {
        let own = schemes::ALL
            .iter()
            .find(|row| row.handshake.is_some() && row.handshake == agreed.peer_scheme);
        let own = own.context("the server signed with no known scheme")?;
        let base = if matches!(setup.trust, Trust::Anchors(_)) { "tls-x509" } else { "tls" };
        let mut it = Self { features: vec![base], schemes: Vec::new() };
        let issuers = schemes::ALL.iter().filter(|row| {
            row.algorithm != own.algorithm && path.algorithms.contains(&row.algorithm)
        });
        for row in [own].into_iter().chain(issuers) {
            let (constant, feature) = row.constant_and_feature();
            let needs_limit = row.algorithm != own.algorithm && row.handshake.is_some();
            it.schemes.push(format!(
                "Scheme::{constant}{}",
                if needs_limit { ".for_ca_only()" } else { "" }
            ));
            it.features.push(feature);
        }
        it.features.extend(group(agreed.group).1.into_iter().chain(suite(agreed.suite).1));
        it.features.extend(setup.identity.as_ref().map(|identity| identity.feature()));
        it.features[1..].sort_unstable();
        it.features.dedup();
        Ok(it)
    }
}

/// The handshake buffer, or with `is_shared` the one receive buffer, that each of `visits` fits.
pub fn buffer_len(setup: &Setup, visits: &[&Visit], is_shared: bool) -> Result<usize> {
    let least = if is_shared { FULL_RECORD_LEN } else { 64 };
    let mut len = least;
    for visit in visits {
        while let Some(needed) = replay(setup, visit, len, is_shared)? {
            len = needed.max(len + 1);
        }
    }
    Ok(if len == least { len } else { with_room_to_grow(len) })
}

/// A renewed certificate may have more names, and a ticket grows with it.
pub fn with_room_to_grow(len: usize) -> usize {
    (len + (len / 16).max(256)).next_multiple_of(64)
}

/// Returns the length that the engine asks for, if `len` is too short.
fn replay(setup: &Setup, visit: &Visit, len: usize, is_shared: bool) -> Result<Option<usize>> {
    let lengths = if is_shared { [len, SEND_LEN, 0] } else { [FULL_RECORD_LEN, SEND_LEN, len] };
    let [receive, send, handshake] = &mut lengths.map(|len| vec![0; len]);
    let (mut ticket, mut needs) = (visit.first_ticket.clone(), None);
    let memory = Memory {
        buffers: Buffers { receive, send, handshake },
        ticket: &mut ticket,
        seed: &visit.seed,
        chain: &mut Vec::new(),
    };
    setup.with_client(memory, &mut |client| {
        let mut rest = &visit.incoming[..];
        while client.status() == Ok(Status::Handshaking) {
            let (sent, taken) = (client.outgoing().len(), client.receive(rest).unwrap_or_default());
            client.sent(sent);
            rest = &rest[taken..];
            if sent + taken == 0 {
                break;
            }
        }
        needs = match client.status() {
            Ok(Status::Open | Status::PeerClosed) => None,
            Err(
                Error::HandshakeBufferTooSmall { needed }
                | Error::MessageTooLarge { needed }
                | Error::RecordTooLarge { needed },
            ) => Some(needed),
            // The hello had no room for its ticket, which the server then answered.
            Err(Error::UnsolicitedExtension) if len < visit.sent => Some(len + 64),
            other => bail!("the connection went otherwise when it was replayed: {other:?}"),
        };
        Ok(())
    })?;
    Ok(needs)
}
