//! Benchmark: single-braid WalnutDSA signing, with the workspace and the output on the stack.

#![no_std]
#![no_main]

use pqmote::braid::walnut::{PrivateKey, SigningKey, SingleBraid, SingleBraidWorkspace};
use pqmote_firmware::kex::Recorded;

fn sign([key, digest, random, expected]: &[&[u8]; 4]) -> Result<(), &'static str> {
    let key = PrivateKey::<SingleBraid>::from_bytes(key).map_err(|_| "bad key")?;
    let digest = (*digest).try_into().map_err(|_| "bad digest")?;
    let mut workspace = SingleBraidWorkspace::new();
    let mut out = [0; SingleBraidWorkspace::MAX_SIGNATURE_LEN];
    match SigningKey::new(&key, &mut workspace).sign_digest(digest, &mut Recorded(random), &mut out)
    {
        Ok(signature) if signature == *expected => Ok(()),
        Ok(_) => Err("not the host's signature"),
        Err(_) => Err("not signed"),
    }
}

pqmote_firmware::program!(sign);
