//! Application-layer protocol negotiation (RFC 7301).

use super::extensions::PROTOCOLS;
use crate::error::require;
use crate::wire::{Reader, Writer};
use crate::{ConfigError, Error};

pub(super) fn check(names: &[&str]) -> Result<(), Error> {
    require(names.iter().all(|name| (1..=255).contains(&name.len())), ConfigError::InvalidProtocol)
}

/// Writes the extension, unless there are no `names`.
pub(super) fn write(out: &mut Writer<'_>, names: &[&str]) {
    if !names.is_empty() {
        let (extension, list) = (out.open_extension(PROTOCOLS), out.open(2));
        names.iter().for_each(|name| out.vector(1, name.as_bytes()));
        out.close(list);
        out.close(extension);
    }
}

/// The first of `ours` that the client offers.
pub(super) fn choose<'a>(ours: &[&'a str], offer: Reader<'_>) -> Result<&'a str, Error> {
    let (mut list, mut best) = (offer.last_vector(2)?, ours.len());
    require(!list.is_empty(), Error::Malformed)?;
    while !list.is_empty() {
        let name = list.vector(1)?;
        require(!name.is_empty(), Error::Malformed)?;
        best = ours.iter().take(best).position(|it| it.as_bytes() == name.0).unwrap_or(best);
    }
    ours.get(best).copied().ok_or(Error::NoCommonProtocol)
}

/// The one of `ours` that the server has chosen.
pub(super) fn accept<'a>(ours: &[&'a str], answer: Reader<'_>) -> Result<&'a str, Error> {
    require(!ours.is_empty(), Error::UnsolicitedExtension)?;
    let name = answer.last_vector(2)?.last_vector(1)?;
    ours.iter().find(|it| it.as_bytes() == name.0).copied().ok_or(Error::IllegalParameter)
}
