//! `pqmote pubkey`.

use anyhow::{Result, anyhow, bail, ensure};

use crate::args::{Format, Pubkey};
use crate::format::encrypted::Protection;
use crate::format::private_key::PrivateKey;
use crate::format::{Kind, der, public_key, secret};
use crate::scheme::PublicKey;
use crate::scheme::kem::Recipient;
use crate::scheme::stateless::NOT_PREPARABLE;
use crate::source::Content;
use crate::{input, report};

enum Found {
    Verifying(PublicKey),
    Recipient(Recipient),
}

pub fn run(args: &Pubkey) -> Result<()> {
    let (raw, der) = match find(args)? {
        Found::Verifying(key) => {
            key.check_algorithm(args.alg, args.key.name())?;
            match (&key, args.prepared) {
                (_, false) => (key.as_bytes().into(), der::encode_public_key(&key)),
                (PublicKey::Stateless(scheme, raw), true) => {
                    (scheme.prepare(raw)?, Err(anyhow!("a prepared key has no PEM or DER form")))
                }
                (PublicKey::Lms(_), true) => bail!(NOT_PREPARABLE),
            }
        }
        Found::Recipient(key) => {
            ensure!(
                args.alg.is_none(),
                "{} is a key of {}",
                args.key.name().display(),
                key.kem.name
            );
            ensure!(!args.prepared, NOT_PREPARABLE);
            (key.raw.clone(), der::encode_recipient(&key))
        }
    };
    let (raw, len) = (&raw[..], raw.len());
    report::output(match args.format.unwrap_or(Format::Raw) {
        Format::Pem => public_key::to_pem(&der?)?,
        Format::Der => der?,
        Format::Raw => raw.into(),
        Format::Hex => (hex::encode(raw) + "\n").into(),
        Format::Rust => format!("pub const PUBLIC_KEY: [u8; {len}] = [\n{}];\n", rows(raw)).into(),
        Format::C => {
            format!("static const unsigned char public_key[{len}] = {{\n{}}};\n", rows(raw)).into()
        }
    })
}

fn find(args: &Pubkey) -> Result<Found> {
    let (file, path) = match args.key.read()? {
        Content::Token(key) => return Ok(Found::Verifying(key.public)),
        Content::Bytes(file) => (file, args.key.name()),
    };
    let findings = secret::Findings::of(&file);
    if findings.secret == Some(Kind::PrivateKey) {
        let key = match input::open_private_key(&file, path, &Protection::NONE)?.0 {
            PrivateKey::Kem(key) => return Ok(Found::Recipient(key.public)),
            PrivateKey::Stateless(key) => PublicKey::Stateless(key.scheme, key.public),
            other => PublicKey::Lms(other.into_lms(path)?.public),
        };
        key.warn_if_unusual();
        return Ok(Found::Verifying(key));
    }
    if let Ok(key) = public_key::decode_recipient(&file) {
        return Ok(Found::Recipient(key));
    }
    ensure!(
        args.alg.is_some() || !findings.may_be_seed,
        "{} {}. If you know that it is the public key, add `--alg ed25519`",
        path.display(),
        secret::MAY_BE_SEED
    );
    input::public_key_in(args.alg, &file, path).map(Found::Verifying)
}

/// The elements of an array, which Rust and C spell alike.
fn rows(bytes: &[u8]) -> String {
    let row = |row: &[u8]| {
        let elements: String = row.iter().map(|byte| format!(" 0x{byte:02x},")).collect();
        format!("   {elements}\n")
    };
    bytes.chunks(12).map(row).collect()
}
