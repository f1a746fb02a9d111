//! Intel HEX with 32-bit addresses.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::Result;
use ihex::Record;

/// The bytes in a record. It divides 64 KiB, so no aligned record spans two segments.
const RECORD_LEN: u32 = 16;

/// Gives `write` the lines of a file with each part at its address. No part may pass 4 GiB.
pub fn write(parts: &[(u32, &[u8])], write: &mut dyn FnMut(&[u8]) -> Result<()>) -> Result<()> {
    let (mut segment, mut text) = (None, String::new());
    for &(mut address, mut bytes) in parts {
        while !bytes.is_empty() {
            let (high, offset) = ((address >> 16) as u16, address as u16);
            if segment.replace(high) != Some(high) {
                write(std::mem::take(&mut text).as_bytes())?;
                text += &line(&Record::ExtendedLinearAddress(high))?;
            }
            let value;
            (value, bytes) =
                bytes.split_at(bytes.len().min((RECORD_LEN - address % RECORD_LEN) as usize));
            text += &line(&Record::Data { offset, value: value.into() })?;
            address = address.wrapping_add(value.len() as u32);
        }
    }
    write((text + &line(&Record::EndOfFile)?).as_bytes())
}

fn line(record: &Record) -> Result<String> {
    Ok(record.to_record_string()? + "\n")
}

/// Whether the file starts with a record.
pub fn is_one(path: &Path) -> bool {
    let mut start = Vec::new();
    File::open(path).and_then(|file| file.take(1024).read_to_end(&mut start)).is_ok()
        && starts_one(&start)
}

pub fn starts_one(start: &[u8]) -> bool {
    records(&encoding_rs::UTF_8.decode(start).0).next().is_some_and(|record| record.is_ok())
}

fn records(text: &str) -> impl Iterator<Item = Result<Record, ihex::ReaderError>> {
    text.split_whitespace().map(Record::from_record_string)
}

/// The bytes of each run of consecutive addresses.
pub fn runs(text: &[u8]) -> Result<Vec<Vec<u8>>> {
    let (mut runs, mut base, mut next) = (Vec::<Vec<u8>>::new(), 0, None);
    for record in records(&encoding_rs::UTF_8.decode(text).0) {
        match record? {
            Record::ExtendedLinearAddress(high) => base = u64::from(high) << 16,
            Record::ExtendedSegmentAddress(segment) => base = u64::from(segment) << 4,
            Record::Data { offset, value } => {
                let start = base + u64::from(offset);
                let continues = next.replace(start + value.len() as u64) == Some(start);
                match runs.last_mut().filter(|_| continues) {
                    Some(run) => run.extend(value),
                    None => runs.push(value),
                }
            }
            Record::EndOfFile => break,
            _ => {}
        }
    }
    Ok(runs)
}
