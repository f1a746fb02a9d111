//! ClientHello (RFC 8446, section 4.1.2).

use super::config::Settings;
use super::extensions::{self, *};
use super::pre_shared_key::{Key, WITH_KEY_EXCHANGE};
use super::{ClientConfig, TLS_1_2, TLS_1_3, kind, protocols};
use crate::auth::certificate_type;
use crate::error::require;
use crate::group::{GroupInfo, GroupList};
use crate::record::{FragmentLimit, Limit};
use crate::seed::{Purpose, Seed};
use crate::suite::{SuiteInfo, SuiteList};
use crate::wire::{Codes, Reader, Writer};
use crate::{Error, GroupId, Identity};

/// What our hello says.
pub(super) struct Offer<'h, 'a> {
    pub config: &'h ClientConfig<'a>,
    pub seed: &'h Seed<'a>,
    pub group: GroupInfo,
    pub receive_len: usize,
    pub key: Option<Key<'h>>,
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
        // With an external key, a suite of another hash could only fail.
        let psks = self.config.settings.trust.psks();
        let is_usable = |suite: &&SuiteInfo| psks.iter().all(|psk| psk.serves(suite));
        L::all().filter(is_usable).for_each(|suite| out.u16(suite.id.code()));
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
        [share, shares, extension].into_iter().for_each(|open| out.close(open));
        self.key.iter().for_each(|key| key.write(out));
        [list, message].into_iter().for_each(|open| out.close(open));
        Ok(())
    }

    fn write_settings(&self, out: &mut Writer<'_>) {
        let settings @ Settings { trust, identity, .. } = &self.config.settings;
        if let Some(name) = settings.server_name() {
            let (extension, names) = (out.open_extension(SERVER_NAME), out.open(2));
            out.bytes(&[0]);
            out.vector(2, name.as_bytes());
            out.close(names);
            out.close(extension);
        }
        if let Some(limit) = FragmentLimit::for_buffer(self.receive_len) {
            out.extension(MAX_FRAGMENT_LENGTH, &[limit.code()]);
        }
        // Also with a full buffer, since a server can state its own limit only in answer.
        out.extension(RECORD_SIZE_LIMIT, &Limit::announce(self.receive_len));
        protocols::write(out, self.config.protocols);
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
        if self.config.tickets.is_some() || self.key.is_some() {
            out.extension(PSK_MODES, &[1, WITH_KEY_EXCHANGE]);
        }
        if trust.psks().is_empty() {
            write_schemes(out, trust);
        }
    }
}

/// What a client's hello says. It offers TLS 1.3.
pub(super) struct ClientHello<'m> {
    pub session_id: &'m [u8],
    pub suites: Codes<'m>,
    pub groups: Codes<'m>,
    /// None from a client that has only pre-shared keys.
    pub schemes: Option<Codes<'m>>,
    shares: Reader<'m>,
    pub limit: Option<Limit>,
    pub protocols: Option<Reader<'m>>,
    /// Its pre-shared keys, if it allows a key exchange with them.
    pub psks: Option<Reader<'m>>,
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
            RECORD_SIZE_LIMIT,
            PROTOCOLS,
            PSK_MODES,
            PRE_SHARED_KEY,
        ];
        let list = body.last_vector(2)?;
        let [versions, groups, schemes, shares, fragment, rest @ ..] =
            extensions::find(list, kinds)?.wanted;
        let [client_types, server_types, early_data, size, protocols, modes, mut psks] = rest;
        let versions = versions.ok_or(Error::UnsupportedVersion)?.last_vector(1)?.codes()?;
        require(versions.contains(TLS_1_3), Error::UnsupportedVersion)?;
        require(compression == [0], Error::IllegalParameter)?;

        let required =
            |list: Option<Reader<'m>>| list.ok_or(Error::MissingExtension)?.last_vector(2);
        let types = |list: Reader<'m>| list.last_vector(1).map(|types| types.0);
        // Sections 4.2.9 and 4.2.11.
        if let Some(offer) = psks {
            let is_last = offer.0.as_ptr_range().end == list.0.as_ptr_range().end;
            require(is_last, Error::IllegalParameter)?;
            let modes = modes.ok_or(Error::MissingExtension)?.last_vector(1)?;
            psks = psks.filter(|_| modes.0.contains(&WITH_KEY_EXCHANGE));
        }
        Ok(Self {
            session_id,
            suites,
            groups: required(groups)?.codes()?,
            schemes: schemes.map(|list| list.last_vector(2)?.codes()).transpose()?,
            shares: required(shares)?,
            limit: Limit::parse(fragment, size)?,
            protocols,
            psks,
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
