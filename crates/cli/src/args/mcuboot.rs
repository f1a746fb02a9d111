//! The command line of `pqmote mcuboot`.

use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::examples;
use crate::source::KeySource;

#[derive(Subcommand)]
pub enum Mcuboot {
    /// Add a signature to an image that imgtool wrote; imgtool's own stays valid
    #[command(after_help = examples::MCUBOOT)]
    Sign(Sign),
    /// Verify an image's post-quantum signature
    #[command(after_help = examples::MCUBOOT)]
    Verify(Verify),
}

#[derive(Args)]
pub struct Sign {
    /// A binary image from `imgtool sign`, padded or not
    pub image: PathBuf,
    /// A private key of LMS with one level, ML-DSA or SLH-DSA: a file, - for standard input,
    /// env:VARIABLE, or a pkcs11: URI
    #[arg(long, value_name = "KEY")]
    pub key: KeySource,
    /// Where the signed image goes. It may be IMAGE itself, or - for standard output
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// The bytes at the end of a padded image that MCUboot needs for itself [default: the most that
    /// 128 sectors can need]
    #[arg(long, value_name = "BYTES")]
    pub trailer_size: Option<u32>,
    /// Replace a file that is neither IMAGE nor an image that this key has signed. A key is never replaced
    #[arg(long)]
    pub force: bool,
}

#[derive(Args)]
pub struct Verify {
    /// The signed image
    pub image: PathBuf,
    /// The public key: PEM, DER, a certificate, raw, hex or base64
    #[arg(long = "pub", value_name = "NAME.pub")]
    pub public_key: PathBuf,
}
