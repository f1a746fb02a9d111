//! Extensions (RFC 8446, section 4.2).

use crate::Error;
use crate::auth::Trust;
use crate::error::require;
use crate::wire::{Reader, Writer};

pub const SERVER_NAME: u16 = 0;
pub const MAX_FRAGMENT_LENGTH: u16 = 1;
pub const SUPPORTED_GROUPS: u16 = 10;
pub const SIGNATURE_ALGORITHMS: u16 = 13;
pub const PROTOCOLS: u16 = 16;
pub const CLIENT_CERTIFICATE_TYPE: u16 = 19;
pub const SERVER_CERTIFICATE_TYPE: u16 = 20;
pub const RECORD_SIZE_LIMIT: u16 = 28;
pub const PRE_SHARED_KEY: u16 = 41;
pub const EARLY_DATA: u16 = 42;
pub const SUPPORTED_VERSIONS: u16 = 43;
pub const COOKIE: u16 = 44;
pub const PSK_MODES: u16 = 45;
pub const SIGNATURE_ALGORITHMS_CERT: u16 = 50;
pub const KEY_SHARE: u16 = 51;

/// Says which signatures we take, in a hello or a CertificateRequest (section 4.2.3).
pub(super) fn write_schemes(out: &mut Writer<'_>, trust: &Trust<'_>) {
    let mut write = |kind, for_issuers| {
        let (extension, list) = (out.open_extension(kind), out.open(2));
        trust.list_schemes(for_issuers, &mut |code| out.u16(code));
        out.close(list);
        out.close(extension);
    };
    write(SIGNATURE_ALGORITHMS, false);
    if trust.has_list_for_issuers() {
        write(SIGNATURE_ALGORITHMS_CERT, true);
    }
}

/// The extensions of one message.
pub struct Found<'a, const N: usize> {
    /// The content of each one that was looked for.
    pub wanted: [Option<Reader<'a>>; N],
    /// The type of one that was not.
    other: Option<u16>,
}

pub fn find<'a, const N: usize>(list: Reader<'a>, kinds: [u16; N]) -> Result<Found<'a, N>, Error> {
    let mut wanted = [None; N];
    let other = fill(list, &kinds, &mut wanted)?;
    Ok(Found { wanted, other })
}

fn fill<'a>(
    mut list: Reader<'a>,
    kinds: &[u16],
    slots: &mut [Option<Reader<'a>>],
) -> Result<Option<u16>, Error> {
    let mut other = None;
    while !list.is_empty() {
        let (kind, content) = (list.u16()?, list.vector(2)?);
        match kinds.iter().zip(&mut *slots).find(|(wanted, _)| **wanted == kind) {
            Some((_, slot)) => require(slot.replace(content).is_none(), Error::IllegalParameter)?,
            None => other = other.or(Some(kind)),
        }
    }
    Ok(other)
}

impl<const N: usize> Found<'_, N> {
    /// A request may have any extension, but a response only those that belong in it.
    pub fn refuse_others(&self) -> Result<(), Error> {
        match self.other {
            None => Ok(()),
            Some(
                SERVER_NAME
                | MAX_FRAGMENT_LENGTH
                | SUPPORTED_GROUPS
                | SIGNATURE_ALGORITHMS
                | CLIENT_CERTIFICATE_TYPE
                | SERVER_CERTIFICATE_TYPE
                | SUPPORTED_VERSIONS
                | PROTOCOLS
                | RECORD_SIZE_LIMIT
                | PRE_SHARED_KEY
                | PSK_MODES
                | SIGNATURE_ALGORITHMS_CERT
                | COOKIE
                | KEY_SHARE,
            ) => Err(Error::IllegalParameter),
            Some(_) => Err(Error::UnsolicitedExtension),
        }
    }
}
