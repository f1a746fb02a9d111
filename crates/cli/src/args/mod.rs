//! The command line.

mod examples;
pub mod mcuboot;
pub mod suit;
pub mod tls;

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{ArgGroup, Args, Parser, Subcommand, ValueEnum, value_parser};
use clap_complete::Shell;
use pqmote::hash::HashFunction;
use pqmote::lms::Params;

use crate::scheme::lms::names;
use crate::scheme::{Algorithm, Purpose};
use crate::source::KeySource;
use crate::storage::KeyName;

/// Sign and verify firmware with post-quantum signatures
#[derive(Parser)]
#[command(name = "pqmote", version, after_help = examples::PQMOTE)]
pub enum Command {
    /// Make a key pair, NAME.key and NAME.pub
    #[command(after_help = examples::KEYGEN)]
    Keygen(Keygen),
    /// Sign files; with LMS, each uses up one of the key's one-time keys
    #[command(after_help = examples::SIGN)]
    Sign(Sign),
    /// Verify a file's signature
    #[command(after_help = examples::VERIFY)]
    Verify(Verify),
    /// Write a public key to standard output, from a public key, a private key or a token
    #[command(after_help = examples::PUBKEY)]
    Pubkey(Pubkey),
    /// Print ML-DSA's external μ of a file, for a signing service that takes only short input
    #[command(after_help = examples::MU)]
    Mu(Mu),
    /// Describe a key, a signature, an envelope or any other file that pqmote writes
    #[command(after_help = examples::INFO)]
    Info(Info),
    /// Look after a key: its passphrase, and the state of an LMS key
    #[command(subcommand, after_help = examples::KEY)]
    Key(Key),
    /// Make, sign and check firmware updates
    #[command(subcommand, after_help = examples::SUIT)]
    Suit(suit::Suit),
    /// Sign and verify MCUboot images
    #[command(subcommand, after_help = examples::MCUBOOT)]
    Mcuboot(mcuboot::Mcuboot),
    /// Find out what firmware needs to reach a TLS server
    #[command(subcommand, after_help = examples::TLS)]
    Tls(tls::Tls),
    /// Write a shell's completion script to standard output
    #[command(after_help = examples::COMPLETIONS)]
    Completions(Completions),
}

#[derive(Subcommand)]
pub enum Key {
    /// Add, change or remove the passphrase of a key file
    #[command(after_help = examples::KEY_PASSPHRASE)]
    Passphrase(Passphrase),
    /// Let this machine sign with a key that its ledger does not know, by saying where the key stands
    #[command(after_help = examples::KEY_ADOPT)]
    Adopt(Adopt),
    /// Move some of a key's signatures to a second key file, for another machine
    #[command(after_help = examples::KEY_SPLIT)]
    Split(Split),
    /// Hand some or all of a key's remaining signatures to a device that signs from its flash
    #[command(after_help = examples::KEY_EXPORT)]
    Export(Export),
    /// Write the secret seed of an ML-KEM key, which a device keeps in order to decrypt updates
    #[command(after_help = examples::KEY_SEED)]
    Seed(Seed),
    /// Move a key past signatures that a copy of it has made, or may have made
    #[command(after_help = examples::KEY_ADVANCE)]
    Advance(Advance),
    /// Take over a private key of cisco/hash-sigs, and retire its file
    #[command(after_help = examples::KEY_IMPORT)]
    Import(Import),
    /// Look for a one-time key that signed twice; exits with 1 if there is one
    #[command(after_help = examples::KEY_AUDIT)]
    Audit(Audit),
}

#[derive(Args)]
pub struct Keygen {
    /// The files' path, without .key and .pub
    #[arg(long, value_name = "NAME", value_parser = KeyName::parser())]
    pub out: KeyName,
    /// The scheme. A key of ML-KEM decrypts updates, and any other signs
    #[arg(long, default_value = "lms", value_parser = Purpose::parser())]
    pub alg: Purpose,
    /// LMS: the hash function [default: sha256]
    #[arg(long, value_parser = names::hash_parser())]
    pub hash: Option<HashFunction>,
    /// LMS: tree height (5, 10, 15, 20, 25) and Winternitz width (1, 2, 4, 8) of each level, top
    /// first. The key makes 2^(sum of heights) signatures [default: 15/4]
    #[arg(long, value_name = "H/W[,H/W...]", value_parser = names::parse_levels)]
    pub levels: Option<Params>,
    /// LMS: use plain LMS, not the HSS encoding that COSE, X.509 and other tools expect
    #[arg(long)]
    pub bare: bool,
    /// Encrypt the private key. The passphrase is PQMOTE_PASSPHRASE, or is asked for on a terminal
    #[arg(long)]
    pub encrypt: bool,
}

#[derive(Args)]
pub struct Sign {
    /// The private key: a file, - for standard input, env:VARIABLE, or a pkcs11: URI
    #[arg(long, value_name = "KEY")]
    pub key: KeySource,
    /// The files to sign, byte for byte
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// Where the signature of a single FILE goes; - is standard output [default: FILE.sig]
    #[arg(long, value_name = "FILE.sig")]
    pub out: Option<PathBuf>,
    /// Replace a file that is not this scheme's signature. A key or an input is never replaced
    #[arg(long)]
    pub force: bool,
    #[command(flatten)]
    pub context: ContextArg,
    /// LMS: hash each file TRIES times [default: 1024], and keep the signature that is cheapest to verify
    #[arg(long, value_name = "TRIES", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "1024", value_parser = value_parser!(u32).range(1..=65_536))]
    pub fast_verify: Option<u32>,
    /// Another form of the signature, for other tools [default: the one that a device takes]
    #[arg(long)]
    pub format: Option<SignatureFormat>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum SignatureFormat {
    /// P-256, as OpenSSL and MCUboot take it
    Der,
    /// Falcon without its padding, as Bouncy Castle takes it
    Compressed,
}

#[derive(Args)]
pub struct Mu {
    /// The ML-DSA public key of the signer
    #[arg(long = "pub", value_name = "NAME.pub")]
    pub public_key: PathBuf,
    /// The file to sign, byte for byte
    pub file: PathBuf,
    /// How to write its 64 bytes
    #[arg(long, default_value = "hex")]
    pub format: MuFormat,
    #[command(flatten)]
    pub context: ContextArg,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum MuFormat {
    Hex,
    Base64,
    Raw,
}

#[derive(Args)]
pub struct Passphrase {
    /// The private key. Its passphrase is PQMOTE_PASSPHRASE and the new one PQMOTE_NEW_PASSPHRASE, or
    /// they are asked for on a terminal
    #[arg(long, value_name = "NAME.key")]
    pub key: PathBuf,
    /// Store the key in the clear
    #[arg(long)]
    pub remove: bool,
}

#[derive(Args)]
pub struct Seed {
    /// The private key: a file, - for standard input, or env:VARIABLE
    #[arg(long, value_name = "KEY")]
    pub key: KeySource,
    /// Where its 64 bytes go
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
}

#[derive(Args)]
pub struct Verify {
    /// The public key: PEM, DER, a certificate, raw, hex or base64
    #[arg(long = "pub", value_name = "NAME.pub")]
    pub public_key: PathBuf,
    /// The signed file
    pub file: PathBuf,
    /// The signature: raw, hex or base64, and for P-256 also DER [default: FILE.sig]
    #[arg(long, value_name = "FILE.sig")]
    pub sig: Option<PathBuf>,
    /// The key's scheme, to refuse a key of any other
    #[arg(long, value_parser = Algorithm::parser())]
    pub alg: Option<Algorithm>,
    #[command(flatten)]
    pub context: ContextArg,
}

#[derive(Args)]
pub struct ContextArg {
    /// A context string, which only ML-DSA and SLH-DSA have
    #[arg(long = "context", value_name = "HEX")]
    hex: Option<String>,
}

impl ContextArg {
    pub fn bytes(&self) -> Result<Vec<u8>> {
        hex::decode(self.hex.as_deref().unwrap_or_default()).context("--context is not hex")
    }
}

#[derive(Args)]
pub struct Pubkey {
    /// A public key, a certificate or a private key: a file, -, env:VARIABLE, or a pkcs11: URI
    #[arg(value_name = "KEY")]
    pub key: KeySource,
    /// The format to write
    #[arg(long, required_unless_present = "prepared")]
    pub format: Option<Format>,
    /// ML-DSA: expand the key for `PreparedKey`, which verifies faster. Raw by default
    #[arg(long)]
    pub prepared: bool,
    /// The key's scheme. A raw key of SLH-DSA needs it, and one of Ed25519, since a private seed looks the same
    #[arg(long, value_parser = Algorithm::parser())]
    pub alg: Option<Algorithm>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    /// SubjectPublicKeyInfo, as text
    Pem,
    /// SubjectPublicKeyInfo, binary
    Der,
    /// The bytes that the library takes
    Raw,
    /// The raw bytes, in hex
    Hex,
    /// The raw bytes, as a Rust constant
    Rust,
    /// The raw bytes, as a C array
    C,
}

#[derive(Args)]
pub struct Info {
    /// The file. An encrypted key shows more with its passphrase
    pub file: PathBuf,
    /// Write one JSON object
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Completions {
    /// The shell
    pub shell: Shell,
}

#[derive(Args)]
#[command(group(ArgGroup::new("position").required(true).args(["unused", "after"])))]
pub struct Adopt {
    /// The private key. No other copy of it may sign again
    #[arg(long, value_name = "NAME.key")]
    pub key: PathBuf,
    /// No copy of this file has ever signed, as with a part fresh from `key split`
    #[arg(long)]
    pub unused: bool,
    /// Go past every index of the key's that these signatures, envelopes and folders have used
    #[arg(long, value_name = "PATH", num_args = 1..)]
    pub after: Vec<PathBuf>,
}

#[derive(Args)]
pub struct Split {
    /// The private key that gives up its last signatures
    #[arg(long, value_name = "NAME.key")]
    pub key: PathBuf,
    /// How many signatures move
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    pub count: u64,
    /// The new key's path, without .key
    #[arg(long, value_name = "NAME", value_parser = KeyName::parser())]
    pub out: KeyName,
}

#[derive(Args)]
#[command(group(ArgGroup::new("amount").required(true).args(["count", "all"])))]
pub struct Export {
    /// The private key that gives up its last signatures
    #[arg(long, value_name = "NAME.key")]
    pub key: PathBuf,
    /// How many signatures move
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    pub count: Option<u64>,
    /// Move all that are left, so that this key file signs no more
    #[arg(long)]
    pub all: bool,
    /// The files' path, without .record, .tree and .pub
    #[arg(long, value_name = "NAME", value_parser = KeyName::parser())]
    pub out: KeyName,
    /// How many low rows of the top tree stay out of the device's flash, as in its firmware
    #[arg(long, value_name = "ROWS", default_value = "3")]
    #[arg(value_parser = value_parser!(u32).range(0..=8))]
    pub uncached_height: u32,
}

#[derive(Args)]
pub struct Advance {
    /// The private key
    #[arg(long, value_name = "NAME.key")]
    pub key: PathBuf,
    /// Make INDEX the next signature's number. This also adopts the key
    #[arg(long, value_name = "INDEX", conflicts_with = "by")]
    pub to: Option<u64>,
    /// Catch up with the ledger, and then skip N more
    #[arg(long, value_name = "N")]
    pub by: Option<u64>,
}

#[derive(Args)]
pub struct Import {
    /// The private key. It is overwritten, so that it can never sign again
    #[arg(value_name = "NAME.prv")]
    pub prv: PathBuf,
    /// Its public key [default: NAME.pub]
    #[arg(long = "pub", value_name = "NAME.pub")]
    pub public_key: Option<PathBuf>,
    /// The new key's path, without .key [default: NAME]
    #[arg(long, value_name = "NAME", value_parser = KeyName::parser())]
    pub out: Option<KeyName>,
    /// Encrypt the new key, as `keygen --encrypt` does
    #[arg(long)]
    pub encrypt: bool,
}

#[derive(Args)]
pub struct Audit {
    /// Signatures, envelopes, or folders that are searched with their subfolders
    #[arg(value_name = "PATH", required = true)]
    pub paths: Vec<PathBuf>,
}
