//! Benchmark: Falcon-1024 verification of a padded signature, from the encoded key.

#![no_std]
#![no_main]

use pqmote::falcon::{Falcon1024, Form, VerifyingKey};
use pqmote::sig::Verifier;

pqmote_firmware::program!(|[key, message, signature]| {
    VerifyingKey::<Falcon1024>::new(key, Form::Padded)?.verify(message, signature)
});
