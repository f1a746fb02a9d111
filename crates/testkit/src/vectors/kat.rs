//! NIST's known-answer text format: `name = value` lines, and a blank line between records.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

/// One case of a file.
#[derive(Debug, Default)]
pub struct Record(Vec<(String, String)>);

impl Record {
    /// The value of the field `name`, if there is one.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(field, _)| field == name).map(|(_, value)| value.as_str())
    }

    /// The bytes of a hex field.
    pub fn bytes(&self, name: &str) -> Result<Vec<u8>> {
        hex::decode(self.get(name).with_context(|| format!("no field `{name}`"))?)
            .with_context(|| format!("`{name}` is not hex"))
    }
}

/// Every record in a file.
pub fn read(path: &Path) -> Result<Vec<Record>> {
    let mut records = vec![Record::default()];
    for line in fs::read_to_string(path)?.lines().filter(|line| !line.starts_with('#')) {
        match (line.split_once('='), records.last_mut()) {
            (Some((name, value)), Some(record)) => {
                record.0.push((name.trim().into(), value.trim().into()));
            }
            _ => records.push(Record::default()),
        }
    }
    records.retain(|record| !record.0.is_empty());
    Ok(records)
}
