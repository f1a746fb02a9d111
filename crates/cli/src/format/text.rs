//! Undoing the text encodings of binary data: PEM, hex and base64, as any editor or shell saves them.

use anyhow::{Context, Result, bail, ensure};
use base64ct::{Base64Unpadded, Encoding};
use encoding_rs::UTF_8;
use x509_cert::der::pem;

/// Binary data from a file.
pub struct Block {
    /// Its PEM label in upper case, if it had one.
    pub label: Option<String>,
    pub bytes: Vec<u8>,
    /// The cipher and the IV, if it is encrypted in OpenSSL's older way.
    pub dek_info: Option<String>,
}

/// The PEM blocks in a file, or else its one piece of data. The list is never empty.
///
/// A short random key can look like broken text. `could_be_raw` tells those from the real thing.
pub fn decode(file: &[u8], could_be_raw: impl Fn(&[u8]) -> bool) -> Result<Vec<Block>> {
    let raw = || vec![Block { label: None, bytes: file.into(), dek_info: None }];
    match as_text(file).and_then(|text| text.as_deref().map(blocks).transpose()) {
        Err(_) if str::from_utf8(file).is_err() && could_be_raw(file) => Ok(raw()),
        decoded => Ok(decoded?.unwrap_or_else(raw)),
    }
}

pub fn has_private_pem(file: &[u8]) -> bool {
    // As a C string, it ends in a zero.
    let text = as_text(file.strip_suffix(b"\n\0").unwrap_or(file));
    text.ok().flatten().is_some_and(|text| names_private_key(&text))
}

pub fn names_private_key(text: &str) -> bool {
    let text = text.to_ascii_uppercase();
    text.contains("PRIVATE KEY-----") || text.contains("PRIVATE KEY BLOCK-----")
}

pub fn pem(label: &str, der: &[u8]) -> Result<Vec<u8>> {
    Ok(pem::encode_string(label, pem::LineEnding::LF, der)
        .map_err(x509_cert::der::Error::from)?
        .into())
}

/// As [`decode`], for a file that is text.
pub fn blocks(text: &str) -> Result<Vec<Block>> {
    ensure!(!text.chars().all(is_blank), "it is empty");
    let blocks = pem_blocks(text)?;
    if blocks.is_empty() {
        Ok(vec![Block { label: None, bytes: unarmoured(text)?, dek_info: None }])
    } else {
        Ok(blocks)
    }
}

/// `None` for binary data. DER and LMS data always have control characters.
pub fn as_text(file: &[u8]) -> Result<Option<String>> {
    let is_binary = |c: char| c.is_ascii_control() && !is_blank(c);
    // A byte order mark overrides the encoding.
    if encoding_rs::Encoding::for_bom(file).is_none_or(|(encoding, _)| encoding == UTF_8) {
        // In UTF-8 a control character is one byte, so binary data need not be decoded.
        let is_text = !file.iter().any(|&byte| is_binary(byte.into()));
        return Ok(is_text.then(|| UTF_8.decode(file).0.into()));
    }
    let text = UTF_8.decode(file).0;
    ensure!(
        !text.chars().any(is_binary),
        "it is binary data that was saved as UTF-16 text, as PowerShell's `>` does, which \
         destroys it. Copy the original file instead"
    );
    Ok(Some(text.into()))
}

/// White space, and what pasting and joining files leave that nobody sees: a zero-width space, a
/// second byte order mark, and the end-of-file mark of DOS.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200B}' | '\u{FEFF}' | '\x1A')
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
        let headers = body
            .split_once("DEK-Info:")
            .and_then(|(_, rest)| rest.trim_start().split_once(is_blank));
        let (dek_info, body) =
            headers.map_or((None, body), |(value, body)| (Some(value.into()), body));
        let bytes = base64(body).context("a PEM block is not valid base64")?;
        Ok(Block { label: Some(label.trim().into()), bytes, dek_info })
    };
    upper.match_indices(BEGIN).map(block).collect()
}

fn unarmoured(text: &str) -> Result<Vec<u8>> {
    // An array in Rust or in C, as `pubkey` writes it.
    let elements = text
        .split_once(" = ")
        .and_then(|(_, array)| array.strip_prefix(['[', '{'])?.split_once([']', '}']));
    let text = elements
        .filter(|(_, rest)| rest.trim_matches(is_blank) == ";")
        .map_or(text, |(elements, _)| elements);
    let words = text.split(|c: char| is_blank(c) || c == ':' || c == ',');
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
    let compact: String = text.split(is_blank).collect();
    let standard = compact.trim_end_matches('=').replace('-', "+").replace('_', "/");
    Base64Unpadded::decode_vec(&standard).ok()
}
