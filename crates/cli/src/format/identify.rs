//! Which kind of file some bytes are.

use pqmote::suit::numbers::ENVELOPE_TAG;
use pqmote_mcuboot::{Error, Image};

use super::{Kind, device, public_key, secret, signature};
use crate::scheme::{Algorithm, P256};

impl Kind {
    pub fn of(bytes: &[u8]) -> Option<Self> {
        // Firmware may hold a key of its own, and is still an image.
        if starts_as_image(bytes) {
            Some(Self::McubootImage)
        } else if let Some(secret) = secret::Findings::of(bytes).secret {
            Some(secret)
        } else if starts_as_envelope(bytes) {
            Some(Self::Envelope)
        } else if device::Tree::of(bytes, bytes.len() as u64).is_some() {
            Some(Self::DeviceTree)
        } else if public_key::decode(bytes)
            .is_ok_and(|key| key.algorithm() == Algorithm::Stateless(&P256))
        {
            // A point can be as long as a signature, and no signature is on the curve.
            Some(Self::PublicKey)
        } else if signature::decode(bytes).is_ok_and(|raw| signature::name_schemes(&raw).is_some())
        {
            Some(Self::Signature)
        } else {
            (public_key::decode(bytes).is_ok() || public_key::decode_recipient(bytes).is_ok())
                .then_some(Self::PublicKey)
        }
    }
}

/// Whether the bytes start with SUIT's tag and a map.
pub fn starts_as_envelope(bytes: &[u8]) -> bool {
    use minicbor::data::Type::{Map, MapIndef};

    let mut decoder = minicbor::Decoder::new(bytes);
    decoder.tag().is_ok_and(|tag| tag.as_u64() == u64::from(ENVELOPE_TAG))
        && matches!(decoder.datatype(), Ok(Map | MapIndef))
}

/// Whether the bytes start with one of MCUboot's magic numbers.
pub fn starts_as_image(bytes: &[u8]) -> bool {
    Image::read(bytes).err() != Some(Error::NotAnImage)
}
