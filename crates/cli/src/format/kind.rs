//! The kinds of file that the command knows.

use std::fmt;

/// What a file holds, for telling a user who gave the wrong one.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    PrivateKey,
    CiscoPrivateKey,
    PublicKey,
    Signature,
    DeviceRecord,
    DeviceTree,
    Envelope,
    McubootImage,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::PrivateKey => "a private key",
            Self::CiscoPrivateKey => "a private key of cisco/hash-sigs",
            Self::PublicKey => "a public key",
            Self::Signature => "a signature",
            Self::DeviceRecord => "a device's secret key record",
            Self::DeviceTree => "a device's top tree",
            Self::Envelope => "a SUIT envelope",
            Self::McubootImage => "an MCUboot image",
        })
    }
}
