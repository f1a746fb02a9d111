//! Code points from IANA's TLS registries.

/// A number from a registry, with constants and names for the values that we know.
macro_rules! code_points {
    ($(#[$doc:meta])* $type:ident($int:ty) { $($known:ident = $code:literal $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub struct $type($int);

        impl $type {
            $(
                #[doc = concat!("`", $name, "`")]
                pub const $known: Self = Self($code);
            )*

            /// The value with this number.
            pub const fn new(code: $int) -> Self {
                Self(code)
            }

            /// The number on the wire.
            pub const fn code(self) -> $int {
                self.0
            }

            const fn name(self) -> Option<&'static str> {
                match self.0 {
                    $($code => Some($name),)*
                    _ => None,
                }
            }
        }

        impl core::fmt::Display for $type {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                match self.name() {
                    Some(name) => f.write_str(name),
                    None => write!(f, "{:#x}", self.0),
                }
            }
        }

        impl core::fmt::Debug for $type {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                core::fmt::Display::fmt(self, f)
            }
        }

        #[cfg(feature = "defmt")]
        impl defmt::Format for $type {
            fn format(&self, f: defmt::Formatter<'_>) {
                match self.name() {
                    Some(name) => defmt::write!(f, "{=str}", name),
                    None => defmt::write!(f, "{:#x}", self.0),
                }
            }
        }
    };
}

pub(crate) use code_points;

code_points! {
    /// The number of a key exchange. `0xFE00..=0xFEFF` are for private use.
    GroupId(u16) {
        SECP256R1 = 0x0017 "secp256r1",
        X25519 = 0x001D "x25519",
        ML_KEM_512 = 0x0200 "MLKEM512",
        ML_KEM_768 = 0x0201 "MLKEM768",
        ML_KEM_1024 = 0x0202 "MLKEM1024",
        SECP256R1_ML_KEM_768 = 0x11EB "SecP256r1MLKEM768",
        X25519_ML_KEM_768 = 0x11EC "X25519MLKEM768",
    }
}

code_points! {
    /// The number of a signature scheme. `0xFE00..=0xFFFF` are for private use.
    SchemeId(u16) {
        P256 = 0x0403 "ecdsa_secp256r1_sha256",
        P384 = 0x0503 "ecdsa_secp384r1_sha384",
        P521 = 0x0603 "ecdsa_secp521r1_sha512",
        RSA_PKCS1_SHA256 = 0x0401 "rsa_pkcs1_sha256",
        RSA_PKCS1_SHA384 = 0x0501 "rsa_pkcs1_sha384",
        RSA_PKCS1_SHA512 = 0x0601 "rsa_pkcs1_sha512",
        RSA_PSS_SHA256 = 0x0804 "rsa_pss_rsae_sha256",
        RSA_PSS_SHA384 = 0x0805 "rsa_pss_rsae_sha384",
        RSA_PSS_SHA512 = 0x0806 "rsa_pss_rsae_sha512",
        ED25519 = 0x0807 "ed25519",
        ML_DSA_44 = 0x0904 "mldsa44",
        ML_DSA_65 = 0x0905 "mldsa65",
        ML_DSA_87 = 0x0906 "mldsa87",
    }
}

code_points! {
    /// The number of a cipher suite. `0xFF00..=0xFFFF` are for private use.
    SuiteId(u16) {
        AES_128_GCM = 0x1301 "TLS_AES_128_GCM_SHA256",
        AES_256_GCM = 0x1302 "TLS_AES_256_GCM_SHA384",
        CHACHA20_POLY1305 = 0x1303 "TLS_CHACHA20_POLY1305_SHA256",
    }
}
