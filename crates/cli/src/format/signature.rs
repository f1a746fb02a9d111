//! Signatures: raw, hex or base64.

use std::path::Path;

use anyhow::{Result, ensure};
use pqmote::lms::{Form, SignatureInfo};

use super::text;
use crate::scheme::lms::is_about_the_length;
use crate::scheme::{Algorithm, SCHEMES, Scheme};

/// The raw bytes, whether or not they are a signature.
pub fn decode(file: &[u8]) -> Result<Vec<u8>> {
    let mut blocks = text::decode(file, |raw| !stateless_schemes(raw).is_empty())?;
    ensure!(blocks.len() == 1, "it has {} PEM blocks", blocks.len());
    Ok(blocks.remove(0).bytes)
}

/// What the bytes say of themselves, if they are an LMS signature in either form.
pub fn describe(raw: &[u8]) -> Option<SignatureInfo<'_>> {
    [Form::Hss, Form::Bare].into_iter().find_map(|form| SignatureInfo::parse(raw, form).ok())
}

/// The other schemes whose signatures have this form.
pub fn stateless_schemes(raw: &[u8]) -> Vec<&'static Scheme> {
    SCHEMES.iter().filter(|scheme| scheme.fits_signature(raw)).collect()
}

/// Of two schemes with this form, the one that asks more of it.
pub fn likeliest_scheme(raw: &[u8]) -> Option<Algorithm> {
    let stateless = || stateless_schemes(raw).first().copied().map(Algorithm::Stateless);
    describe(raw).map(|_| Algorithm::Lms).or_else(stateless)
}

/// `ed25519 or p256`, for example.
pub fn name_schemes(raw: &[u8]) -> Option<String> {
    if describe(raw).is_some() {
        return Some("lms".into());
    }
    let names: Vec<_> = stateless_schemes(raw).iter().map(|scheme| scheme.name).collect();
    (!names.is_empty()).then(|| names.join(" or "))
}

/// Whether the bytes start as an LMS signature does, and have another length.
pub fn has_wrong_length(raw: &[u8]) -> bool {
    [Form::Hss, Form::Bare]
        .into_iter()
        .any(|form| SignatureInfo::parse(raw, form).is_err_and(is_about_the_length))
}

pub fn has_extension(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "sig")
}
