//! `pqmote pubkey`.

use anyhow::{Result, bail};

use crate::args::{Format, Pubkey};
use crate::input::{der, public_key};
use crate::report;
use crate::scheme::PublicKey;
use crate::stateless::NOT_PREPARABLE;

pub fn run(args: &Pubkey) -> Result<()> {
    let key = public_key::read(&args.public_key)?;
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
