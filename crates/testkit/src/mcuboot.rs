//! MCUboot's images, laid out as imgtool does it. The rig's tests use imgtool itself.

use pqmote_core::hash::{Hash, Hasher, Sha256};

/// The last 16 bytes of a padded image.
pub const TRAILER_MAGIC: &[u8] =
    b"\x77\xC2\x95\xF3\x60\xD2\xEF\x7F\x35\x52\x50\x0F\x2C\xB6\x79\x80";

/// The part of an image that its hash covers.
pub struct Hashed(pub Vec<u8>);

/// Version 1.2.3+4, with a header of 64 bytes.
pub fn image(body: &[u8], protected: &[(u16, &[u8])]) -> Hashed {
    let protected = if protected.is_empty() { Vec::new() } else { area(0x6908, protected) };
    let lens = (protected.len() as u32) << 16 | 64;
    let header =
        [0x96F3_B83D, 0, lens, body.len() as u32, 0, 0x0003_0201, 4, 0].map(u32::to_le_bytes);
    Hashed([header.as_flattened(), &[0; 32], body, &protected].concat())
}

impl Hashed {
    /// The image with just these unprotected entries.
    pub fn with(&self, entries: &[(u16, &[u8])]) -> Vec<u8> {
        [&self.0[..], &area(0x6907, entries)].concat()
    }

    /// Its SHA-256.
    pub fn hash(&self) -> [u8; 32] {
        let (mut hasher, mut hash) = (Sha256.hasher(), [0; 32]);
        hasher.update(&self.0).and_then(|()| hasher.finish(&mut hash)).expect("it is in software");
        hash
    }

    /// The image that imgtool writes with no key.
    pub fn unsigned(&self) -> Vec<u8> {
        self.with(&[(0x10, &self.hash())])
    }
}

fn area(magic: u16, entries: &[(u16, &[u8])]) -> Vec<u8> {
    let entry = |number: u16, len: usize, value: &[u8]| {
        [&number.to_le_bytes(), &(len as u16).to_le_bytes(), value].concat()
    };
    let entries: Vec<_> =
        entries.iter().flat_map(|(kind, it)| entry(*kind, it.len(), it)).collect();
    entry(magic, 4 + entries.len(), &entries)
}
