//! LMS keys on a host: their file, their ledger and their tree cache.

pub mod advice;
mod authorship;
mod cache;
mod custody;
pub mod history;
mod key;
mod ledger;
pub mod names;
mod public_key;
mod share;

pub use cache::Cache;
pub use custody::{Custody, explain};
pub use key::{Key, Secret};
pub use ledger::Ledger;
pub use public_key::PublicKey;
pub use share::Share;

/// Evaluates `$body`, a `Result`, with `$hash` bound to the implementation of `$function`.
macro_rules! with_hash {
    ($function:expr, |$hash:ident| $body:expr) => {{
        use pqmote::hash::{Bits192, HashFunction, Sha256, Shake256};
        $crate::lms::with_hash!(@each $function, $hash, $body,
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
                $crate::lms::names::hash(other)
            )),
        }
    };
}
pub(crate) use with_hash;
