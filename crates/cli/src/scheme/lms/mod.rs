//! LMS keys, whose hash is known only at run time.

mod authorship;
mod key;
pub mod names;
mod public_key;
mod share;

pub use key::{Key, Secret, signature_len};
pub use public_key::{PublicKey, is_about_the_length};
pub use share::Share;

/// Evaluates `$body`, a `Result`, with `$hash` bound to the implementation of `$function`.
macro_rules! with_hash {
    ($function:expr, |$hash:ident| $body:expr) => {{
        use pqmote::hash::{Bits192, HashFunction, Sha256, Shake256};
        $crate::scheme::lms::with_hash!(@each $function, $hash, $body,
            Sha256 => Sha256,
            Sha256_192 => Bits192(Sha256),
            Shake256 => Shake256,
            Shake256_192 => Bits192(Shake256),
            #[cfg(feature = "lms-non-standard")]
            Sha3_256 => pqmote::hash::Sha3_256,
            #[cfg(feature = "lms-non-standard")]
            AsconHash256 => pqmote::hash::AsconHash256)
    }};
    (@each $function:expr, $hash:ident, $body:expr, $($(#[$cfg:meta])* $name:ident => $value:expr),*) => {
        match $function {
            $($(#[$cfg])* HashFunction::$name => {
                let $hash = $value;
                $body
            })*
            other => Err(anyhow::anyhow!(
                "{} needs a pqmote that was built with the feature `lms-non-standard`",
                $crate::scheme::lms::names::hash(other)
            )),
        }
    };
}
pub(crate) use with_hash;
