//! Benchmark: Falcon-512 verification of a padded signature, from the encoded key.

#![no_std]
#![no_main]

use pqmote::falcon::{Falcon512, Form, VerifyingKey};
use pqmote::sig::Verifier;

pqmote_firmware::program!(|[key, message, signature]| {
    VerifyingKey::<Falcon512>::new(key, Form::Padded)?.verify(message, signature)
});
