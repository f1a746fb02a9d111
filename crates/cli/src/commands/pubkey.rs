//! `pqmote pubkey`.

use anyhow::{Result, bail, ensure};

use crate::args::{Format, Pubkey};
use crate::format::{der, public_key, secret};
use crate::scheme::PublicKey;
use crate::scheme::stateless::NOT_PREPARABLE;
use crate::storage::read_small;
use crate::{input, report};

pub fn run(args: &Pubkey) -> Result<()> {
    let (file, path) = (read_small(&args.public_key)?, &args.public_key);
    ensure!(
        args.alg.is_some() || !secret::Findings::of(&file).may_be_seed,
        "{} {}. If you know that it is the public key, add `--alg ed25519`",
        path.display(),
        secret::MAY_BE_SEED
    );
    let key = input::public_key_in(&file, path)?;
    key.check_algorithm(args.alg, path)?;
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

/// The elements of an array, which Rust and C spell alike.
fn rows(bytes: &[u8]) -> String {
    let row = |row: &[u8]| {
        let elements: String = row.iter().map(|byte| format!(" 0x{byte:02x},")).collect();
        format!("   {elements}\n")
    };
    bytes.chunks(12).map(row).collect()
}
