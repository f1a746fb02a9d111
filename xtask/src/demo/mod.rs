//! `cargo xtask demo`: one module per demonstration.

pub mod link;
pub mod scratch;
pub mod tls;
pub mod update;
pub mod verify;

use std::path::Path;

use anyhow::Result;
use clap::ValueEnum;
use pqmote_boards::Board;

#[derive(Clone, Copy, ValueEnum)]
pub enum Demo {
    /// Boot version 1, install a signed version 2, and refuse four bad updates
    Update,
    /// Accept a signed image and refuse a tampered one
    Verify,
    /// Have two boards exchange signed messages, through a meddling relay and power cuts
    Link,
    /// Fetch a page over post-quantum TLS, through a UART
    Tls,
}

pub fn run(demo: Demo, board: Option<&'static Board>, image: Option<&Path>) -> Result<()> {
    match demo {
        Demo::Update => update::run(board, image),
        Demo::Verify => verify::run(board, image),
        Demo::Link if image.is_some() => anyhow::bail!("the link demo takes no --image"),
        Demo::Link => link::run(board),
        Demo::Tls if image.is_some() => anyhow::bail!("the TLS demo takes no --image"),
        Demo::Tls => tls::run(board),
    }
}

/// The board that was asked for, or else a Cortex-M and a RISC-V.
fn boards(asked: Option<&'static Board>) -> Vec<&'static Board> {
    let both = || ["qemu-m4", "qemu-rv32"].into_iter().filter_map(Board::named).collect();
    asked.map_or_else(both, |board| vec![board])
}
