//! Signatures: raw, hex or base64.

use anyhow::{Result, ensure};
use pqmote::lms::{Form, SignatureInfo};

use super::text;

/// The raw bytes, whether or not they are a signature.
pub fn decode(file: &[u8]) -> Result<Vec<u8>> {
    let mut blocks = text::decode(file)?;
    ensure!(blocks.len() == 1, "it has {} PEM blocks", blocks.len());
    Ok(blocks.remove(0).bytes)
}

/// What the bytes say of themselves, if they are an LMS signature in either form.
pub fn describe(raw: &[u8]) -> Option<SignatureInfo<'_>> {
    [Form::Hss, Form::Bare].into_iter().find_map(|form| SignatureInfo::parse(raw, form).ok())
}
