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
    let (text, ..) = encoding_rs::UTF_8.decode(start);
    ihex::Reader::new(&text).next().is_some_and(|record| record.is_ok())
}
