//! Encrypted updates: their check against other code, and what decrypting leaves on the stack.

use std::process::Command;

use anyhow::{Context, Result};
use pqmote::mlkem::{MlKem768, ParameterSet, SeedKey};
use pqmote::suit::encryption;
use pqmote_checks::Skipped;
use pqmote_checks::residue::{Group, Row, Scenario};
use pqmote_core::hash::hmac_sha256;
use pqmote_runner::{code, project, setup};
use pqmote_testkit::SeededRng;

const SCRIPT: &str = "benches/rig/schemes/suit/encryption_interop.py";

pub fn others_decrypt() -> Result<()> {
    let missing = Skipped("it needs OpenSSL 3.5 or later, or micromamba for installing that");
    let openssl = setup::openssl()?.context(missing)?;
    let mut python = Command::new("python3");
    python.arg(project::root().join(SCRIPT)).arg(project::pqmote_command()?).arg(openssl);
    project::run(python.env("PYTHONPATH", setup::python_peers()?))
}

pub fn lint_the_script() -> Result<()> {
    project::lint_python(SCRIPT)
}

pub const RESIDUE: &[Row] =
    &[Row::new("suit-decryption", Group::Large, code!("chip/residue", decrypt::<W>), scenario)];

/// Its random input is a `COSE_Encrypt`, and the expected result is the start of the keystream.
fn scenario(rng: &mut SeededRng) -> Result<Scenario> {
    let (seed, content, mut info) = (rng.bytes(64), rng.bytes(48)[..].try_into()?, [0; 1280]);
    let (key, mut keystream, mut rest) =
        (SeedKey::<MlKem768>::from_bytes(&seed)?, [0; 80], &mut info[..]);
    encryption::write_info(&content, &[key.public_key().as_bytes()], rng, &mut rest)
        .context("it fits")?;
    encryption::apply(&content, 0, &mut keystream);
    let len = 1280 - rest.len();
    // The wrapped key and its head follow the ciphertext.
    let shared = key.decapsulate(&info[..len - 42][len - 42 - MlKem768::CIPHERTEXT_LEN..])?;
    let extracted = hmac_sha256(&[0; 32], &[shared.expose()]);
    let context = hex::decode("842483f6f6f683f6f6f68319010047a1013a0001000357")?;
    Ok(Scenario::new(&seed, &info[..len], &keystream).hiding(&[
        ("seed", &seed),
        ("shared secret", shared.expose()),
        ("HKDF's key", &extracted),
        ("wrapping key", &hmac_sha256(&extracted, &[&context, b"SUIT Payload Encryption\x01"])),
        ("content key", &content[..32]),
    ]))
}
