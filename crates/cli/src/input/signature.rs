//! Signatures: raw, hex or base64.

use std::path::Path;

use anyhow::{Result, ensure};
use pqmote::lms::{Form, SignatureInfo};
use pqmote::sig::FormatError;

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

/// Whether the bytes start as an LMS signature does, and have another length.
pub fn has_wrong_length(raw: &[u8]) -> bool {
    let error = |form| SignatureInfo::parse(raw, form).err();
    [Form::Hss, Form::Bare].into_iter().any(|form| {
        matches!(error(form), Some(FormatError::Truncated | FormatError::TrailingBytes))
    })
}

pub fn has_extension(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "sig")
}
