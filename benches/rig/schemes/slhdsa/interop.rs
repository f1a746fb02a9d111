//! The command against OpenSSL, both ways and for every set.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use pqmote::slhdsa::ParameterSet;
use pqmote_checks::Skipped;
use pqmote_checks::networked::Server;
use pqmote_runner::{Scratch, project, setup};

use super::for_each_set;

pub fn agrees_with_openssl() -> Result<()> {
    let missing = Skipped("it needs OpenSSL 3.5 or later, or micromamba for installing that");
    let program = setup::openssl()?.context(missing)?;
    for name in for_each_set!(P::NAME) {
        let scratch = Scratch::new()?;
        let openssl = |arguments: &str| {
            let output = Command::new(&program)
                .args(arguments.split(' '))
                .current_dir(scratch.path(""))
                .output()?;
            ensure!(
                output.status.success(),
                "{name}: {arguments}: {}",
                String::from_utf8_lossy(&output.stderr)
            );
            Ok(output.stdout)
        };
        fs::write(scratch.path("image"), [0x5A; 70_000])?;
        let options = "-rawin -in image -pkeyopt hexcontext-string:c0ffee";

        // Each signs with the other's key.
        scratch.quietly(&format!("keygen --alg {} --out ours", name.to_lowercase()))?;
        ensure!(
            openssl("pkey -in ours.key -pubout")? == fs::read(scratch.path("ours.pub"))?,
            "{name}: another key"
        );
        openssl(&format!("pkeyutl -sign -inkey ours.key -out their.sig {options}"))?;
        scratch.quietly("verify --pub ours.pub image --sig their.sig --context c0ffee")?;

        openssl(&format!("genpkey -algorithm {name} -out their.key"))?;
        scratch.quietly("sign --key their.key image --context c0ffee")?;
        let verify = format!("pkeyutl -verify -inkey their.key {options} -sigfile");
        openssl(&format!("{verify} image.sig"))?;
        ensure!(openssl(&format!("{verify} their.sig")).is_err(), "OpenSSL refuses nothing");
    }
    println!("OpenSSL and the command take each other's keys and signatures, in all 12 sets");
    a_server_under_its_ca(&program)
}

/// The probe runs the device's TLS engine.
fn a_server_under_its_ca(program: &Path) -> Result<()> {
    let scratch = Scratch::new()?;
    let openssl = |arguments: &str| {
        let mut command = Command::new(program);
        command
            .args(arguments.split(' '))
            .current_dir(scratch.path(""))
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        command
    };
    for name in ["ca", "other"] {
        project::run(&mut openssl(&format!(
            "req -x509 -newkey SLH-DSA-SHA2-128s -noenc -subj /CN=ca -keyout {name}.key -out {name}.crt"
        )))?;
    }
    project::run(&mut openssl(
        "req -x509 -newkey ML-DSA-44 -noenc -subj /CN=server -keyout server.key -out server.crt -CA ca.crt -CAkey ca.key \
         -addext subjectAltName=DNS:localhost -addext basicConstraints=CA:FALSE",
    ))?;
    let server = Server::start(|address| {
        Ok(openssl(&format!("s_server -www -accept {address} -cert server.crt -key server.key")))
    })?;
    let probe = |ca: &str| {
        scratch.quietly(&format!("tls probe {} --name localhost --ca {ca}.crt", server.address))
    };
    probe("ca")?;
    ensure!(probe("other").is_err(), "another CA of the same name is accepted");
    Ok(())
}
