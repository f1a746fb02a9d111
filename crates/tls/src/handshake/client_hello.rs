//! ClientHello (RFC 8446, section 4.1.2).

use super::extensions::{self, *};
use super::{ClientConfig, TLS_1_2, TLS_1_3, kind};
use crate::auth::certificate_type;
use crate::error::require;
use crate::group::{GroupInfo, GroupList};
use crate::record::FragmentLimit;
use crate::seed::{Purpose, Seed};
use crate::suite::SuiteList;
use crate::wire::{Codes, Reader, Writer};
use crate::{Error, GroupId, Identity};

/// What our hello says.
pub(super) struct Offer<'h, 'a> {
    pub config: &'h ClientConfig<'a>,
    pub seed: &'h Seed<'a>,
    pub group: GroupInfo,
    pub fragment_limit: Option<FragmentLimit>,
    /// Empty if there is none.
    pub cookie: &'h [u8],
}

impl Offer<'_, '_> {
    pub fn write<G: GroupList, L: SuiteList>(
        &self,
        out: &mut Writer<'_>,
        keep: impl FnOnce(G::Secret),
    ) -> Result<(), Error> {
        let message = out.open_message(kind::CLIENT_HELLO);
        out.u16(TLS_1_2);
        out.bytes(&self.seed.bytes(Purpose::Random));
        // With a session ID, the handshake gets past middleboxes (appendix D.4).
        out.vector(1, &self.seed.bytes(Purpose::SessionId));
        let suites = out.open(2);
        L::all().for_each(|suite| out.u16(suite.id.code()));
        out.close(suites);
        out.vector(1, &[0]);

        let list = out.open(2);
        self.write_settings(out);
        out.codes_extension(SUPPORTED_GROUPS, G::all().map(|group| group.id.code()));
        let GroupInfo { id, offer_len, .. } = self.group;
        let (extension, shares) = (out.open_extension(KEY_SHARE), out.open(2));
        out.u16(id.code());
        let share = out.open(2);
        let mut rng = self.seed.stream(Purpose::KeyShare(id));
        G::offer(id, &mut rng, out.peek(offer_len)?, keep).map_err(Error::KeyShare)?;
        out.skip(offer_len);
        [share, shares, extension, list, message].into_iter().for_each(|open| out.close(open));
        Ok(())
    }

    fn write_settings(&self, out: &mut Writer<'_>) {
        let ClientConfig { trust, identity, .. } = self.config;
        if let Some(name) = self.config.server_name() {
            let (extension, names) = (out.open_extension(SERVER_NAME), out.open(2));
            out.bytes(&[0]);
            out.vector(2, name.as_bytes());
            out.close(names);
            out.close(extension);
        }
        if let Some(limit) = self.fragment_limit {
            out.extension(MAX_FRAGMENT_LENGTH, &[limit.code()]);
        }
        let raw = certificate_type::RAW_PUBLIC_KEY;
        if identity.as_ref().map(Identity::certificate_type) == Some(raw) {
            out.extension(CLIENT_CERTIFICATE_TYPE, &[1, raw]);
        }
        if trust.certificate_type() == raw {
            out.extension(SERVER_CERTIFICATE_TYPE, &[1, raw]);
        }
        if !self.cookie.is_empty() {
            let extension = out.open_extension(COOKIE);
            out.vector(2, self.cookie);
            out.close(extension);
        }
        let [major, minor] = TLS_1_3.to_be_bytes();
        out.extension(SUPPORTED_VERSIONS, &[2, major, minor]);
        out.codes_extension(SIGNATURE_ALGORITHMS, trust.scheme_ids());
    }
}

/// What a client's hello says. It offers TLS 1.3.
pub(super) struct ClientHello<'m> {
    pub session_id: &'m [u8],
    pub suites: Codes<'m>,
    pub groups: Codes<'m>,
    pub schemes: Codes<'m>,
    shares: Reader<'m>,
    pub fragment_limit: Option<FragmentLimit>,
    pub client_types: Option<&'m [u8]>,
    pub server_types: Option<&'m [u8]>,
    pub has_early_data: bool,
}

impl<'m> ClientHello<'m> {
    pub fn parse(mut body: Reader<'m>) -> Result<Self, Error> {
        let legacy_version = body.u16()?;
        body.take(32)?;
        let session_id = body.vector(1)?.0;
        require(session_id.len() <= 32, Error::Malformed)?;
        let (suites, compression) = (body.vector(2)?.codes()?, body.vector(1)?.0);
        // SSL 3.0 and older are refused whatever else they say (appendix D.5).
        require(legacy_version > 0x0300 && !body.is_empty(), Error::UnsupportedVersion)?;

        let kinds = [
            SUPPORTED_VERSIONS,
            SUPPORTED_GROUPS,
            SIGNATURE_ALGORITHMS,
            KEY_SHARE,
            MAX_FRAGMENT_LENGTH,
            CLIENT_CERTIFICATE_TYPE,
            SERVER_CERTIFICATE_TYPE,
            EARLY_DATA,
        ];
        let [versions, groups, schemes, shares, limit, client_types, server_types, early_data] =
            extensions::find(body.last_vector(2)?, kinds)?.wanted;
        let versions = versions.ok_or(Error::UnsupportedVersion)?.last_vector(1)?.codes()?;
        require(versions.contains(TLS_1_3), Error::UnsupportedVersion)?;
        require(compression == [0], Error::IllegalParameter)?;

        let required =
            |list: Option<Reader<'m>>| list.ok_or(Error::MissingExtension)?.last_vector(2);
        let types = |list: Reader<'m>| list.last_vector(1).map(|types| types.0);
        let fragment_limit = |code: Reader<'_>| {
            FragmentLimit::from_code(code.last_u8()?).ok_or(Error::IllegalParameter)
        };
        Ok(Self {
            session_id,
            suites,
            groups: required(groups)?.codes()?,
            schemes: required(schemes)?.codes()?,
            shares: required(shares)?,
            fragment_limit: limit.map(fragment_limit).transpose()?,
            client_types: client_types.map(types).transpose()?,
            server_types: server_types.map(types).transpose()?,
            has_early_data: early_data.is_some(),
        })
    }

    /// The key share for `group`, if the client sent one.
    pub fn share(&self, group: GroupId) -> Result<Option<&'m [u8]>, Error> {
        let (mut shares, mut found) = (self.shares, None);
        while !shares.is_empty() {
            let (id, share) = (shares.u16()?, shares.vector(2)?);
            if id == group.code() {
                require(found.replace(share.0).is_none(), Error::IllegalParameter)?;
            }
        }
        Ok(found)
    }
}
