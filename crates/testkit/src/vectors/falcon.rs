//! The known answers of Falcon's round-3 submission.

use anyhow::{Context, Result, ensure};

use super::kat::Record;

/// A key pair and one signature.
#[derive(Debug)]
pub struct Case {
    /// The encoded public key.
    pub public_key: Vec<u8>,
    /// The encoded private key.
    pub private_key: Vec<u8>,
    /// What was signed.
    pub message: Vec<u8>,
    /// A detached signature, in the compressed form.
    pub signature: Vec<u8>,
}

impl Case {
    /// Takes the signature out of the signed message of NIST's interface (section 3.11.6).
    pub fn from_record(record: &Record) -> Result<Self> {
        let (signed, message) = (record.bytes("sm")?, record.bytes("msg")?);
        let (len, rest) = signed.split_first_chunk().context("`sm` has no length")?;
        let (nonce, rest) = rest.split_at_checked(40).context("`sm` has no nonce")?;
        let rest = rest.strip_prefix(&message[..]).context("`sm` has another message")?;
        ensure!(rest.len() == usize::from(u16::from_be_bytes(*len)), "`sm` has another length");
        let (header, s2) = rest.split_first().context("`sm` has no signature")?;
        ensure!(header >> 4 == 2, "`sm` has an unknown header");
        Ok(Self {
            public_key: record.bytes("pk")?,
            private_key: record.bytes("sk")?,
            signature: [&[header + 0x10], nonce, s2].concat(),
            message,
        })
    }
}
