//! ML-DSA in TLS (draft-ietf-tls-mldsa) and in X.509 (RFC 9881). The context string is empty.

use pqmote_mldsa::{ExpandedKey, MlDsa44, MlDsa65, MlDsa87, SeedKey, VerifyingKey};
use pqmote_sig::{StatelessSigner, Verifier};

use crate::auth::algorithm::identifier;
use crate::{HandshakeKey, Scheme, SchemeId};

macro_rules! bind {
    ($name:ident, $set:ident) => {
        impl Scheme {
            #[doc = concat!("[`", stringify!($set), "`].")]
            pub const $name: Self =
                Self::new(SchemeId::$name, identifier::$name, |key, message, signature| {
                    VerifyingKey::<$set>::new(key)?.verify(message, signature)
                });
        }

        impl HandshakeKey for ExpandedKey<'_, $set> {
            const SCHEME: Scheme = Scheme::$name;

            fn signer(&mut self) -> &mut impl StatelessSigner {
                self
            }

            fn has_public_key(&self, public_key: &[u8]) -> bool {
                VerifyingKey::<$set>::new(public_key)
                    .is_ok_and(|it| it.key_hash() == self.key_hash())
            }
        }

        impl HandshakeKey for SeedKey<$set> {
            const SCHEME: Scheme = Scheme::$name;

            fn signer(&mut self) -> &mut impl StatelessSigner {
                self
            }

            fn has_public_key(&self, public_key: &[u8]) -> bool {
                self.public_key().as_bytes() == public_key
            }
        }
    };
}

bind!(ML_DSA_44, MlDsa44);
bind!(ML_DSA_65, MlDsa65);
bind!(ML_DSA_87, MlDsa87);
