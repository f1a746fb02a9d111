//! ML-DSA in TLS (draft-ietf-tls-mldsa) and in X.509 (RFC 9881). The context string is empty.

use pqmote_mldsa::{ExpandedKey, MlDsa44, MlDsa65, MlDsa87, SeedKey, VerifyingKey};
use pqmote_sig::{StatelessSigner, Verifier};

use crate::{HandshakeKey, Scheme, SchemeId};

macro_rules! bind {
    ($name:ident, $set:ident, $last_arc:literal) => {
        impl Scheme {
            #[doc = concat!("[`", stringify!($set), "`].")]
            pub const $name: Self = Self::new(
                SchemeId::$name,
                // 2.16.840.1.101.3.4.3
                &[6, 9, 0x60, 0x86, 0x48, 1, 101, 3, 4, 3, $last_arc],
                |key, message, signature| {
                    VerifyingKey::<$set>::new(key)?.verify(message, signature)
                },
            );
        }
        bind!($name, ExpandedKey<'_, $set>);
        bind!($name, SeedKey<$set>);
    };
    ($name:ident, $key:ty) => {
        impl HandshakeKey for $key {
            const SCHEME: Scheme = Scheme::$name;

            fn signer(&mut self) -> &mut impl StatelessSigner {
                self
            }
        }
    };
}

bind!(ML_DSA_44, MlDsa44, 17);
bind!(ML_DSA_65, MlDsa65, 18);
bind!(ML_DSA_87, MlDsa87, 19);
