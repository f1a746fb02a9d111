//! Verifying a padded signature, from the encoded key.

use pqmote::falcon::{Form, ParameterSet, VerifyingKey};
use pqmote::sig::{Verifier, VerifyError};
use pqmote_runtime::inputs::Verification;

pub fn verify<P: ParameterSet>(signed: &Verification<'_>) -> Result<(), VerifyError> {
    VerifyingKey::<P>::new(signed.key, Form::Padded)?.verify(signed.message, signed.signature)
}
