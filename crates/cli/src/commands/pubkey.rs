//! `pqmote pubkey`.

use anyhow::{Result, bail, ensure};

use crate::args::{Format, Pubkey};
use crate::format::encrypted::Protection;
use crate::format::private_key::PrivateKey;
use crate::format::{Kind, der, public_key, secret};
use crate::scheme::PublicKey;
use crate::scheme::stateless::NOT_PREPARABLE;
use crate::source::Content;
use crate::{input, report};

pub fn run(args: &Pubkey) -> Result<()> {
    let key = find(args)?;
    key.check_algorithm(args.alg, args.key.name())?;
    let prepared = match (&key, args.prepared) {
        (_, false) => None,
        (PublicKey::Stateless(scheme, raw), true) => Some(scheme.prepare(raw)?),
        (PublicKey::Lms(_), true) => bail!(NOT_PREPARABLE),
    };
    let raw = prepared.as_deref().unwrap_or(key.as_bytes());
    let len = raw.len();
    report::output(match args.format.unwrap_or(Format::Raw) {
        Format::Pem | Format::Der if args.prepared => {
            bail!("a prepared key has no PEM or DER form")
        }
        Format::Pem => public_key::to_pem(&key)?,
        Format::Der => der::encode_public_key(&key)?,
        Format::Raw => raw.into(),
        Format::Hex => (hex::encode(raw) + "\n").into(),
        Format::Rust => format!("pub const PUBLIC_KEY: [u8; {len}] = [\n{}];\n", rows(raw)).into(),
        Format::C => {
            format!("static const unsigned char public_key[{len}] = {{\n{}}};\n", rows(raw)).into()
        }
    })
}

fn find(args: &Pubkey) -> Result<PublicKey> {
    let (file, path) = match args.key.read()? {
        Content::Token(key) => return Ok(key.public),
        Content::Bytes(file) => (file, args.key.name()),
    };
    let findings = secret::Findings::of(&file);
    if findings.secret == Some(Kind::PrivateKey) {
        let key = match input::open_private_key(&file, path, &Protection::NONE)?.0 {
            PrivateKey::Stateless(key) => PublicKey::Stateless(key.scheme, key.public),
            other => PublicKey::Lms(other.into_lms(path)?.public),
        };
        key.warn_if_unusual();
        return Ok(key);
    }
    ensure!(
        args.alg.is_some() || !findings.may_be_seed,
        "{} {}. If you know that it is the public key, add `--alg ed25519`",
        path.display(),
        secret::MAY_BE_SEED
    );
    input::public_key_in(&file, path)
}

/// The elements of an array, which Rust and C spell alike.
fn rows(bytes: &[u8]) -> String {
    let row = |row: &[u8]| {
        let elements: String = row.iter().map(|byte| format!(" 0x{byte:02x},")).collect();
        format!("   {elements}\n")
    };
    bytes.chunks(12).map(row).collect()
}
