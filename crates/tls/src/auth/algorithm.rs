//! What X.509 calls each algorithm, so that an error can name one that is not linked.

use core::fmt;

use self::identifier::*;

/// The contents of AlgorithmIdentifiers.
pub(super) mod identifier {
    /// Under 2.16.840.1.101.3.4.3 (RFC 9881).
    pub const ML_DSA_44: &[u8] = &[6, 9, 0x60, 0x86, 0x48, 1, 101, 3, 4, 3, 17];
    pub const ML_DSA_65: &[u8] = &[6, 9, 0x60, 0x86, 0x48, 1, 101, 3, 4, 3, 18];
    pub const ML_DSA_87: &[u8] = &[6, 9, 0x60, 0x86, 0x48, 1, 101, 3, 4, 3, 19];
    /// RFC 9909.
    pub const SLH_DSA_SHA2_128S: &[u8] = &[6, 9, 0x60, 0x86, 0x48, 1, 101, 3, 4, 3, 20];
    /// 1.2.840.113549.1.9.16.3.17 (RFC 9802).
    pub const HSS: &[u8] = b"\x06\x0B\x2A\x86\x48\x86\xF7\x0D\x01\x09\x10\x03\x11";
    /// 1.3.101.112 (RFC 8410).
    pub const ED25519: &[u8] = &[6, 3, 0x2B, 101, 112];

    /// id-ecPublicKey (1.2.840.10045.2.1), and then the curve (RFC 5480).
    pub const P256_KEY: &[u8] =
        b"\x06\x07\x2A\x86\x48\xCE\x3D\x02\x01\x06\x08\x2A\x86\x48\xCE\x3D\x03\x01\x07";
    pub const P384_KEY: &[u8] = b"\x06\x07\x2A\x86\x48\xCE\x3D\x02\x01\x06\x05\x2B\x81\x04\x00\x22";
    /// Under 1.2.840.10045.4.3 (RFC 5758).
    pub const ECDSA_SHA256: &[u8] = b"\x06\x08\x2A\x86\x48\xCE\x3D\x04\x03\x02";
    pub const ECDSA_SHA384: &[u8] = b"\x06\x08\x2A\x86\x48\xCE\x3D\x04\x03\x03";
    pub const ECDSA_SHA512: &[u8] = b"\x06\x08\x2A\x86\x48\xCE\x3D\x04\x03\x04";

    /// An arc under 1.2.840.113549.1.1, and NULL (RFC 4055).
    const fn pkcs1(arc: u8) -> [u8; 13] {
        [6, 9, 0x2A, 0x86, 0x48, 0x86, 0xF7, 0x0D, 1, 1, arc, 5, 0]
    }

    pub const RSA_KEY: &[u8] = &pkcs1(1);
    pub const PKCS1_SHA256: &[u8] = &pkcs1(11);
    pub const PKCS1_SHA384: &[u8] = &pkcs1(12);
    pub const PKCS1_SHA512: &[u8] = &pkcs1(13);

    /// id-RSASSA-PSS, with a hash under 2.16.840.1.101.3.4.2, MGF1 on it, and a salt's length.
    #[rustfmt::skip]
    const fn pss(hash: u8, salt_len: u8) -> [u8; 65] {
        [
            6, 9, 0x2A, 0x86, 0x48, 0x86, 0xF7, 0x0D, 1, 1, 10, 0x30, 52,
            0xA0, 15, 0x30, 13, 6, 9, 0x60, 0x86, 0x48, 1, 101, 3, 4, 2, hash, 5, 0,
            0xA1, 28, 0x30, 26, 6, 9, 0x2A, 0x86, 0x48, 0x86, 0xF7, 0x0D, 1, 1, 8,
            0x30, 13, 6, 9, 0x60, 0x86, 0x48, 1, 101, 3, 4, 2, hash, 5, 0,
            0xA2, 3, 2, 1, salt_len,
        ]
    }

    pub const PSS_SHA256: &[u8] = &pss(1, 32);
    pub const PSS_SHA384: &[u8] = &pss(2, 48);
    pub const PSS_SHA512: &[u8] = &pss(3, 64);
}

macro_rules! algorithms {
    ($($variant:ident = $constant:literal $feature:literal $key:ident $signature:ident,)*) => {
        /// A kind of key with a kind of signature, as a certificate has them.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        #[cfg_attr(feature = "defmt", derive(defmt::Format))]
        #[non_exhaustive]
        pub enum Algorithm {
            $(
                #[doc = concat!("That of `Scheme::", $constant, "`, under the feature `", $feature, "`.")]
                $variant,
            )*
            /// One that pqmote does not have, such as P-521, Ed448 or SHA-1.
            Other,
        }

        const IDENTIFIERS: &[(Algorithm, &[u8], &[u8])] = &[$((Algorithm::$variant, $key, $signature)),*];

        impl Algorithm {
            /// The name of the constant of [`Scheme`](crate::Scheme), and the feature that adds it.
            pub const fn constant_and_feature(self) -> Option<(&'static str, &'static str)> {
                match self {
                    $(Self::$variant => Some(($constant, $feature)),)*
                    Self::Other => None,
                }
            }
        }
    };
}

// The first row of each kind of key is the usual one for a handshake.
algorithms! {
    MlDsa44 = "ML_DSA_44" "ml-dsa" ML_DSA_44 ML_DSA_44,
    MlDsa65 = "ML_DSA_65" "ml-dsa" ML_DSA_65 ML_DSA_65,
    MlDsa87 = "ML_DSA_87" "ml-dsa" ML_DSA_87 ML_DSA_87,
    Lms = "LMS_ANY_HASH" "lms" HSS HSS,
    SlhDsaSha2_128s = "SLH_DSA_SHA2_128S" "slh-dsa" SLH_DSA_SHA2_128S SLH_DSA_SHA2_128S,
    Ed25519 = "ED25519" "ed25519" ED25519 ED25519,
    P256 = "P256" "p256" P256_KEY ECDSA_SHA256,
    P256Sha384 = "P256_SHA384" "p256" P256_KEY ECDSA_SHA384,
    P384 = "P384" "p384" P384_KEY ECDSA_SHA384,
    P384Sha256 = "P384_SHA256" "p384" P384_KEY ECDSA_SHA256,
    P384Sha512 = "P384_SHA512" "p384" P384_KEY ECDSA_SHA512,
    RsaPssSha256 = "RSA_PSS_SHA256" "rsa" RSA_KEY PSS_SHA256,
    RsaPssSha384 = "RSA_PSS_SHA384" "rsa" RSA_KEY PSS_SHA384,
    RsaPssSha512 = "RSA_PSS_SHA512" "rsa" RSA_KEY PSS_SHA512,
    RsaPkcs1Sha256 = "RSA_PKCS1_SHA256" "rsa" RSA_KEY PKCS1_SHA256,
    RsaPkcs1Sha384 = "RSA_PKCS1_SHA384" "rsa" RSA_KEY PKCS1_SHA384,
    RsaPkcs1Sha512 = "RSA_PKCS1_SHA512" "rsa" RSA_KEY PKCS1_SHA512,
}

impl Algorithm {
    /// From the contents of the AlgorithmIdentifiers of a key, and of a signature that it made. With
    /// no `signature`, it is the one that such a key usually signs a handshake with.
    #[inline(never)]
    pub fn of(key: &[u8], signature: Option<&[u8]>) -> Self {
        let fits =
            |row: &&(_, &[u8], &[u8])| row.1 == key && signature.is_none_or(|it| it == row.2);
        IDENTIFIERS.iter().find(fits).map_or(Self::Other, |row| row.0)
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.constant_and_feature() {
            Some((constant, feature)) => write!(f, "`Scheme::{constant}` (feature `{feature}`)"),
            None => f.write_str("an algorithm that pqmote lacks, such as P-521, Ed448 or SHA-1"),
        }
    }
}
