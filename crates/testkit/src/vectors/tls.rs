//! RFC 8448's traces, and TLS code points.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;

use super::Hex;

/// A file with a trace, or with code points.
#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
pub struct File {
    /// The trace's cipher suite.
    pub cipher_suite: String,
    /// The trace's group.
    pub group: String,
    /// The trace.
    pub steps: Vec<Step>,
    /// Key exchanges.
    pub named_groups: Vec<CodePoint>,
    /// Signature schemes.
    pub signature_schemes: Vec<CodePoint>,
}

/// What one side does.
#[derive(Deserialize)]
pub struct Step {
    /// `client` or `server`.
    pub side: String,
    /// In the RFC's words.
    pub action: String,
    values: BTreeMap<String, Hex>,
}

impl Step {
    /// Whether the RFC gives values, rather than "same as" the other side.
    pub fn has_values(&self) -> bool {
        !self.values.is_empty()
    }

    /// The value with this name.
    pub fn get(&self, name: &str) -> Result<&[u8]> {
        Ok(&self.values.get(name).with_context(|| format!("no `{name}`"))?.0)
    }
}

/// A row of a registry. The lengths are 0 for a signature scheme.
#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
pub struct CodePoint {
    /// The name in the registry.
    pub name: String,
    /// The number, in hex.
    pub value: String,
    /// The length of the client's key share.
    pub client_share_bytes: usize,
    /// The length of the server's.
    pub server_share_bytes: usize,
    /// The length of the shared secret.
    pub shared_secret_bytes: usize,
}

/// Reads a JSON file.
pub fn read(path: &Path) -> Result<File> {
    Ok(serde_json::from_slice(&std::fs::read(path)?)?)
}
