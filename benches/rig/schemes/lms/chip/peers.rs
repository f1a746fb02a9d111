//! The crate `hbs-lms`.

use pqmote_runtime::inputs::Verification;

pub fn hbs_lms(Verification { key, message, signature }: &Verification<'_>) -> Result<(), ()> {
    hbs_lms::verify::<hbs_lms::Sha256_256>(message, signature, key).map_err(drop)
}
