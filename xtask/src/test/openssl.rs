//! The command and OpenSSL read each other's keys, and accept each other's signatures.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use anyhow::{Context, Result, ensure};

use pqmote_checks::Skipped;
use pqmote_runner::project::{self, describe};
use pqmote_runner::setup;

/// Of every key here that has one.
pub const PASSPHRASE: &str = "open-sesame";

/// Both commands, in a folder with the files `image` and `other`.
pub struct Tools {
    pqmote: PathBuf,
    openssl: PathBuf,
    folder: tempfile::TempDir,
}

impl Tools {
    pub fn new() -> Result<Self> {
        let missing = Skipped("it needs OpenSSL 3.5 or later, or micromamba for installing that");
        let openssl = setup::openssl()?.context(missing)?;
        let tools =
            Self { pqmote: project::pqmote_command()?, openssl, folder: tempfile::tempdir()? };
        fs::write(tools.path("image"), [0x5A; 70_000])?;
        fs::write(tools.path("other"), [0x5A; 70_001])?;
        Ok(tools)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn run(&self, program: &Path, arguments: &str, status: i32) -> Result<Output> {
        let mut command = Command::new(program);
        command
            .env("PQMOTE_PASSPHRASE", PASSPHRASE)
            .env("SOFTHSM2_CONF", self.path("softhsm.conf"));
        let output =
            command.args(arguments.split_whitespace()).current_dir(&self.folder).output()?;
        let said = String::from_utf8_lossy(&output.stderr);
        ensure!(
            output.status.code() == Some(status),
            "`{}`: {}, {said}",
            describe(&command),
            output.status
        );
        Ok(output)
    }

    pub fn pqmote(&self, arguments: &str) -> Result<Vec<u8>> {
        Ok(self.run(&self.pqmote, arguments, 0)?.stdout)
    }

    pub fn refuses(&self, arguments: &str, cause: &str) -> Result<()> {
        let said = String::from_utf8(self.run(&self.pqmote, arguments, 2)?.stderr)?;
        ensure!(
            said.contains(cause) && !said.contains("damaged"),
            "`{arguments}` did not say `{cause}`: {said}"
        );
        Ok(())
    }

    /// `$P` in `arguments` is the passphrase.
    pub fn openssl(&self, arguments: &str) -> Result<Vec<u8>> {
        Ok(self.run(&self.openssl, &arguments.replace("$P", "env:PQMOTE_PASSPHRASE"), 0)?.stdout)
    }

    /// Each side signs with `NAME.key`, and the other verifies with `NAME.pub`.
    fn cross_sign(&self, name: &str, context: Option<&str>) -> Result<()> {
        let ours = context.map(|hex| format!("--context {hex}")).unwrap_or_default();
        let theirs =
            context.map(|hex| format!("-pkeyopt hexcontext-string:{hex}")).unwrap_or_default();
        let format = if name == "p256" { "--format der" } else { "" };
        self.pqmote(&format!("sign --force --key {name}.key image {ours} {format}"))?;
        let verify =
            format!("pkeyutl -verify -rawin -pubin -inkey {name}.pub -sigfile image.sig {theirs}");
        self.openssl(&format!("{verify} -in image"))?;
        self.run(&self.openssl, &format!("{verify} -in other"), 1)?;

        self.openssl(&format!(
            "pkeyutl -sign -rawin -inkey {name}.key -passin $P -in image -out their.sig {theirs}"
        ))?;
        let verify = format!("verify --pub {name}.pub --sig their.sig {ours}");
        self.pqmote(&format!("{verify} image"))?;
        self.run(&self.pqmote, &format!("{verify} other"), 1).map(drop)
    }

    /// Makes `NAME.key` with our command, under a passphrase. OpenSSL must find the same public key in it.
    fn our_key(&self, name: &str) -> Result<()> {
        self.pqmote(&format!("keygen --alg {name} --out {name} --encrypt"))?;
        let derived = self.openssl(&format!("pkey -in {name}.key -passin $P -check -pubout"))?;
        let written = fs::read(self.path(&format!("{name}.pub")))?;
        ensure!(derived.ends_with(&written), "OpenSSL derives another public key for {name}");
        Ok(())
    }

    fn their_key(&self, options: &str) -> Result<()> {
        self.openssl(&format!("genpkey -out their.key {options}"))?;
        self.openssl("pkey -in their.key -pubout -out their.pub").map(drop)
    }

    /// We must read `their.key` after each of these conversions, to PEM and to DER.
    fn read_after(&self, conversions: &[&str]) -> Result<()> {
        let public = self.pqmote("pubkey their.pub --format raw")?;
        for (conversion, form) in conversions.iter().flat_map(|it| [(it, "pem"), (it, "der")]) {
            self.openssl(&format!("{conversion} -in their.key -outform {form} -out converted"))?;
            let ours = self
                .pqmote("pubkey converted --format raw")
                .with_context(|| format!("{conversion}, {form}"))?;
            ensure!(ours == public, "{conversion}, {form}: the key is another");
        }
        Ok(())
    }
}

pub fn agrees() -> Result<()> {
    let tools = Tools::new()?;
    for name in ["ml-dsa-44", "ml-dsa-65", "ml-dsa-87"] {
        ml_dsa(&tools, name)?;
    }
    for name in ["ed25519", "p256"] {
        tools.our_key(name)?;
        tools.cross_sign(name, None)?;
    }
    tools.their_key("-algorithm ed25519 -outform der")?;
    tools.cross_sign("their", None)?;
    tools.read_after(&[
        "pkcs8 -topk8 -passout $P",
        "pkcs8 -topk8 -passout $P -v2 aes128 -v2prf hmacWithSHA1",
        "pkcs8 -topk8 -passout $P -v2 aes192 -v2prf hmacWithSHA512 -iter 1",
        "pkcs8 -topk8 -passout $P -v2 des3",
        "pkcs8 -topk8 -passout $P -scrypt",
        "pkcs8 -topk8 -passout $P -v1 PBE-SHA1-3DES",
    ])?;
    p256(&tools)?;
    other_kinds(&tools)?;
    print!("The command agrees with {}", String::from_utf8_lossy(&tools.openssl("version")?));
    Ok(())
}

fn ml_dsa(tools: &Tools, name: &str) -> Result<()> {
    tools.our_key(name)?;
    tools.cross_sign(name, None)?;
    for form in ["seed-only", "priv-only", "seed-priv", "bare-seed", "bare-priv", "oqskeypair"] {
        tools.their_key(&format!("-algorithm {name} -provparam ml-dsa.output_formats={form}"))?;
        tools.cross_sign("their", Some("00c0ffee"))?;
    }
    fs::write(
        tools.path("mu"),
        tools.pqmote("mu --pub their.pub image --context 01 --format raw")?,
    )?;
    tools.openssl("pkeyutl -sign -rawin -inkey their.key -in mu -pkeyopt mu:1 -out their.sig")?;
    tools.pqmote("verify --pub their.pub image --context 01 --sig their.sig").map(drop)
}

fn p256(tools: &Tools) -> Result<()> {
    tools.their_key("-algorithm ec -pkeyopt ec_paramgen_curve:P-256")?;
    tools.read_after(&[
        "ec",
        "ec -no_public",
        "ec -conv_form compressed",
        "ec -conv_form hybrid -param_enc explicit",
        "ec -pubout -conv_form hybrid -param_enc explicit",
        "pkey -ec_param_enc explicit",
        "ec -passout $P -aes128",
        "ec -passout $P -aes256",
        "ec -passout $P -des3",
    ])?;
    tools.openssl("req -x509 -key their.key -subj /CN=test -out their.crt")?;
    tools.openssl("pkcs12 -export -inkey their.key -in their.crt -passout $P -out their.p12")?;
    tools.refuses("key passphrase --key their.p12 --remove", "would be lost")?;
    tools.pqmote("sign --force --key their.p12 image")?;
    tools.pqmote("verify --pub their.crt image").map(drop)
}

fn other_kinds(tools: &Tools) -> Result<()> {
    for (making, kind) in [
        ("pkcs8 -topk8 -in their.key -passout $P -v2 camellia256", "converts it"),
        ("req -new -key their.key -subj /CN=test", "request for a certificate"),
        ("genpkey -algorithm rsa -pkeyopt rsa_keygen_bits:1024 -outform der", "rsaEncryption"),
        ("genpkey -algorithm ec -pkeyopt ec_paramgen_curve:P-384", "secp384r1"),
        ("genpkey -algorithm ed448", "448"),
        ("genpkey -algorithm ml-kem-768", "ml-kem-768"),
    ] {
        tools.openssl(&format!("{making} -out foreign"))?;
        tools.refuses("sign --key foreign image", kind)?;
    }
    Ok(())
}
