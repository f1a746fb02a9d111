//! Where a private key comes from, for every command that takes one.

use std::env;
use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use zeroize::Zeroizing;

use crate::format::encrypted::Protection;
use crate::format::private_key::PrivateKey;
use crate::scheme::kem::KemKey;
use crate::storage::{read_small, read_stream};
use crate::token::{self, TokenKey};
use crate::{input, passphrase};

/// `FILE`, `-`, `env:VARIABLE` or `pkcs11:URI`.
#[derive(Clone)]
pub struct KeySource {
    /// For messages. It has no PIN.
    name: PathBuf,
    place: Place,
}

#[derive(Clone)]
enum Place {
    Path,
    Stdin,
    Variable(String),
    Token(Zeroizing<String>),
}

/// What was found there.
pub enum Content {
    Bytes(Zeroizing<Vec<u8>>),
    Token(Box<TokenKey>),
}

/// It cannot fail, since an error of the command line would quote the argument.
impl From<OsString> for KeySource {
    fn from(argument: OsString) -> Self {
        let text = argument.to_str().unwrap_or_default();
        let (name, place) = match text.strip_prefix("env:") {
            _ if text == "-" => ("standard input".into(), Place::Stdin),
            _ if token::is_uri(text) => {
                (token::without_query(text), Place::Token(text.to_owned().into()))
            }
            Some(variable) if is_a_name(variable) => {
                (text.into(), Place::Variable(variable.into()))
            }
            Some(_) => ("env:...".into(), Place::Variable(String::new())),
            None => return Self { name: argument.into(), place: Place::Path },
        };
        Self { name: name.into(), place }
    }
}

/// What is longer may be the variable's value, by mistake.
fn is_a_name(variable: &str) -> bool {
    (1..=60).contains(&variable.len())
        && variable.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_')
}

impl KeySource {
    pub fn name(&self) -> &Path {
        &self.name
    }

    /// Its path, if it is a file that can be read again and replaced.
    pub fn regular_file(&self) -> Option<&Path> {
        (matches!(self.place, Place::Path) && self.name.is_file()).then_some(&self.name)
    }

    pub fn read(&self) -> Result<Content> {
        let name = self.name.display();
        let bytes = match &self.place {
            Place::Path => {
                ensure!(
                    !self.name.is_dir(),
                    "cannot read {name}: it is a folder, and not a regular file"
                );
                read_small(&self.name)?
            }
            Place::Token(uri) => {
                return TokenKey::find(uri)
                    .map(|key| Content::Token(key.into()))
                    .with_context(|| format!("cannot use {name}"));
            }
            Place::Stdin => {
                ensure!(
                    !io::stdin().is_terminal(),
                    "standard input is a terminal: pipe the key in"
                );
                passphrase::note_that_stdin_is_taken();
                read_stream(io::stdin(), 0).context("cannot read standard input")?
            }
            Place::Variable(variable) => {
                ensure!(!variable.is_empty(), "`env:` takes the name of a variable, without a `$`");
                let value = env::var_os(variable)
                    .with_context(|| format!("the variable {variable} is not set"))?;
                value.into_encoded_bytes().into()
            }
        };
        ensure!(!bytes.is_empty(), "{name} is empty, where a key is needed");
        Ok(Content::Bytes(bytes))
    }

    pub fn read_kem_key(&self) -> Result<KemKey> {
        let name = self.name.display();
        ensure!(
            !matches!(self.place, Place::Token(_)),
            "pqmote does not decrypt with a token, as {name} is"
        );
        match self.read()? {
            Content::Bytes(bytes)
                if let PrivateKey::Kem(key) =
                    input::open_private_key(&bytes, &self.name, &Protection::NONE)?.0 =>
            {
                Ok(key)
            }
            _ => bail!("{name} is a key that signs, where a key of ML-KEM is needed"),
        }
    }

    /// The key in `bytes`, which came from here. Fails for an LMS key whose new state could not be stored.
    pub fn open(&self, bytes: &[u8]) -> Result<(PrivateKey, Protection)> {
        let (key, protection) = input::open_private_key(bytes, &self.name, &Protection::NONE)?;
        ensure!(
            matches!(key, PrivateKey::Stateless(_) | PrivateKey::Kem(_))
                || self.regular_file().is_some(),
            "{} holds an LMS key, which signs only from a regular file: the key changes with each \
             signature, and a copy that stays the same would use one index twice. Use ML-DSA here",
            self.name.display()
        );
        Ok((key, protection))
    }
}
