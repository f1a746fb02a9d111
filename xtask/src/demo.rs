//! `cargo xtask demo`. Each demonstration is in its scheme's folder.

use std::path::Path;

use anyhow::{Result, bail};
use clap::ValueEnum;
use pqmote_boards::Board;
use pqmote_schemes::{boot, c, link, lms, suit, tls};

#[derive(Clone, Copy, ValueEnum)]
pub enum Demo {
    /// Boot version 1, install a signed version 2, and refuse four bad updates
    Update,
    /// Download an update over TCP into async flash, through a power cut
    Ota,
    /// Update, revert and refuse on a micro:bit, through the boot loader and its flash controller
    Boot,
    /// Accept a signed image and refuse a tampered one
    Verify,
    /// Build a C program with CMake, and have it check MCUboot images
    C,
    /// Have two boards exchange signed messages, through a meddling relay and power cuts
    Link,
    /// Fetch a page over post-quantum TLS, through a UART
    Tls,
    /// Get a certificate, publish to mosquitto over mutual TLS, and reconnect by resumption
    Mqtt,
}

pub fn run(demo: Demo, board: Option<&'static Board>, image: Option<&Path>) -> Result<()> {
    match demo {
        Demo::Update => suit::demo::run(board, image),
        Demo::Verify => lms::demo::run(board, image),
        _ if image.is_some() => bail!("only the demos `update` and `verify` take --image"),
        Demo::Ota => suit::ota::run(board),
        Demo::Boot => boot::demo::run(board),
        Demo::C => c::demo::run(board),
        Demo::Link => link::demo::run(board),
        Demo::Mqtt => tls::mqtt::run(board),
        Demo::Tls => tls::demo::run(board),
    }
}
