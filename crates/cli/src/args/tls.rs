//! The command line of `pqmote tls`.

use std::path::PathBuf;

use clap::{ArgGroup, Args, Subcommand};

use super::examples;
use crate::source::KeySource;
use crate::tls::Address;

#[derive(Subcommand)]
pub enum Tls {
    /// Connect with the device's own engine, and print the features, schemes and buffers that it took
    #[command(after_help = examples::TLS)]
    Probe(Probe),
}

#[derive(Args)]
#[command(group(ArgGroup::new("trust").required(true)))]
pub struct Probe {
    /// The server. An IPv6 address goes in brackets
    #[arg(value_name = "HOST:PORT")]
    pub address: Address,
    /// The name that its certificate must have [default: HOST]
    #[arg(long)]
    pub name: Option<String>,
    /// The certificates of the CAs to trust, in PEM or DER
    #[arg(long, value_name = "FILE", group = "trust")]
    pub ca: Option<PathBuf>,
    /// Instead, the server's public key, or a certificate that holds it
    #[arg(long, value_name = "FILE", group = "trust")]
    pub pin: Option<PathBuf>,
    /// The client's certificate, and then any intermediates
    #[arg(long, value_name = "FILE", requires = "key")]
    pub cert: Option<PathBuf>,
    /// The client's private key: ML-DSA, Ed25519 or P-256. It may be - or env:VARIABLE
    #[arg(long, value_name = "FILE", requires = "cert")]
    pub key: Option<KeySource>,
    /// Offer an application protocol, such as mqtt; may be repeated
    #[arg(long, value_name = "NAME")]
    pub alpn: Vec<String>,
    /// Connect again with the server's ticket
    #[arg(long)]
    pub resume: bool,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
}
