//! Passphrases and PINs: from the environment, or from a person at a terminal.

use std::env;
use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, Result, bail, ensure};
use zeroize::Zeroizing;

pub type Passphrase = Zeroizing<Vec<u8>>;

pub const VARIABLE: &str = "PQMOTE_PASSPHRASE";
pub const NEW_VARIABLE: &str = "PQMOTE_NEW_PASSPHRASE";

static IS_STDIN_TAKEN: AtomicBool = AtomicBool::new(false);

/// A key has come on standard input, which then says nothing about whether anyone is there.
pub fn note_that_stdin_is_taken() {
    IS_STDIN_TAKEN.store(true, Relaxed);
}

/// A job can have a controlling terminal that nobody watches, so that alone is not enough.
fn is_attended() -> bool {
    io::stderr().is_terminal() && (io::stdin().is_terminal() || IS_STDIN_TAKEN.load(Relaxed))
}

/// Whether [`of_key`] has anywhere to look.
pub fn is_at_hand() -> bool {
    env::var_os(VARIABLE).is_some() || is_attended()
}

/// The value of `variable`, or else the answer to `prompt`. `need` says what it is for.
pub fn get(variable: &str, prompt: &str, need: &str) -> Result<Passphrase> {
    if let Some(value) = env::var_os(variable) {
        return Ok(value.into_encoded_bytes().into());
    }
    ensure!(is_attended(), "{need}: set {variable}, or run this on a terminal");
    let answer = rpassword::prompt_password(prompt).context("cannot read from the terminal")?;
    Ok(answer.into_bytes().into())
}

pub fn of_key(name: &Path) -> Result<Passphrase> {
    get(VARIABLE, &format!("Passphrase of {}: ", name.display()), "it is encrypted")
}

/// Why a key did not open with `tried`.
pub fn is_wrong(tried: &[u8]) -> anyhow::Error {
    anyhow::anyhow!(match tried {
        [] => "the passphrase is wrong. It is empty, as a secret that a job was not given is",
        [.., b'\n' | b'\r' | b' '] => "the passphrase is wrong. It ends in a space or a line break",
        _ => "the passphrase is wrong",
    })
}

/// A passphrase to encrypt with. One that is typed is asked for twice.
pub fn new(variable: &str) -> Result<Passphrase> {
    let need = "a new passphrase is needed";
    let passphrase = get(variable, "New passphrase: ", need)?;
    match passphrase[..] {
        [] => bail!("the new passphrase is empty"),
        // No prompt could take it again.
        _ if passphrase.iter().any(u8::is_ascii_control) => {
            bail!("the new passphrase has a line break or another control character")
        }
        _ => ensure!(
            get(variable, "The same again: ", need)? == passphrase,
            "the two passphrases differ"
        ),
    }
    Ok(passphrase)
}
