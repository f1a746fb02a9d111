//! Undoing the text encodings of binary data: PEM, hex and base64, as any editor or shell saves them.

use anyhow::{Context, Result, bail, ensure};
use base64ct::{Base64Unpadded, Encoding};
use x509_cert::der::pem;

/// Binary data from a file.
pub struct Block {
    /// Its PEM label in upper case, if it had one.
    pub label: Option<String>,
    pub bytes: Vec<u8>,
}

/// The PEM blocks in a file, or else its one piece of data. The list is never empty.
///
/// A short random key can look like broken text. `could_be_raw` tells those from the real thing.
pub fn decode(file: &[u8], could_be_raw: impl Fn(&[u8]) -> bool) -> Result<Vec<Block>> {
    let raw = || vec![Block { label: None, bytes: file.into() }];
    match as_text(file).and_then(|text| text.as_deref().map(blocks).transpose()) {
        Err(_) if str::from_utf8(file).is_err() && could_be_raw(file) => Ok(raw()),
        decoded => Ok(decoded?.unwrap_or_else(raw)),
    }
}

pub fn has_private_pem(file: &[u8]) -> bool {
    let text = as_text(file).ok().flatten().unwrap_or_default();
    text.to_ascii_uppercase().contains("PRIVATE KEY-----")
}

pub fn pem(label: &str, der: &[u8]) -> Result<Vec<u8>> {
    Ok(pem::encode_string(label, pem::LineEnding::LF, der)
        .map_err(x509_cert::der::Error::from)?
        .into())
}

fn blocks(text: &str) -> Result<Vec<Block>> {
    ensure!(!text.trim().is_empty(), "it is empty");
    let blocks = pem_blocks(text)?;
    if blocks.is_empty() {
        Ok(vec![Block { label: None, bytes: unarmoured(text)? }])
    } else {
        Ok(blocks)
    }
}

/// `None` for binary data. DER and LMS data always have control characters.
pub fn as_text(file: &[u8]) -> Result<Option<String>> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<_> = bytes.as_chunks().0.iter().map(|&pair| unit(pair)).collect();
        String::from_utf16_lossy(&units)
    };
    // A tool that adds a line feed of its own to UTF-16 leaves an odd byte, which is dropped.
    let is_wide = |zero_at: usize| {
        file.len() > 1 && file.as_chunks::<2>().0.iter().all(|pair| pair[zero_at] == 0)
    };
    let (text, has_utf16_mark) = match file {
        [0xFF, 0xFE, rest @ ..] => (utf16(rest, u16::from_le_bytes), true),
        [0xFE, 0xFF, rest @ ..] => (utf16(rest, u16::from_be_bytes), true),
        _ if is_wide(1) => (utf16(file, u16::from_le_bytes), false),
        _ if is_wide(0) => (utf16(file, u16::from_be_bytes), false),
        _ => (String::from_utf8_lossy(file).into(), false),
    };
    // 0x1A ends a file that DOS tools wrote.
    let text = text.trim_end_matches('\x1A').replace(['\u{FEFF}', '\u{200B}'], "");
    let is_text = !text.chars().any(|c| c.is_ascii_control() && !c.is_whitespace());
    ensure!(
        is_text || !has_utf16_mark,
        "it is binary data that was saved as UTF-16 text, as PowerShell's `>` does, which \
         destroys it. Copy the original file instead"
    );
    Ok(is_text.then_some(text))
}

fn pem_blocks(text: &str) -> Result<Vec<Block>> {
    const BEGIN: &str = "-----BEGIN ";
    // The same length as `text`, so an offset into one fits the other.
    let upper = text.to_ascii_uppercase();
    let block = |(start, _): (usize, &str)| {
        let rest = &upper[start + BEGIN.len()..];
        let (label, rest) = rest.split_once("-----").context("its BEGIN line is cut short")?;
        let len =
            rest.find("-----").filter(|&at| rest[at..].starts_with(&format!("-----END {label}")));
        let len = len.context("a PEM block has no matching END line")?;
        let body = &text[text.len() - rest.len()..][..len];
        ensure!(!body.contains("ENCRYPTED") && !label.contains("ENCRYPTED"), "it is encrypted");
        let bytes = base64(body).context("a PEM block is not valid base64")?;
        Ok(Block { label: Some(label.trim().into()), bytes })
    };
    upper.match_indices(BEGIN).map(block).collect()
}

fn unarmoured(text: &str) -> Result<Vec<u8>> {
    let words = text.split(|c: char| c.is_whitespace() || c == ':' || c == ',');
    let digits: String = words
        .map(|word| word.strip_prefix("0x").or(word.strip_prefix("0X")).unwrap_or(word))
        .collect();
    if digits.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return hex::decode(digits).ok().context("it has an odd number of hex digits");
    }
    match base64(text) {
        Some(bytes) => Ok(bytes),
        None => bail!("it is text, but not valid PEM, hex or base64"),
    }
}

/// With or without padding, and in either alphabet.
fn base64(text: &str) -> Option<Vec<u8>> {
    let compact: String = text.split_whitespace().collect();
    let standard = compact.trim_end_matches('=').replace('-', "+").replace('_', "/");
    Base64Unpadded::decode_vec(&standard).ok()
}
