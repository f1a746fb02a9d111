//! The command line of `pqmote suit`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use uuid::Uuid;

use super::examples;
use crate::source::KeySource;
use crate::suit::digest::Function;
use crate::suit::identity::{parse_class, parse_vendor};

#[derive(Subcommand)]
pub enum Suit {
    /// Make the envelope for a firmware image, and sign it
    #[command(after_help = examples::SUIT_CREATE)]
    Create(Create),
    /// Add a signature to an envelope
    #[command(after_help = examples::SUIT_SIGN)]
    Sign(Sign),
    /// Check an envelope's signatures as a device does, and its image
    #[command(after_help = examples::SUIT_VERIFY)]
    Verify(Verify),
    /// Decrypt an envelope's payload, and check it against the manifest's digest
    #[command(after_help = examples::SUIT_DECRYPT)]
    Decrypt(Decrypt),
    /// Describe an envelope, without verifying it
    #[command(after_help = examples::SUIT_SHOW)]
    Show(Show),
    /// Write the bytes that a key in a hardware module must sign
    #[command(after_help = examples::SUIT_SIGN_ELSEWHERE)]
    ToBeSigned(ToBeSigned),
    /// Add a signature that was made elsewhere, if it is valid
    #[command(after_help = examples::SUIT_SIGN_ELSEWHERE)]
    Attach(Attach),
    /// Write the Intel HEX file that gives a new device its first release
    #[command(after_help = examples::SUIT_FACTORY)]
    Factory(Factory),
}

#[derive(Args)]
pub struct Create {
    /// The firmware as a raw binary: the bytes that lie in flash
    #[arg(long, value_name = "FILE")]
    pub image: PathBuf,
    /// The release's number, which must rise: a device refuses a lower one than it has confirmed
    #[arg(long, value_name = "N")]
    pub sequence: u64,
    /// The vendor's domain name, or its UUID
    #[arg(long, value_name = "DOMAIN", value_parser = parse_vendor)]
    pub vendor: Uuid,
    /// The name of the kind of device, or its UUID
    #[arg(long, value_name = "NAME", value_parser = parse_class)]
    pub class: String,
    /// Where the envelope goes; - is standard output
    #[arg(long, value_name = "FILE.suit")]
    pub out: PathBuf,
    /// A private key: a file, -, env:VARIABLE, or a pkcs11: URI. Repeat it for several signatures
    #[arg(long = "key", value_name = "KEY")]
    pub keys: Vec<KeySource>,
    #[command(flatten)]
    pub key_id: KeyId,
    /// Where a device fetches the image [default: the name of its file, or of the .enc file]
    #[arg(long, conflicts_with = "integrate")]
    pub uri: Option<String>,
    /// For firmware that runs in its bank: the build for bank 1. --image is then the one for bank 0
    #[arg(long, value_name = "FILE", conflicts_with = "integrate")]
    pub second_image: Option<PathBuf>,
    /// Where a device fetches the second image [default: its file name]
    #[arg(long, value_name = "URI", requires = "second_image")]
    pub second_uri: Option<String>,
    /// Put the image inside the envelope
    #[arg(long)]
    pub integrate: bool,
    /// Encrypt the image to this ML-KEM public key, into a file like --out that ends in .enc. Repeat it
    /// for several keys. The format has private-use numbers, which only pqmote knows
    #[arg(long, value_name = "DEVICE.pub")]
    pub encrypt_to: Vec<PathBuf>,
    /// The hash function for the image and the manifest
    #[arg(long, value_name = "HASH", default_value = "sha256")]
    pub digest: Function,
    /// Take the image byte for byte, even if it is an ELF, Intel HEX, S-record or UF2 file
    #[arg(long)]
    pub as_is: bool,
    /// Replace a signed release or another file, and take a sequence number from 2^63
    #[arg(long)]
    pub force: bool,
}

#[derive(Args)]
pub struct Sign {
    /// The envelope
    #[arg(value_name = "FILE.suit")]
    pub envelope: PathBuf,
    /// A private key: a file, -, env:VARIABLE, or a pkcs11: URI. Repeat it for several signatures
    #[arg(long = "key", value_name = "KEY", required = true)]
    pub keys: Vec<KeySource>,
    #[command(flatten)]
    pub key_id: KeyId,
    /// Where the signed envelope goes; - is standard output [default: in the place of FILE.suit]
    #[arg(long, value_name = "FILE.suit")]
    pub out: Option<PathBuf>,
    /// Replace a signed release or another file, and take a sequence number from 2^63
    #[arg(long)]
    pub force: bool,
}

#[derive(Args)]
pub struct Verify {
    /// The envelope
    #[arg(value_name = "FILE.suit")]
    pub envelope: PathBuf,
    /// A public key. If it is repeated, every key must have signed
    #[arg(long = "pub", value_name = "NAME.pub", required = true)]
    pub public_keys: Vec<PathBuf>,
    /// An image, which must have a digest and size that the manifest names
    #[arg(long, value_name = "FILE")]
    pub image: Option<PathBuf>,
    /// The vendor that the manifest must name
    #[arg(long, value_name = "DOMAIN", value_parser = parse_vendor)]
    pub vendor: Option<Uuid>,
    /// The class that the manifest must name
    #[arg(long, value_name = "NAME", value_parser = parse_class, requires = "vendor")]
    pub class: Option<String>,
}

#[derive(Args)]
pub struct Decrypt {
    /// The envelope
    #[arg(value_name = "FILE.suit")]
    pub envelope: PathBuf,
    /// A recipient's private key: a file, -, or env:VARIABLE
    #[arg(long, value_name = "DEVICE.key")]
    pub key: KeySource,
    /// The encrypted image [default: the one inside the envelope]
    #[arg(long, value_name = "FILE.enc")]
    pub payload: Option<PathBuf>,
    /// Where the image goes; - is standard output
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// Replace another file
    #[arg(long)]
    pub force: bool,
}

#[derive(Args)]
pub struct Show {
    /// The envelope
    #[arg(value_name = "FILE.suit")]
    pub envelope: PathBuf,
    /// Write one JSON object
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct ToBeSigned {
    /// The envelope
    #[arg(value_name = "FILE.suit")]
    pub envelope: PathBuf,
    /// The public half of the key that will sign
    #[arg(long = "pub", value_name = "NAME.pub")]
    pub public_key: PathBuf,
    #[command(flatten)]
    pub key_id: KeyId,
    /// Where the bytes go; - is standard output
    #[arg(long, value_name = "FILE.tbs", default_value = "-")]
    pub out: PathBuf,
    /// Replace another file, and take a sequence number from 2^63
    #[arg(long)]
    pub force: bool,
}

#[derive(Args)]
pub struct Attach {
    /// The envelope
    #[arg(value_name = "FILE.suit")]
    pub envelope: PathBuf,
    /// The public half of the key that signed
    #[arg(long = "pub", value_name = "NAME.pub")]
    pub public_key: PathBuf,
    /// Its signature of what `to-be-signed` wrote: raw, hex or base64, and for P-256 also DER
    #[arg(long, value_name = "FILE.sig")]
    pub sig: PathBuf,
    #[command(flatten)]
    pub key_id: KeyId,
    /// Where the signed envelope goes; - is standard output [default: in the place of FILE.suit]
    #[arg(long, value_name = "FILE.suit")]
    pub out: Option<PathBuf>,
    /// Replace a signed release or another file, and take a sequence number from 2^63
    #[arg(long)]
    pub force: bool,
}

#[derive(Args)]
pub struct Factory {
    /// The signed envelope of the first release
    #[arg(value_name = "FILE.suit")]
    pub envelope: PathBuf,
    /// Its image. Of two that are linked for their banks, the one for bank 0
    #[arg(long, value_name = "FILE")]
    pub image: PathBuf,
    /// A recipient's private key, for an encrypted release in a layout with RUN, whose bank keeps ciphertext
    #[arg(long, value_name = "DEVICE.key")]
    pub key: Option<KeySource>,
    /// The generation in which the boot loader trusts this release's keys. Earlier ones are revoked
    #[arg(long, value_name = "N", default_value = "0", value_parser = clap::value_parser!(u8).range(..=7))]
    pub generation: u8,
    /// The linker script that says where the boot state, the banks and the running image lie
    #[arg(long, value_name = "FILE")]
    pub layout: PathBuf,
    /// Where the records go; - is standard output
    #[arg(long, value_name = "FILE.hex")]
    pub out: PathBuf,
    /// Replace a file that is not Intel HEX
    #[arg(long)]
    pub force: bool,
}

#[derive(Args)]
pub struct KeyId {
    /// The key's id in the devices [default: the first 8 bytes of SHA-256 of the raw public key]
    #[arg(long = "key-id", value_name = "HEX", value_parser = parse_key_id)]
    bytes: Option<Box<[u8]>>,
}

impl KeyId {
    pub fn get(&self) -> Option<&[u8]> {
        self.bytes.as_deref()
    }
}

fn parse_key_id(text: &str) -> Result<Box<[u8]>, &'static str> {
    let id = hex::decode(text).ok().filter(|id| (1..=64).contains(&id.len()));
    id.map(Box::from).ok_or("it is not 1 to 64 bytes in hex")
}
