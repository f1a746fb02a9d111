//! Either side of a handshake.

use pqmote::tls::Status;
use pqmote_runtime::expect::{Recorded, expect_message};

use super::handshake::Side;
use super::inputs::Recording;

pub fn repeat(recording: &Recording<'_>) -> Result<(), &'static str> {
    let Recording { suite, is_client, received, public_key, private_key, random, mut sent } =
        *recording;
    let mut is_same = true;
    let send = &mut |bytes: &[u8]| {
        let next = sent.split_off(..bytes.len()).unwrap_or_default();
        is_same &= expect_message(bytes, next).is_ok();
    };
    let side = Side { public_key, rng: Recorded(random), received, send };
    let outcome = match is_client {
        true => side.client(suite),
        false => side.server(suite, private_key).or(Err("bad key"))?,
    };
    match outcome {
        Ok(Status::Open) if is_same && sent.is_empty() => Ok(()),
        Ok(Status::Open) => Err("not the host's bytes"),
        _ => Err("the handshake failed"),
    }
}
