//! The input that the host flashed beside the program.
//!
//! It is `PQIN`, the length of the rest, and then fields, each after its own length. Lengths are
//! 32 bits, little-endian. Nothing is padded, so most fields are not aligned. `PQIT` in place of
//! `PQIN` asks for a pin that frames each measurement.

use crate::arch::input_region;

pub(crate) fn asks_for_trigger() -> bool {
    input_region().first_chunk() == Some(b"PQIT")
}

pub(crate) struct Fields(&'static [u8]);

impl Fields {
    pub(crate) fn open() -> Option<Self> {
        let [b'P', b'Q', b'I', b'N' | b'T', rest @ ..] = input_region() else { return None };
        Self(rest).next().map(Self)
    }

    fn next(&mut self) -> Option<&'static [u8]> {
        let (len, rest) = self.0.split_first_chunk()?;
        let field;
        (field, self.0) = rest.split_at_checked(u32::from_le_bytes(*len) as usize)?;
        Some(field)
    }

    pub(crate) fn next_sample<const N: usize>(&mut self) -> Option<[&'static [u8]; N]> {
        let mut sample = [&[][..]; N];
        for field in &mut sample {
            *field = self.next()?;
        }
        Some(sample)
    }
}
