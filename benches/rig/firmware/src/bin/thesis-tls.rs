//! Research example and benchmark: either side of a TLS handshake with the 2016 thesis's suites.

#![no_std]
#![no_main]

use pqmote::tls::Status;
use pqmote_firmware::kex::{Recorded, expect_message};
use pqmote_thesis::{Side, Suite};

/// `choice` is `C` or `S` for the side, and the suite's number.
fn handshake(fields: &[&[u8]; 6]) -> Result<(), &'static str> {
    let [choice, received, public_key, private_key, random, mut expected] = *fields;
    let &[role, number] = choice else { return Err("no side and suite") };
    let suite = *Suite::ALL.get(usize::from(number)).ok_or("no such suite")?;

    let mut is_same = true;
    let send = &mut |bytes: &[u8]| {
        let next = expected.split_off(..bytes.len()).unwrap_or_default();
        is_same &= expect_message(bytes, next).is_ok();
    };
    let side = Side { public_key, rng: Recorded(random), received, send };
    let outcome = match role {
        b'C' => side.client(suite),
        _ => side.server(suite, private_key).or(Err("bad key"))?,
    };
    match outcome {
        Ok(Status::Open) if is_same && expected.is_empty() => Ok(()),
        Ok(Status::Open) => Err("not the host's bytes"),
        _ => Err("the handshake failed"),
    }
}

pqmote_firmware::program!(handshake);
