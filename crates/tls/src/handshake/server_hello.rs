//! ServerHello and HelloRetryRequest (RFC 8446, sections 4.1.3 and 4.1.4).

use super::extensions::{self, COOKIE, KEY_SHARE, PRE_SHARED_KEY, SUPPORTED_VERSIONS};
use super::{TLS_1_2, TLS_1_3, kind};
use crate::error::require;
use crate::wire::{OpenVector, Reader, Writer};
use crate::{Error, GroupId, SuiteId};

/// The random value that marks a retry: SHA-256 of "HelloRetryRequest".
pub(super) const RETRY: [u8; 32] = [
    0xCF, 0x21, 0xAD, 0x74, 0xE5, 0x9A, 0x61, 0x11, 0xBE, 0x1D, 0x8C, 0x02, 0x1E, 0x65, 0xB8, 0x91,
    0xC2, 0xA2, 0x11, 0x16, 0x7A, 0xBB, 0x8C, 0x5E, 0x07, 0x9E, 0x09, 0xE2, 0xC8, 0xA8, 0x33, 0x9C,
];

/// Writes a hello up to the group in its last extension. Returns what is to be closed after any
/// share, innermost first.
pub(super) fn open(
    out: &mut Writer<'_>,
    random: &[u8; 32],
    session_id: &[u8],
    suite: SuiteId,
    group: GroupId,
    psk: Option<u16>,
) -> [OpenVector; 3] {
    let message = out.open_message(kind::SERVER_HELLO);
    out.u16(TLS_1_2);
    out.bytes(random);
    out.vector(1, session_id);
    out.u16(suite.code());
    out.bytes(&[0]);
    let list = out.open(2);
    out.extension(SUPPORTED_VERSIONS, &TLS_1_3.to_be_bytes());
    psk.into_iter().for_each(|index| out.extension(PRE_SHARED_KEY, &index.to_be_bytes()));
    let extension = out.open_extension(KEY_SHARE);
    out.u16(group.code());
    [extension, list, message]
}

/// What a server's hello says. It has chosen TLS 1.3.
pub(super) struct ServerHello<'m> {
    pub session_id: &'m [u8],
    pub suite: SuiteId,
    pub answer: Answer<'m>,
}

pub(super) enum Answer<'m> {
    /// `psk` is the index of a key that the client offered.
    Share {
        group: GroupId,
        share: &'m [u8],
        psk: Option<u16>,
    },
    Retry {
        group: Option<GroupId>,
        cookie: Option<&'m [u8]>,
    },
}

impl<'m> ServerHello<'m> {
    pub fn parse(mut body: Reader<'m>) -> Result<Self, Error> {
        let (legacy_version, random) = (body.u16()?, body.take(32)?);
        let session_id = body.vector(1)?.0;
        let (suite, compression) = (SuiteId::new(body.u16()?), body.u8()?);
        require(legacy_version == TLS_1_2 && !body.is_empty(), Error::UnsupportedVersion)?;
        let found = extensions::find(
            body.last_vector(2)?,
            [SUPPORTED_VERSIONS, KEY_SHARE, COOKIE, PRE_SHARED_KEY],
        )?;
        let [version, share, cookie, psk] = found.wanted;
        let version = version.ok_or(Error::UnsupportedVersion)?.last_u16()?;
        require(version == TLS_1_3 && compression == 0, Error::IllegalParameter)?;
        found.refuse_others()?;

        let answer = if random == RETRY {
            require(psk.is_none(), Error::IllegalParameter)?;
            let group = share.map(Reader::last_u16).transpose()?.map(GroupId::new);
            let cookie = cookie.map(|cookie| cookie.last_vector(2)).transpose()?;
            require(cookie.is_none_or(|cookie| !cookie.is_empty()), Error::Malformed)?;
            Answer::Retry { group, cookie: cookie.map(|cookie| cookie.0) }
        } else {
            require(cookie.is_none(), Error::IllegalParameter)?;
            let mut entry = share.ok_or(Error::MissingExtension)?;
            let psk = psk.map(Reader::last_u16).transpose()?;
            Answer::Share { group: GroupId::new(entry.u16()?), share: entry.last_vector(2)?.0, psk }
        };
        Ok(Self { session_id, suite, answer })
    }
}
