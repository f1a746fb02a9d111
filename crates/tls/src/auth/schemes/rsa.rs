//! RSA in TLS (RFC 8446, section 4.2.3) and in X.509 (RFC 4055), for keys of the type rsaEncryption.

use pqmote_sig::rsa::VerifyingKey;
use pqmote_sig::{FormatError, Sha2};

use crate::auth::algorithm::identifier::*;
use crate::auth::der::{INTEGER, SEQUENCE, only_value, split_value};
use crate::{Scheme, SchemeId};

macro_rules! bind {
    ($what:literal, $name:ident, $verify:ident, $hash:ident, $algorithm:ident $(, $limit:ident)?) => {
        impl Scheme {
            #[doc = concat!("RSA of 2,048 to 4,096 bits, with ", $what, ". **A quantum computer breaks it.**")]
            pub const $name: Self = Self::new(SchemeId::$name, RSA_KEY, |key, message, signature| {
                decode(key)?.$verify(Sha2::$hash, message, signature)
            })
            .with_signature_algorithm($algorithm)
            $(.$limit())?;
        }
    };
}

bind!("PSS and SHA-256", RSA_PSS_SHA256, verify_pss, SHA_256, PSS_SHA256);
bind!("PSS and SHA-384", RSA_PSS_SHA384, verify_pss, SHA_384, PSS_SHA384);
bind!("PSS and SHA-512", RSA_PSS_SHA512, verify_pss, SHA_512, PSS_SHA512);
bind!(
    "PKCS #1 v1.5 and SHA-256, for a CA only",
    RSA_PKCS1_SHA256,
    verify_pkcs1,
    SHA_256,
    PKCS1_SHA256,
    for_ca_only
);
bind!(
    "PKCS #1 v1.5 and SHA-384, for a CA only",
    RSA_PKCS1_SHA384,
    verify_pkcs1,
    SHA_384,
    PKCS1_SHA384,
    for_ca_only
);
bind!(
    "PKCS #1 v1.5 and SHA-512, for a CA only",
    RSA_PKCS1_SHA512,
    verify_pkcs1,
    SHA_512,
    PKCS1_SHA512,
    for_ca_only
);

/// RSAPublicKey (RFC 8017, appendix A.1.1).
fn decode(key: &[u8]) -> Result<VerifyingKey<'_>, FormatError> {
    let mut numbers = only_value(key, SEQUENCE).unwrap_or_default();
    match (split_value(&mut numbers, INTEGER), only_value(numbers, INTEGER)) {
        (Some(modulus @ [..0x80, ..]), Some(exponent @ [..0x80, ..])) => {
            VerifyingKey::new(modulus, exponent)
        }
        _ => Err(FormatError::NotCanonical),
    }
}
