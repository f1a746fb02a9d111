//! `pqmote pubkey`.

use anyhow::Result;

use crate::args::{Format, Pubkey};
use crate::input::public_key;
use crate::report;

pub fn run(args: &Pubkey) -> Result<()> {
    let key = public_key::read(&args.public_key)?;
    let (raw, len) = (key.as_bytes(), key.as_bytes().len());
    report::output(match args.format {
        Format::Pem => public_key::to_pem(&key)?,
        Format::Der => public_key::to_der(&key)?,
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
