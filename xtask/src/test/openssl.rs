//! The command and OpenSSL read each other's keys, and accept each other's signatures.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use pqmote_checks::Skipped;
use pqmote_runner::project::{self, describe};
use pqmote_runner::setup;

struct Tools {
    pqmote: PathBuf,
    openssl: PathBuf,
    folder: tempfile::TempDir,
}

impl Tools {
    fn run(&self, program: &Path, arguments: &str, status: i32) -> Result<Vec<u8>> {
        let mut command = Command::new(program);
        let output =
            command.args(arguments.split_whitespace()).current_dir(&self.folder).output()?;
        let said = String::from_utf8_lossy(&output.stderr);
        ensure!(
            output.status.code() == Some(status),
            "`{}`: {}, {said}",
            describe(&command),
            output.status
        );
        Ok(output.stdout)
    }

    fn pqmote(&self, arguments: &str) -> Result<Vec<u8>> {
        self.run(&self.pqmote, arguments, 0)
    }

    fn openssl(&self, arguments: &str) -> Result<Vec<u8>> {
        self.run(&self.openssl, arguments, 0)
    }

    /// Each side signs with `NAME.key`, and the other verifies with `NAME.pub`.
    fn cross_sign(&self, name: &str, context: Option<&str>) -> Result<()> {
        let ours = context.map(|hex| format!("--context {hex}")).unwrap_or_default();
        let theirs =
            context.map(|hex| format!("-pkeyopt hexcontext-string:{hex}")).unwrap_or_default();
        self.pqmote(&format!("sign --force --key {name}.key image {ours}"))?;
        let verify =
            format!("pkeyutl -verify -rawin -pubin -inkey {name}.pub -sigfile image.sig {theirs}");
        self.openssl(&format!("{verify} -in image"))?;
        self.run(&self.openssl, &format!("{verify} -in other"), 1)?;

        self.openssl(&format!(
            "pkeyutl -sign -rawin -inkey {name}.key -in image -out their.sig {theirs}"
        ))?;
        let verify = format!("verify --pub {name}.pub --sig their.sig {ours}");
        self.pqmote(&format!("{verify} image"))?;
        self.run(&self.pqmote, &format!("{verify} other"), 1).map(drop)
    }

    /// Makes `NAME.key` with our command. OpenSSL must find the same public key in it.
    fn our_key(&self, name: &str) -> Result<()> {
        self.pqmote(&format!("keygen --alg {name} --out {name}"))?;
        let derived = self.openssl(&format!("pkey -in {name}.key -check -pubout"))?;
        let written = fs::read(self.folder.path().join(format!("{name}.pub")))?;
        ensure!(derived.ends_with(&written), "OpenSSL derives another public key for {name}");
        Ok(())
    }

    fn their_key(&self, options: &str) -> Result<()> {
        self.openssl(&format!("genpkey -out their.key {options}"))?;
        self.openssl("pkey -in their.key -pubout -out their.pub").map(drop)
    }
}

pub fn agrees() -> Result<()> {
    let missing = Skipped("it needs OpenSSL 3.5 or later, or micromamba for installing that");
    let openssl = setup::openssl()?.context(missing)?;
    let tools = Tools { pqmote: project::pqmote_command()?, openssl, folder: tempfile::tempdir()? };
    fs::write(tools.folder.path().join("image"), [0x5A; 70_000])?;
    fs::write(tools.folder.path().join("other"), [0x5A; 70_001])?;

    for name in ["ml-dsa-44", "ml-dsa-65", "ml-dsa-87"] {
        tools.our_key(name)?;
        tools.cross_sign(name, None)?;
        for form in ["seed-only", "priv-only", "seed-priv"] {
            tools
                .their_key(&format!("-algorithm {name} -provparam ml-dsa.output_formats={form}"))?;
            tools.cross_sign("their", Some("00c0ffee"))?;
        }
    }
    tools.our_key("ed25519")?;
    tools.cross_sign("ed25519", None)?;
    tools.their_key("-algorithm ed25519 -outform der")?;
    tools.cross_sign("their", None)?;

    // OpenSSL's ECDSA signatures are DER and ours are not, so only the keys cross over.
    tools.our_key("p256")?;
    tools.their_key("-algorithm ec -pkeyopt ec_paramgen_curve:P-256")?;
    tools.openssl("ec -in their.key -out traditional.key")?;
    tools.openssl("req -x509 -key their.key -subj /CN=test -out their.crt")?;
    for (key, public) in [("their.key", "their.pub"), ("traditional.key", "their.crt")] {
        tools.pqmote(&format!("sign --force --key {key} image"))?;
        tools.pqmote(&format!("verify --pub {public} image"))?;
    }
    print!("The command agrees with {}", String::from_utf8_lossy(&tools.openssl("version")?));
    Ok(())
}
