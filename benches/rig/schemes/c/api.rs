//! The inputs of `programs/api.c`, as a header. The command and the Rust API make them.

use std::fs;

use anyhow::Result;
use pqmote::mldsa::{self, MlDsa44};
use pqmote::mlkem::{self, MlKem768};
use pqmote::sig::Signer;
use pqmote::suit::Identity;
use pqmote_runner::{Scratch, project};
use pqmote_testkit::{ReplayRng, SeededRng};
use sha2::{Digest, Sha384, Sha512};

const KEYS: [(&str, &str); 4] = [
    ("lms", "--levels 5/4"),
    ("ml_dsa", "--alg ml-dsa-44"),
    ("slh_dsa", "--alg slh-dsa-sha2-128s"),
    ("falcon", "--alg falcon-512"),
];

pub fn inputs() -> Result<String> {
    let (scratch, rng, mut text) = (Scratch::new()?, &mut SeededRng::new(0), String::new());
    let mut add = |name: &str, bytes: &[u8]| {
        let elements: String = bytes.iter().map(|byte| format!("{byte},")).collect();
        text += &format!("static const uint8_t {name}[] = {{{elements}}};\n");
    };
    let (message, read) = (rng.bytes(1000), |name: &str| project::read(&scratch.path(name)));
    fs::write(scratch.path("message"), &message)?;
    add("message", &message);
    for (name, options) in KEYS {
        scratch.quietly(&format!("keygen --out {name} {options}"))?;
        scratch.quietly(&format!("sign --key {name}.key message --out {name}.sig"))?;
        add(
            &format!("{name}_key"),
            &scratch.quiet_output_of(&format!("pubkey {name}.pub --format raw"))?,
        );
        add(&format!("{name}_signature"), &read(&format!("{name}.sig"))?);
    }

    scratch.quietly(
        "suit create --image message --sequence 7 --vendor example.com --class lamp --key lms.key --key ml_dsa.key --out envelope",
    )?;
    let device = Identity::named("example.com", "lamp");
    add("envelope", &read("envelope")?);
    add("vendor_id", device.vendor());
    add("class_id", device.class());

    let hashed = pqmote_testkit::mcuboot::image(&message, &[]);
    for (name, kind, hash) in [
        ("sha384_image", 0x11, Sha384::digest(&hashed.0).to_vec()),
        ("sha512_image", 0x12, Sha512::digest(&hashed.0).to_vec()),
    ] {
        fs::write(scratch.path(name), hashed.with(&[(kind, &hash)]))?;
        scratch.quietly(&format!("mcuboot sign {name} --key ml_dsa.key --out {name}"))?;
        add(name, &read(name)?);
    }

    let (seed, random, out) = (rng.bytes(64), rng.bytes(32), &mut [0; 2420]);
    add("seed", &seed);
    add("random_bytes", &random);
    let mut signer = mldsa::SeedKey::<MlDsa44>::from_bytes(&seed[..32])?;
    add("expected_signature", signer.sign(&message, &mut ReplayRng(&random), out)?);
    let recipient = mlkem::SeedKey::<MlKem768>::from_bytes(&seed)?;
    let (secret, ciphertext) = recipient.public_key().encapsulate(&mut ReplayRng(&random), out)?;
    add("expected_ciphertext", ciphertext);
    add("expected_secret", secret.expose());
    Ok(text)
}
