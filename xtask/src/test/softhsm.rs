//! The command signs with keys in a real PKCS #11 token, and OpenSSL accepts the signatures.

use std::fs;

use anyhow::{Result, ensure};
use pqmote_runner::setup;

use super::openssl::{PASSPHRASE, Tools};

pub fn signs() -> Result<()> {
    let (module, tools) = (setup::softhsm()?, Tools::new()?);
    fs::write(
        tools.path("softhsm.conf"),
        format!("directories.tokendir = {}", tools.path("").display()),
    )?;
    fs::write(tools.path("pin"), format!("{PASSPHRASE}\n"))?;
    let utility = |arguments: &str| {
        tools.run("softhsm2-util".as_ref(), &format!("{arguments} --pin {PASSPHRASE}"), 0)
    };
    let uri = |path: &str| format!("pkcs11:{path}?module-path={}&pin-source=pin", module.display());
    for label in ["first", "second"] {
        utility(&format!("--init-token --free --label {label} --so-pin 654321"))?;
    }

    for (name, id, format) in [("ed25519", "01", ""), ("p256", "02", "--format der")] {
        tools.pqmote(&format!("keygen --alg {name} --out {name}"))?;
        utility(&format!("--import {name}.key --token second --label {name} --id {id}"))?;
        for key in [format!("object={name}"), format!("id=%{id};type=private")]
            .map(|it| uri(&format!("token=second;{it}")))
        {
            let public = tools.pqmote(&format!("pubkey {key} --format pem"))?;
            ensure!(
                public == fs::read(tools.path(&format!("{name}.pub")))?,
                "{key} gave another public key"
            );
            tools.pqmote(&format!("sign --force --key {key} image {format}"))?;
            tools.openssl(&format!(
                "pkeyutl -verify -rawin -pubin -inkey {name}.pub -sigfile image.sig -in image"
            ))?;
        }
    }
    let [ed25519, p256] =
        ["ed25519", "p256"].map(|name| uri(&format!("token=second;object={name}")));
    tools.pqmote(&format!("suit create --image image --sequence 1 --vendor example.com --class lamp --out a.suit --key {ed25519} --key {p256}"))?;
    tools.pqmote("suit verify a.suit --pub ed25519.pub --pub p256.pub")?;

    fs::write(tools.path("pin"), "wrong")?;
    for (key, cause) in [
        (uri("object=p256"), "several tokens"),
        (uri("token=second"), "2 keys"),
        (p256, "PIN is wrong"),
    ] {
        tools.refuses(&format!("sign --key {key} other"), cause)?;
    }
    Ok(())
}
