//! EncryptedExtensions (RFC 8446, section 4.3.1), as a client reads them.

use super::extensions::{self, *};
use super::{ClientConfig, Session, protocols};
use crate::auth::certificate_type;
use crate::error::require;
use crate::record::{FragmentLimit, Limit};
use crate::suite::SuiteList;
use crate::wire::Reader;
use crate::{CertificateError, Error, Identity};

/// Returns whether the server takes our identity's type of certificate.
#[inline(never)]
pub(super) fn receive<'a, L: SuiteList>(
    config: &ClientConfig<'a>,
    session: &mut Session<'a, L>,
) -> Result<bool, Error> {
    let kinds = [
        SERVER_NAME,
        MAX_FRAGMENT_LENGTH,
        RECORD_SIZE_LIMIT,
        PROTOCOLS,
        CLIENT_CERTIFICATE_TYPE,
        SERVER_CERTIFICATE_TYPE,
        SUPPORTED_GROUPS,
    ];
    let found = extensions::find(session.messages.body().last_vector(2)?, kinds)?;
    found.refuse_others()?;
    let [name, fragment, size, protocol, client_type, server_type, _] = found.wanted;
    let settings = &config.settings;
    if let Some(name) = name {
        require(settings.server_name().is_some(), Error::UnsolicitedExtension)?;
        name.end()?;
    }
    session.protocol = protocol.map(|it| protocols::accept(config.protocols, it)).transpose()?;

    let ours =
        settings.identity.as_ref().map_or(certificate_type::X509, Identity::certificate_type);
    let takes_our_type = agrees_on_type(ours, client_type)?;
    let is_trusted_type = agrees_on_type(settings.trust.certificate_type(), server_type)?;
    require(is_trusted_type || session.has_psk, CertificateError::WrongType)?;

    // RFC 8449, section 5.
    require(fragment.is_none() || size.is_none(), Error::IllegalParameter)?;
    let limit = Limit::parse(fragment, size)?;
    if let Some(Limit::Fragment(answer)) = limit {
        let asked = FragmentLimit::for_buffer(session.messages.receive_len());
        require(answer == asked.ok_or(Error::UnsolicitedExtension)?, Error::IllegalParameter)?;
    }
    session.limit_records(limit);
    session.absorb();
    Ok(takes_our_type)
}

/// Whether the server's answer is the type of certificate that we `want`. X.509 goes unasked.
fn agrees_on_type(want: u8, answer: Option<Reader<'_>>) -> Result<bool, Error> {
    let Some(answer) = answer else { return Ok(want == certificate_type::X509) };
    require(want != certificate_type::X509, Error::UnsolicitedExtension)?;
    // We offered no other (RFC 7250, section 4.2).
    require(answer.last_u8()? == want, Error::IllegalParameter)?;
    Ok(true)
}
